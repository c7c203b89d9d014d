/* The lock, the event, the latch and the watched count. */
#include "core/event.h"
#include "core/latch.h"
#include "core/lock.h"
#include "core/watched_count.h"
#include "model.h"

static struct spin_state *maybe(struct spin_state *spin)
{
    return either() ? spin : NULL;
}

struct guarded {
    struct lock lock;
    int visits;
};

static void *visit_and_free_if_last(void *subject)
{
    struct guarded *guarded = subject;
    lock_acquire(&guarded->lock);
    bool last = ++guarded->visits == 3;
    lock_release(&guarded->lock);
    if (last)
        os_free(guarded);
    return NULL;
}

MODEL(lock_excludes_and_may_be_freed_by_its_next_holder, 10000)
{
    struct guarded *guarded = os_allocate_lines(sizeof *guarded);
    model_start(visit_and_free_if_last, guarded);
    model_start(visit_and_free_if_last, guarded);
    visit_and_free_if_last(guarded);
}

struct notice {
    struct event event;
    ATOMIC(int) posted;
    int text;
};

static void *write_and_signal(void *subject)
{
    struct notice *notice = subject;
    notice->text = 1;
    event_signal(&notice->event);
    return NULL;
}

MODEL(event_publishes_and_may_be_freed_by_its_waiter, 10000)
{
    struct notice *notice = os_allocate_lines(sizeof *notice);
    uint32_t epoch = event_epoch(&notice->event);
    model_start(write_and_signal, notice);
    int64_t deadline = either() ? BOBBIN_FOREVER : os_now() + BOBBIN_MS(1);
    while (!event_wait(&notice->event, epoch, deadline, maybe(&(struct spin_state){0})))
        deadline = BOBBIN_FOREVER;
    CHECK(notice->text == 1);
    os_free(notice);
}

static void *post_and_await_all(void *subject)
{
    struct notice *notice = subject;
    add_relaxed(&notice->posted, 1);
    event_signal(&notice->event);
    for (;;) {
        uint32_t epoch = event_epoch(&notice->event);
        if (load_relaxed(&notice->posted) == 3)
            return NULL;
        event_wait(&notice->event, epoch, BOBBIN_FOREVER, NULL);
    }
}

MODEL(event_loses_no_signal_among_several_waiters, 10000)
{
    struct notice notice = {0};
    os_thread first = model_start(post_and_await_all, &notice);
    os_thread second = model_start(post_and_await_all, &notice);
    post_and_await_all(&notice);
    os_thread_join(first);
    os_thread_join(second);
}

struct bell {
    struct lock lock;
    struct event event;
};

static void *ring_and_leave(void *subject)
{
    struct bell *bell = subject;
    lock_acquire(&bell->lock);
    event_signal(&bell->event);
    lock_release(&bell->lock);
    return NULL;
}

MODEL(deferred_wake_up_arrives_and_touches_nothing, 3000)
{
    struct bell *bell = os_allocate_lines(sizeof *bell);
    lock_acquire(&bell->lock);
    model_start(ring_and_leave, bell);
    CHECK(event_wait_unlocking(&bell->event, &bell->lock, BOBBIN_FOREVER, NULL));
    lock_release(&bell->lock);
    os_free(bell);
}

struct job {
    struct latch latch;
    ATOMIC(bool) on_offer;
    os_word taken;
    int parts[2];
};

static void *do_part(void *subject)
{
    struct job *job = subject;
    job->parts[0] = 1;
    latch_leave(&job->latch);
    return NULL;
}

/* It cannot finish unless the waiter hears the news. */
static void *do_part_with_help(void *subject)
{
    struct job *job = subject;
    store_relaxed(&job->on_offer, true);
    latch_signal_news(&(struct latch){.parent = &job->latch});
    gate_pass(&job->taken);
    job->parts[1] = 1;
    latch_leave(&job->latch);
    return NULL;
}

MODEL(latch_brings_news_and_may_be_freed_once_empty, 10000)
{
    struct job *job = os_allocate_lines(sizeof *job);
    latch_enter(&job->latch);
    latch_enter(&job->latch);
    model_start(do_part, job);
    model_start(do_part_with_help, job);
    while (!latch_is_empty(&job->latch)) {
        latch_clear_news(&job->latch);
        if (load_relaxed(&job->on_offer))
            gate_open(&job->taken);
        latch_sleep(&job->latch);
    }
    CHECK(job->parts[0] == 1 && job->parts[1] == 1);
    os_free(job);
}

struct house {
    struct bell bell;
    struct watched_count guests;
};

static void *leave_house(void *subject)
{
    struct house *house = subject;
    if (count_try_to_leave(&house->guests))
        return NULL;
    lock_acquire(&house->bell.lock);
    count_leave_locked(&house->guests);
    event_signal(&house->bell.event);
    lock_release(&house->bell.lock);
    return NULL;
}

MODEL(watcher_hears_of_the_last_to_leave_and_may_free_the_count, 5000)
{
    struct house *house = os_allocate_lines(sizeof *house);
    for (int guest = 0; guest < 2; guest++) {
        count_enter(&house->guests);
        model_start(leave_house, house);
    }
    lock_acquire(&house->bell.lock);
    count_watch(&house->guests, true);
    while (count_read(&house->guests) != 0)
        event_wait_unlocking(&house->bell.event, &house->bell.lock, BOBBIN_FOREVER, NULL);
    lock_release(&house->bell.lock);
    os_free(house);
}
