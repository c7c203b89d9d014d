/* The pool's own code, while it sleeps with no timeout for a task or a group of the same pool. The
 * caller holds the pool's lock.
 *
 * A worker that waits so runs the work itself, and is listed here only to be told when a pause
 * ends. The pool's code on any other thread leaves that work to the workers. But every one of them
 * may be asleep, waiting in turn for a task that this thread is running or ending. Then it runs the
 * work after all, so it is told whenever the last worker stalls. */
#ifndef BOBBIN_ENGINE_STALL_H
#define BOBBIN_ENGINE_STALL_H

#include "engine/frame.h"

struct stall {
    struct link link;
    bobbin_future *task; /* that it waits for, if any */
    bobbin_group *group; /* that it waits for, or that task's */
    bool is_worker;
    bool is_listed; /* its own thread may read this with no lock */
};

INTERNAL void stall_begin(bobbin_pool *pool, struct stall *stall);
INTERNAL void stall_end(bobbin_pool *pool, struct stall *stall);

/* Whether the workers cannot go on until the caller has. */
INTERNAL bool workers_wait_for_caller(bobbin_pool *pool);

/* Call when the number of workers may have fallen. */
INTERNAL void stalls_wake_if_starved(bobbin_pool *pool);
INTERNAL void stalls_wake_all(bobbin_pool *pool);

#endif
