#include "engine/control.h"

#include "core/deadline.h"
#include "engine/end.h"
#include "engine/interrupt.h"
#include "engine/lifecycle.h"
#include "engine/room.h"
#include "engine/settle.h"
#include "engine/stack.h"
#include "engine/start.h"
#include "engine/wait.h"

#include <limits.h>

struct sweep_of_groups {
    bobbin_state state;
    struct effects *effects;
};

static void sweep_group(bobbin_group *group, void *context)
{
    const struct sweep_of_groups *why = context;
    if (why->state != BOBBIN_STATE_RUNNING)
        group_drop_held(group, why->state < BOBBIN_STATE_STOP, why->effects);
    wait_queue_wake_all(&group->window_waiters);
}

/* After a change of state or configuration: drops the waiting, scheduled and held tasks that are no
 * longer allowed, and wakes those who wait at a window. It visits every timer and bounded group. */
static void sweep(bobbin_pool *pool, struct effects *effects)
{
    bobbin_state state = pool_state(pool);
    if (state != BOBBIN_STATE_RUNNING && state < BOBBIN_STATE_TIDYING) {
        int64_t due_by = pool->config.drop_delayed_on_shutdown ? os_now() : BOBBIN_FOREVER;
        gates_pass(&pool->gates);
        lock_acquire(&pool->timers.lock);
        timers_close(&pool->timers, state >= BOBBIN_STATE_STOP ? DEADLINE_PASSED : due_by, effects);
        if (pool_waiting(pool) != 0)
            waiting_sweep(&pool->heap, &pool->timers, state >= BOBBIN_STATE_STOP, effects);
        lock_release(&pool->timers.lock);
    }
    groups_each(&pool->groups, sweep_group, &(struct sweep_of_groups){state, effects});
}

/* Has everyone who waits for room or for a task look again. */
static void rouse_and_unlock(bobbin_pool *pool)
{
    room_wake_all(pool);
    stalls_wake_all(pool);
    settle_and_unlock(pool);
}

void pool_configure(bobbin_pool *pool, const bobbin_config *config, unsigned parallelism)
{
    struct effects effects = effects_begin(pool);
    pool_lock(pool);
    bool needs_sweep = config->queue_capacity != pool->config.queue_capacity ||
                       config->policy != pool->config.policy ||
                       config->drop_delayed_on_shutdown != pool->config.drop_delayed_on_shutdown;
    pool_set_config(pool, config, parallelism);
    /* Each parked or spare worker decides afresh how long to sleep. */
    idle_wake(&pool->idle, UINT_MAX, UINT_MAX);
    roster_wake_spares(&pool->roster);
    if (needs_sweep)
        sweep(pool, &effects);
    rouse_and_unlock(pool);
    effects_end(pool, &effects);
}

bool pool_prestart(bobbin_pool *pool, unsigned count)
{
    bool started = true;
    pool_lock(pool);
    for (; started && count > 0; count--) {
        if (pool_state(pool) != BOBBIN_STATE_RUNNING ||
            load_with_none_free(pool, 0).threads >= pool->config.core_threads)
            break;
        started = worker_start(pool);
    }
    settle_and_unlock(pool);
    return started;
}

void pool_set_paused(bobbin_pool *pool, bool paused)
{
    pool_lock(pool);
    lifecycle_set_paused(pool, paused);
    rouse_and_unlock(pool);
}

static void close_and_unlock(bobbin_pool *pool, bool draining)
{
    struct effects effects = effects_begin(pool);
    lifecycle_close(pool, BOBBIN_STATE_SHUTDOWN, draining);
    sweep(pool, &effects);
    /* Still counted once the lock is free, this call could be the one left to end the pool. */
    bool is_finished = !effects_remain(&effects);
    if (is_finished)
        count_leave_locked(pool_tasks_in_calls(pool, effects.caller));
    rouse_and_unlock(pool);
    if (!is_finished)
        effects_end(pool, &effects);
}

void pool_shutdown(bobbin_pool *pool)
{
    pool_lock(pool);
    /* Each task's `done` may ask again, and a sweep visits every timer. */
    if (pool_state(pool) == BOBBIN_STATE_RUNNING || pool->lifecycle.draining)
        close_and_unlock(pool, false);
    else
        pool_unlock(pool);
}

static bool begin_drain_and_unlock(bobbin_pool *pool)
{
    if (pool_state(pool) == BOBBIN_STATE_RUNNING) {
        close_and_unlock(pool, true);
        return true;
    }
    bool draining = pool->lifecycle.draining;
    pool_unlock(pool);
    return draining;
}

bool pool_begin_drain(bobbin_pool *pool)
{
    pool_lock(pool);
    return begin_drain_and_unlock(pool);
}

void pool_detach(bobbin_pool *pool)
{
    pool_lock(pool);
    if (lifecycle_detach(pool)) {
        begin_drain_and_unlock(pool);
        return;
    }
    pool_unlock(pool);
    pool_dispose(pool);
}

/* Every task is shown before any `done` is called, so that none of those waits for a task that is
 * still in the queue. */
struct stopping {
    struct frame frame;
    bobbin_pool *pool;
    void (*show)(void *context, const bobbin_task *task);
    void *context;
    size_t count;
    struct effects effects;
    struct task_list swept;
    struct taker taker;
    struct entry task;
    bool has_task;
};

static bool stopping_take_next(struct stopping *stopping)
{
    if (queue_drain(&stopping->pool->queue, &stopping->taker, &stopping->task))
        return true;
    bobbin_future *header = task_list_pop(&stopping->swept);
    if (header)
        stopping->task = entry_for_header(header);
    return header != NULL;
}

static void stopping_drop_task(struct stopping *stopping)
{
    bobbin_future *header = entry_header(&stopping->task);
    stopping->has_task = false;
    stopping->frame.task = NULL;
    stopping->frame.group = NULL;
    stopping->count++;
    if (header && header_place(header) == PLACE_DROPPED)
        task_list_append(&stopping->effects.dropped, header);
    else
        drop_entry(stopping->pool, &stopping->task, BOBBIN_SHUTDOWN, &stopping->effects);
}

static void stopping_show_all(void *subject)
{
    struct stopping *stopping = subject;
    interrupt_cancelled_tasks(stopping->pool);
    while (stopping_take_next(stopping)) {
        stopping->has_task = true;
        if (stopping->show) {
            bobbin_task shown = entry_task(&stopping->task);
            stopping->frame.task = entry_header(&stopping->task);
            stopping->frame.group = shown.group;
            stopping->show(stopping->context, &shown);
        }
        stopping_drop_task(stopping);
    }
}

/* If a callback has made the thread exit, the rest are not shown. */
static void stopping_end(void *subject)
{
    struct stopping *stopping = subject;
    if (stopping->has_task)
        stopping_drop_task(stopping);
    while (stopping_take_next(stopping))
        stopping_drop_task(stopping);
    this_thread()->drains--;
    frame_pop(&stopping->frame);
    effects_end(stopping->pool, &stopping->effects);
}

size_t pool_stop(bobbin_pool *pool, void (*show)(void *, const bobbin_task *), void *context)
{
    pool_lock(pool);
    /* The first call drops them all. */
    if (pool_state(pool) >= BOBBIN_STATE_STOP) {
        pool_unlock(pool);
        return 0;
    }
    struct stopping stopping = {
        .pool = pool, .show = show, .context = context, .effects = effects_begin(pool)};
    lifecycle_close(pool, BOBBIN_STATE_STOP, false);
    sweep(pool, &stopping.effects);
    queue_seal(&pool->queue);
    rouse_and_unlock(pool);
    stopping.swept = stopping.effects.dropped;
    stopping.effects.dropped = (struct task_list){0};
    stopping.effects.flags |= EFFECT_INTERRUPT;
    frame_push(&stopping.frame, pool, stopping.effects.caller);
    stopping.frame.is_draining = true;
    this_thread()->drains++;
    call_finally(stopping_show_all, stopping_end, &stopping);
    return stopping.count;
}

/* With the pool's lock. */
static bool await_state(bobbin_pool *pool, bool idle, int64_t deadline)
{
    struct lifecycle *lifecycle = &pool->lifecycle;
    uint64_t times_idle = lifecycle->times_idle;
    if (idle) {
        lifecycle->idle_waiters++;
        settle_watchers(pool);
        settle_idle_waiters(pool);
    }
    while (idle ? lifecycle->times_idle == times_idle
                : pool_state(pool) != BOBBIN_STATE_TERMINATED) {
        if (deadline_passed(deadline)) {
            lifecycle->idle_waiters -= idle;
            settle_watchers(pool);
            return false;
        }
        event_wait_unlocking(&lifecycle->changed, &pool->lock, deadline,
                             pool_spin(pool, &this_thread()->result_spin));
    }
    return true;
}

bobbin_status pool_await(bobbin_pool *pool, bool idle, int64_t timeout)
{
    if (called_by_pool(pool) || (!idle && this_thread()->departed_from == pool))
        return BOBBIN_DEADLOCK;
    struct waiting wait;
    wait_init(&wait, pool, NULL, NULL, timeout);
    if (wait.deadline != DEADLINE_PASSED)
        wait_prepare(&wait);

    /* Its owner may destroy the pool as soon as what is waited for has happened. */
    pool_ref(pool);
    pool_lock(pool);
    bool reached = await_state(pool, idle, wait.deadline);
    pool_unlock(pool);
    wait_unprepare(&wait);
    pool_unref(pool);
    return reached ? BOBBIN_OK : BOBBIN_TIMEOUT;
}
