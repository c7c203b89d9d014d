/* The pool's timer thread. It is started by the first task that needs it, is not a worker, and runs
 * no task: so a timeout is on time while every worker is busy. */
#include "engine/end.h"
#include "engine/frame.h"
#include "engine/start.h"
#include "threads/thread.h"

/* Long enough for a thread that was asleep on the timers' lock to take it. */
#define TURN_FOR_OTHERS BOBBIN_US(20)

/* A call that is in progress may be a submit that has started this thread, and has yet to use it.
 */
static bool may_leave(bobbin_pool *pool)
{
    return timers_are_done(&pool->timers) && count_read(&pool->lifecycle.calls) == 0;
}

static void fire_and_unlock(bobbin_pool *pool)
{
    struct effects effects = effects_begin(pool);
    timers_fire(&pool->timers, &effects);
    bool is_contended = lock_has_sleepers(&pool->timers.lock);
    lock_release(&pool->timers.lock);
    effects_end(pool, &effects);
    if (is_contended)
        os_nap(TURN_FOR_OTHERS);
}

/* False if a callback forked, and this is the child. */
static bool keep_time(bobbin_pool *pool)
{
    struct timers *timers = &pool->timers;
    lock_acquire(&timers->lock);
    while (!may_leave(pool)) {
        if (!timers_await_due(timers))
            continue;
        fire_and_unlock(pool);
        if (!pool_is_usable(pool))
            return false;
        lock_acquire(&timers->lock);
    }
    timers_set_thread(timers, false);
    lock_release(&timers->lock);
    return true;
}

void *timer_thread_main(void *subject)
{
    bobbin_pool *pool = subject;
    os_attributes_adopt(pool->attributes, true);
    thread_introduce(pool, "timer", true);
    pool_lock(pool);
    while (pool->lifecycle.timer_thread_is_starting)
        await_start(pool);
    pool_unlock(pool);

    struct frame frame;
    frame_push(&frame, pool, pool_caller(pool));
    frame.keeps_time_for = pool;
    bool is_usable = keep_time(pool);
    frame_pop(&frame);
    if (!is_usable)
        return NULL;
    pool_lock(pool);
    timer_thread_end(pool);
    thread_depart_and_unlock(pool, NULL);
    return NULL;
}
