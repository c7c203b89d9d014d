/* A frame in which a thread runs part of some task's work: a stolen fork, or a share of a loop or
 * a pipeline. */
#ifndef BOBBIN_PARALLEL_BRANCH_H
#define BOBBIN_PARALLEL_BRANCH_H

#include "engine/frame.h"

/* `root` may be NULL: a loop that was called from no task. */
INTERNAL void branch_begin(struct frame *frame, bobbin_pool *pool, struct caller caller,
                           struct frame *root, struct latch *within);
/* For the caller of a loop or a pipeline: a branch of whatever it is doing. */
INTERNAL void branch_begin_here(struct frame *frame, bobbin_pool *pool);
INTERNAL void branch_end(struct frame *frame);

/* A branch that a worker runs for another thread, in that thread's floating-point mode. */
struct theft {
    struct frame frame;
    os_fp_mode own_fp_mode;
    bool was_idle; /* it has nothing else on its stack */
};

INTERNAL void theft_begin(struct theft *theft, struct worker *worker, bool is_idle,
                          struct frame *root, struct latch *within, os_fp_mode fp_mode);
/* An idle worker is free again before its waiter goes on. */
INTERNAL void theft_end(struct theft *theft, struct worker *worker);

/* `pool` may be NULL. */
INTERNAL bool caller_may_share_through(bobbin_pool *pool);

enum sharer {
    SHARER_NONE, /* it must do all the work itself */
    SHARER_OWN_CODE,
    SHARER_OUTSIDER
};

/* The pool, which may be NULL, does not terminate between these two. The second may free it. */
INTERNAL enum sharer sharer_enter(bobbin_pool *pool);
INTERNAL void sharer_leave(bobbin_pool *pool, enum sharer sharer);

#endif
