/* Acting on a change to the pool.
 *
 * Every slow path changes what it must and ends here, where the consequences are worked out from
 * the state as it stands and not from what changed. So no caller has to know whom to wake. */
#ifndef BOBBIN_ENGINE_SETTLE_H
#define BOBBIN_ENGINE_SETTLE_H

#include "engine/pool.h"

/* Starts and wakes the threads that should be running, releases the pool's lock, and terminates the
 * pool if it is done. That may free it. */
INTERNAL void settle_and_unlock(bobbin_pool *pool);

/* With the lock: says whether calls that end, and workers that fall idle, must settle. */
INTERNAL void settle_watchers(bobbin_pool *pool);

/* With the lock: if the pool is idle, ends the waits for that. */
INTERNAL void settle_idle_waiters(bobbin_pool *pool);

/* With the lock, which it may release meanwhile: starts the threads that queued tasks call for.
 * False if the system refuses one. */
INTERNAL bool start_threads_for_backlog(bobbin_pool *pool);

/* The rest are called with no lock. */

INTERNAL void settle(bobbin_pool *pool);

/* Undoes count_enter on one of the lifecycle's counts. It may free the pool. */
INTERNAL void pool_leave(bobbin_pool *pool, struct watched_count *count);

/* For a worker that has stopped searching, or moved tasks: sees to a searcher, if there is work. */
INTERNAL void pool_ensure_searcher(bobbin_pool *pool);

/* For a thread that has shared work: wakes or starts up to `most` workers, until `wanted` are
 * searching. */
INTERNAL void pool_recruit(bobbin_pool *pool, unsigned wanted, unsigned most);

#endif
