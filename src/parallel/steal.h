/* Finding forks and loops to share in. */
#ifndef BOBBIN_PARALLEL_STEAL_H
#define BOBBIN_PARALLEL_STEAL_H

#include "engine/pool.h"

/* For a worker that is searching: does one piece of shared work, after which it is free. False if
 * it found none. One that is about to sleep is `thorough`, as for fork_stripe_steal. */
INTERNAL bool steal_when_idle(struct worker *worker, bool thorough);

/* Waits until the latch is empty. A worker helps with what is below it. Another thread does not, so
 * that no worker ever waits for a thread that could not run a task for it. */
INTERNAL void join_latch(bobbin_pool *pool, struct latch *latch);

#endif
