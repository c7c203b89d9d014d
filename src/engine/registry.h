/* The list of the process's pools, for exit() and for watchers. Its lock is taken before any other,
 * and keeps each listed pool from being freed. */
#ifndef BOBBIN_ENGINE_REGISTRY_H
#define BOBBIN_ENGINE_REGISTRY_H

#include "engine/pool.h"

/* It gives the pool its number. */
INTERNAL void registry_add(bobbin_pool *pool);
INTERNAL void registry_remove(bobbin_pool *pool);

/* Oldest first, with the lock. `visit` must do nothing that could end a pool. */
INTERNAL void registry_each(void (*visit)(bobbin_pool *pool, void *context), void *context);

#endif
