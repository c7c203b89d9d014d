/* A pool's state, which only moves forward:
 *
 *     RUNNING            -> SHUTDOWN    bobbin_shutdown, bobbin_drain, destroy and detach
 *     RUNNING, SHUTDOWN  -> STOP        bobbin_shutdown_now
 *     SHUTDOWN, STOP     -> TIDYING     when no task, thread or call is left
 *     TIDYING            -> TERMINATED  when the `terminated` hook has returned
 *
 * The caller holds the pool's lock, unless a comment says otherwise. */
#ifndef BOBBIN_ENGINE_LIFECYCLE_H
#define BOBBIN_ENGINE_LIFECYCLE_H

#include "engine/load.h"

/* To SHUTDOWN or STOP, unless it is further on. Nothing enters unasked from here on. */
INTERNAL void lifecycle_close(bobbin_pool *pool, bobbin_state state, bool draining);

INTERNAL void lifecycle_set_paused(bobbin_pool *pool, bool paused);
/* Has the pool free itself when it terminates. False if it has terminated already. */
INTERNAL bool lifecycle_detach(bobbin_pool *pool);

INTERNAL bool lifecycle_is_over(bobbin_pool *pool);
/* It frees a pool that has been detached. */
INTERNAL void terminate_and_unlock(bobbin_pool *pool);

/* With no lock, once the pool has terminated and its owner has let go. */
INTERNAL void pool_dispose(bobbin_pool *pool);

#endif
