/* What the pool's threads, workers and timer thread alike, do first and last. */
#ifndef BOBBIN_THREADS_THREAD_H
#define BOBBIN_THREADS_THREAD_H

#include "engine/pool.h"

/* Takes a name, and the creator's attributes. */
INTERNAL void thread_introduce(const bobbin_pool *pool, const char *suffix, bool is_timer_thread);

/* With the pool's lock, once the pool no longer lists the caller. It frees `memory`, and may free
 * the pool. */
INTERNAL void thread_depart_and_unlock(bobbin_pool *pool, void *memory);

/* The two entry points, for pool_new's caller to give to the pool. */
INTERNAL void *worker_main(void *subject);
INTERNAL void *timer_thread_main(void *subject);

#endif
