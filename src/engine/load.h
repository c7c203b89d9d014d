/* How loaded the pool is, in the terms that policy/ judges by. The caller holds the pool's lock.
 *
 * policy/ knows nothing of blocking: the threads that it is told of are those that count. */
#ifndef BOBBIN_ENGINE_LOAD_H
#define BOBBIN_ENGINE_LOAD_H

#include "engine/pool.h"
#include "policy/policy.h"

/* As if no worker were free, with that many tasks queued. */
INTERNAL struct load load_with_none_free(bobbin_pool *pool, size_t queued);

/* With queue_lock too. */
INTERNAL struct load load_exact(bobbin_pool *pool);

/* The bound and the rest that let the queue admit, by itself, only what policy_admit would. */
INTERNAL struct queue_rules pool_queue_rules(bobbin_pool *pool);
INTERNAL void pool_update_queue_rules(bobbin_pool *pool);

/* Whether a worker that has no task must retire, and may not take one. */
INTERNAL bool pool_has_surplus(bobbin_pool *pool);

/* Whether that many spare threads may stay. */
INTERNAL bool pool_keeps_spares(bobbin_pool *pool, size_t count);

/* Whether no task is queued, held or running. */
INTERNAL bool pool_is_idle(bobbin_pool *pool);

/* Whether some accepted task has yet to start. */
INTERNAL bool pool_has_unstarted(bobbin_pool *pool);
INTERNAL size_t pool_waiting(bobbin_pool *pool);
INTERNAL size_t pool_held(bobbin_pool *pool);

/* How long a worker that finds no task may idle. */
INTERNAL int64_t pool_idle_timeout(bobbin_pool *pool);
/* Whether that depends on whether any task is left. */
INTERNAL bool pool_waits_for_last_task(bobbin_pool *pool);

#endif
