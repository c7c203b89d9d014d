#include "sched/timekeeper.h"

#include "core/deadline.h"
#include "sched/drop.h"
#include "sched/frame.h"
#include "sched/thread.h"
#include "timer/wheel.h"

enum {
    /* Between batches, workers get to start on them and submitters get the lock. */
    TIMERS_PER_BATCH = 64
};

struct timekeeper {
    os_thread thread;
    struct event alarm;
    int64_t wakes_at; /* DEADLINE_PASSED while it is awake */
    struct wheel wheel;
};

static void timekeeper_wake(struct timekeeper *keeper)
{
    keeper->wakes_at = DEADLINE_PASSED;
    event_signal(&keeper->alarm);
}

/* A guest may be a submitter that has started it, and is waiting for room. */
static bool timekeeper_is_done(const bobbin_pool *pool)
{
    return pool->state != BOBBIN_STATE_RUNNING && pool->timekeeper->wheel.count == 0 &&
           pool->guests == 0;
}

static void timekeeper_fire_and_unlock(bobbin_pool *pool, int64_t now)
{
    struct doomed doomed = {0};
    for (unsigned count = 0; count < TIMERS_PER_BATCH; count++) {
        struct timer *timer = wheel_pop(&pool->timekeeper->wheel, now);
        if (!timer)
            break;
        hold_fire(CONTAINER_OF(timer, bobbin_future, timer), &doomed);
    }
    drop_doomed_and_unlock(pool, &doomed);
}

static void timekeeper_sleep_and_unlock(bobbin_pool *pool, int64_t until)
{
    struct timekeeper *keeper = pool->timekeeper;
    uint32_t ticket = event_ticket(&keeper->alarm);
    keeper->wakes_at = until;
    pool_unlock(pool);
    event_wait(&keeper->alarm, ticket, until, NULL);
}

static void *timekeeper_main(void *subject)
{
    bobbin_pool *pool = subject;
    os_attributes_adopt(pool->attributes, true);
    thread_introduce(pool, "timer");
    this_thread()->keeps_time_for = pool;

    pool_lock(pool);
    struct timekeeper *keeper = pool->timekeeper;
    while (!timekeeper_is_done(pool)) {
        int64_t now = os_now();
        int64_t next = wheel_next(&keeper->wheel);
        keeper->wakes_at = DEADLINE_PASSED;
        if (next <= now)
            timekeeper_fire_and_unlock(pool, now);
        else
            timekeeper_sleep_and_unlock(pool, next);
        if (!pool_is_usable(pool))
            return NULL;
        pool_lock(pool);
    }
    pool->timekeeper = NULL;
    this_thread()->keeps_time_for = NULL;
    thread_depart_and_unlock(pool, keeper->thread, keeper);
    return NULL;
}

bool timekeeper_start(bobbin_pool *pool)
{
    if (pool->timekeeper)
        return true;
    struct timekeeper *keeper = os_allocate(sizeof *keeper);
    if (!keeper)
        return false;
    keeper->alarm = (struct event){0};
    keeper->wakes_at = DEADLINE_PASSED;
    wheel_init(&keeper->wheel, os_now());
    if (!os_thread_start(&keeper->thread, pool->attributes, timekeeper_main, pool)) {
        os_free(keeper);
        return false;
    }
    pool->timekeeper = keeper;
    return true;
}

void timekeeper_arm(bobbin_pool *pool, struct timer *timer)
{
    struct timekeeper *keeper = pool->timekeeper;
    wheel_add(&keeper->wheel, timer);
    if (timer->at < keeper->wakes_at)
        timekeeper_wake(keeper);
}

void timekeeper_disarm(bobbin_pool *pool, struct timer *timer)
{
    if (timer->link.next)
        wheel_remove(&pool->timekeeper->wheel, timer);
}

void timekeeper_each(bobbin_pool *pool, void (*visit)(void *context, struct timer *timer),
                     void *context)
{
    if (pool->timekeeper)
        wheel_each(&pool->timekeeper->wheel, visit, context);
}

bool timekeeper_is_behind(bobbin_pool *pool)
{
    return pool->scheduled != 0 && wheel_next(&pool->timekeeper->wheel) <= os_now();
}

void timekeeper_settle(bobbin_pool *pool)
{
    if (pool->timekeeper && timekeeper_is_done(pool))
        timekeeper_wake(pool->timekeeper);
}
