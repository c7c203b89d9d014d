/* Starting the pool's threads. Each call is made with the pool's lock, and those that create a
 * thread release it meanwhile. The pool does not terminate until they have returned. */
#ifndef BOBBIN_ENGINE_START_H
#define BOBBIN_ENGINE_START_H

#include "engine/load.h"

/* NULL if the system refuses. Otherwise it counts as starting until worker_activate, and the
 * caller keeps the lock until then. `is_free` says that it is not meant for a particular task. */
INTERNAL struct worker *worker_create(bobbin_pool *pool, bool is_free);
/* `first_task` may be NULL. */
INTERNAL void worker_activate(struct worker *worker, const struct entry *first_task);

/* Both of those, with no task. False if the system refuses. */
INTERNAL bool worker_start(bobbin_pool *pool);

/* Waits for another thread's attempt, if there is one. False if the system refuses this one. */
INTERNAL bool timer_thread_start(bobbin_pool *pool);
INTERNAL void timer_thread_end(bobbin_pool *pool);

/* Waits, with the lock released, until some start has succeeded or failed, or for no reason. */
INTERNAL void await_start(bobbin_pool *pool);

#endif
