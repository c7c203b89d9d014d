#include "engine/room.h"

/* Endings are read before acceptances, and failures before completions: see task/counters.h. */
bobbin_stats bobbin_get_stats(bobbin_pool *pool)
{
    if (!pool_is_usable(pool))
        return (bobbin_stats){.state = BOBBIN_STATE_TERMINATED};
    pool_lock(pool);
    bobbin_stats stats = {.state = pool_state(pool),
                          .threads = roster_threads(&pool->roster),
                          .largest = pool->roster.largest};
    stats.failed = pool_count(pool, COUNT_FAILED);
    stats.completed = pool_count(pool, COUNT_COMPLETED);
    stats.caller_ran = pool_count(pool, COUNT_CALLER_RAN);
    for (unsigned why = 0; why < BOBBIN_STATUS_COUNT; why++)
        stats.dropped += pool_count(pool, COUNT_DROPPED + why);
    stats.rejected = pool_count(pool, COUNT_REFUSED + (unsigned)BOBBIN_REJECTED);
    stats.steals = pool_count(pool, COUNT_STEALS);

    stats.waiting = pool_waiting(pool);
    lock_acquire(&pool->timers.lock);
    stats.scheduled = timers_scheduled(&pool->timers);
    stats.held = pool_held(pool);
    queue_lock(&pool->queue);
    stats.active = stats.threads - idle_count_free(&pool->idle, &pool->queue, &stats.queued);
    queue_unlock(&pool->queue);
    lock_release(&pool->timers.lock);
    stats.accepted = pool_count(pool, COUNT_ACCEPTED);
    /* A task has its place in the queue a moment before it is counted. */
    uint64_t unended = stats.accepted - stats.completed - stats.dropped - stats.caller_ran;
    if (stats.queued > unended)
        stats.queued = (size_t)unended;
    /* The caller may now know of room that its worker has yet to tell of. */
    room_forget(pool);
    pool_unlock(pool);
    return stats;
}
