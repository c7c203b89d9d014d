#include "engine/interrupt.h"

#include "engine/stall.h"

bool frame_is_cancelled(const struct frame *frame)
{
    const struct frame *root = frame->root;
    if (!root)
        return false;
    return load_acquire(&root->pool->lifecycle.was_stopped) ||
           (root->task && header_asked_to_stop(root->task)) ||
           (root->group && group_has_flag(root->group, GROUP_IS_CANCELLED));
}

void listener_start(struct listener *listener, struct frame *frame, void (*wake)(void *), void *arg)
{
    bobbin_pool *pool = frame->root ? frame->root->pool : NULL;
    if (!pool_is_usable(pool))
        return;
    lock_acquire(&pool->listeners.lock);
    bool cancelled = frame_is_cancelled(frame);
    if (!cancelled) {
        *listener = (struct listener){.root = frame->root, .wake = wake, .arg = arg};
        list_append(&pool->listeners.list, &listener->link);
    }
    lock_release(&pool->listeners.lock);
    if (cancelled)
        wake(arg);
}

static OUT_OF_LINE void listener_withdraw(struct listener *listener)
{
    bobbin_pool *pool = listener->root->pool;
    if (!pool_is_usable(pool))
        return;
    lock_acquire(&pool->listeners.lock);
    while (listener->state == LISTENER_FIRING) {
        lock_release(&pool->listeners.lock);
        latch_clear_news(&listener->firing);
        stall_on_latch(pool, &listener->firing);
        lock_acquire(&pool->listeners.lock);
    }
    list_remove(&listener->link);
    listener->root = NULL;
    lock_release(&pool->listeners.lock);
}

ALWAYS_INLINE void listener_stop(struct listener *listener)
{
    if (UNLIKELY(listener->root))
        listener_withdraw(listener);
}

struct firing {
    struct frame frame;
    struct listener *listener;
};

static void firing_call(void *subject)
{
    const struct listener *listener = ((struct firing *)subject)->listener;
    listener->wake(listener->arg);
}

/* Returns with the lock. */
static void firing_end(struct firing *firing)
{
    frame_pop(&firing->frame);
    lock_acquire(&firing->frame.pool->listeners.lock);
    firing->listener->state = LISTENER_FIRED;
    latch_leave(&firing->listener->firing);
}

static void firing_abandon(void *subject)
{
    struct firing *firing = subject;
    firing_end(firing);
    lock_release(&firing->frame.pool->listeners.lock);
}

static void listener_fire(bobbin_pool *pool, struct listener *listener)
{
    struct firing firing;
    firing.listener = listener;
    listener->state = LISTENER_FIRING;
    latch_enter(&listener->firing);
    lock_release(&pool->listeners.lock);

    frame_push(&firing.frame, pool, pool_caller(pool));
    firing.frame.within = &listener->firing;
    firing.frame.task = listener->root->task;
    firing.frame.group = listener->root->group;
    os_guard(firing_call, firing_abandon, &firing);
    firing_end(&firing);
}

void interrupt_cancelled_tasks(bobbin_pool *pool)
{
    lock_acquire(&pool->listeners.lock);
    /* A listener stays on the list while it fires, so the walk can go on from it. */
    LIST_FOR_EACH (link, &pool->listeners.list) {
        struct listener *listener = CONTAINER_OF(link, struct listener, link);
        if (listener->state == LISTENER_WAITING && frame_is_cancelled(listener->root))
            listener_fire(pool, listener);
    }
    lock_release(&pool->listeners.lock);
}

static void end_sleep(void *event)
{
    event_signal(event);
}

bool sleep_until_cancelled(int64_t deadline)
{
    struct frame *frame = this_thread()->frame;
    struct event cancelled = {0};
    struct listener listener = {0};
    uint32_t epoch = event_epoch(&cancelled);
    if (frame)
        listener_start(&listener, frame, end_sleep, &cancelled);
    /* As in every wait, a signal only means "look again". */
    while (event_wait(&cancelled, epoch, deadline, NULL)) {
        epoch = event_epoch(&cancelled);
        if (frame && frame_is_cancelled(frame))
            break;
    }
    listener_stop(&listener);
    return frame && frame_is_cancelled(frame);
}
