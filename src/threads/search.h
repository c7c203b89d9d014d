/* How a worker gets its next task: from the queue at once, after a search, or after parking.
 * workers/idle.h has the protocol. */
#ifndef BOBBIN_THREADS_SEARCH_H
#define BOBBIN_THREADS_SEARCH_H

#include "engine/pool.h"

/* Waits for a task, and puts it in `worker->task`. If the worker must retire instead, it returns
 * false and holds the pool's lock. */
INTERNAL bool find_task(struct worker *worker);

#endif
