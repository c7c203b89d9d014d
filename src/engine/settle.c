#include "engine/settle.h"

#include "engine/lifecycle.h"
#include "engine/room.h"
#include "engine/start.h"

#include <limits.h>

static bool load_needs_thread(const bobbin_pool *pool, struct load load)
{
    return policy_backlog_needs_thread(&pool->config, load) ||
           (load.threads == 0 && load.queued != 0);
}

static bool backlog_needs_thread(bobbin_pool *pool)
{
    if (pool_state(pool) >= BOBBIN_STATE_STOP ||
        !load_needs_thread(pool, load_with_none_free(pool, SIZE_MAX)))
        return false;
    queue_lock(&pool->queue);
    struct load load = load_exact(pool);
    queue_unlock(&pool->queue);
    return load_needs_thread(pool, load);
}

bool start_threads_for_backlog(bobbin_pool *pool)
{
    while (backlog_needs_thread(pool)) {
        if (!worker_start(pool))
            return false;
    }
    return true;
}

static bool is_short_of_parallelism(bobbin_pool *pool, size_t starting)
{
    return roster_counted(&pool->roster) + starting < load_relaxed(&pool->parallelism) &&
           pool_state(pool) < BOBBIN_STATE_STOP;
}

/* With the lock, which it may release meanwhile. */
static void start_threads_for_sharing(bobbin_pool *pool, unsigned wanted, unsigned most)
{
    for (; most > 0 && is_short_of_parallelism(pool, pool->roster.starting); most--) {
        if (idle_count(&pool->idle) + pool->roster.starting_free >= wanted || !worker_start(pool))
            return;
    }
}

void settle_watchers(bobbin_pool *pool)
{
    struct lifecycle *lifecycle = &pool->lifecycle;
    bool watches_idle = lifecycle->idle_waiters != 0;
    /* The idle workers' lock orders it: pool_is_idle takes that next, and a worker parks under it
     * and then looks at this. */
    if (watches_idle != load_relaxed(&lifecycle->watches_idle))
        store_relaxed(&lifecycle->watches_idle, watches_idle);
    bool waits_for_last_task = pool_waits_for_last_task(pool);
    /* Sequentially consistent: a worker parks and then looks at this, and wake_workers then looks
     * for those that have parked. */
    int64_t idle_timeout = waits_for_last_task ? 0 : pool_idle_timeout(pool);
    if (idle_timeout != load_relaxed(&lifecycle->idle_timeout))
        store_seq_cst(&lifecycle->idle_timeout, idle_timeout);
    pool_watch_tasks_in_calls(pool, watches_idle || waits_for_last_task ||
                                        pool_state(pool) != BOBBIN_STATE_RUNNING);
}

static void release_idle_waiters(bobbin_pool *pool)
{
    struct lifecycle *lifecycle = &pool->lifecycle;
    lifecycle->idle_waiters = 0;
    lifecycle->times_idle++;
    settle_watchers(pool);
    event_signal(&lifecycle->changed);
}

void settle_idle_waiters(bobbin_pool *pool)
{
    if (pool->lifecycle.idle_waiters != 0 && pool_is_idle(pool))
        release_idle_waiters(pool);
}

static void wake_workers(bobbin_pool *pool)
{
    struct idle *idle = &pool->idle;
    if (idle_parked(idle) == 0)
        return;
    if (idle_newest_oversleeps(idle, pool_idle_timeout(pool)))
        idle_wake(idle, UINT_MAX, 1);
    else if (idle_needs_searcher(idle) && pool_has_work(pool))
        idle_wake(idle, 1, 1);
}

static void wake_timer_thread_if_done(bobbin_pool *pool)
{
    if (pool->lifecycle.timer_threads == 0 || pool_state(pool) == BOBBIN_STATE_RUNNING)
        return;
    lock_acquire(&pool->timers.lock);
    if (pool->timers.has_thread && timers_are_done(&pool->timers))
        timers_wake(&pool->timers);
    lock_release(&pool->timers.lock);
}

void settle_and_unlock(bobbin_pool *pool)
{
    if (pool_state(pool) >= BOBBIN_STATE_TIDYING) {
        pool_unlock(pool);
        return;
    }
    pool_update_queue_rules(pool);
    start_threads_for_backlog(pool);
    if (is_short_of_parallelism(pool, 0) && sharing_has_work(&pool->sharing, NULL))
        start_threads_for_sharing(pool, 1, 1);
    settle_watchers(pool);
    if (lifecycle_is_over(pool)) {
        /* Without looking again: a late call could make it seem busy, and nobody settles after. */
        release_idle_waiters(pool);
        terminate_and_unlock(pool);
        return;
    }
    settle_idle_waiters(pool);
    room_wake_first(pool);
    wake_workers(pool);
    if (!pool_keeps_spares(pool, pool->roster.spare_count))
        roster_wake_spares(&pool->roster);
    wake_timer_thread_if_done(pool);
    pool_unlock(pool);
}

OUT_OF_LINE void settle(bobbin_pool *pool)
{
    pool_lock(pool);
    settle_and_unlock(pool);
}

static OUT_OF_LINE void pool_leave_watched(bobbin_pool *pool, struct watched_count *count)
{
    pool_lock(pool);
    count_leave_locked(count);
    settle_and_unlock(pool);
}

ALWAYS_INLINE void pool_leave(bobbin_pool *pool, struct watched_count *count)
{
    if (UNLIKELY(!count_try_to_leave(count)))
        pool_leave_watched(pool, count);
}

static OUT_OF_LINE void pool_start_for_sharing(bobbin_pool *pool, unsigned wanted, unsigned most)
{
    pool_lock(pool);
    start_threads_for_sharing(pool, wanted, most);
    settle_and_unlock(pool);
}

ALWAYS_INLINE void pool_recruit(bobbin_pool *pool, unsigned wanted, unsigned most)
{
    struct idle *idle = &pool->idle;
    if (idle_parked(idle) != 0) {
        if (idle_searching(idle) < wanted)
            idle_wake(idle, wanted, most);
    } else if (is_short_of_parallelism(pool, 0) && idle_searching(idle) < wanted) {
        pool_start_for_sharing(pool, wanted, most);
    }
}

void pool_ensure_searcher(bobbin_pool *pool)
{
    struct idle *idle = &pool->idle;
    if (idle_needs_searcher(idle)) {
        if (pool_has_work(pool))
            idle_wake(idle, 1, 1);
    } else if (is_short_of_parallelism(pool, 0) && sharing_has_work(&pool->sharing, NULL)) {
        pool_recruit(pool, 1, 1);
    }
}
