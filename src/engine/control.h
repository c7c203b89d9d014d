/* Changing a pool as a whole, and waiting for it. All are called with no lock. */
#ifndef BOBBIN_ENGINE_CONTROL_H
#define BOBBIN_ENGINE_CONTROL_H

#include "engine/pool.h"

INTERNAL void pool_configure(bobbin_pool *pool, const bobbin_config *config, unsigned parallelism);
INTERNAL bool pool_prestart(bobbin_pool *pool, unsigned count);
INTERNAL void pool_set_paused(bobbin_pool *pool, bool paused);

INTERNAL void pool_shutdown(bobbin_pool *pool);
/* Returns whether the pool is draining, and was not shut down in another way. */
INTERNAL bool pool_begin_drain(bobbin_pool *pool);
INTERNAL void pool_detach(bobbin_pool *pool);
INTERNAL size_t pool_stop(bobbin_pool *pool, void (*show)(void *, const bobbin_task *),
                          void *context);

/* Waits until it is idle, or else until it has terminated. */
INTERNAL bobbin_status pool_await(bobbin_pool *pool, bool idle, int64_t timeout);

#endif
