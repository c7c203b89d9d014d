/* What every wait for a pool's work has in common.
 *
 * A worker that waits with no timeout for work of its own pool runs that work. If it only slept, it
 * could be the very worker that the work is waiting for.
 *
 * A wait first looks, helps and spins. Before it sleeps it prepares, which is to tell whoever might
 * be affected (stall.h and end.h), and then it looks once more. */
#ifndef BOBBIN_ENGINE_WAIT_H
#define BOBBIN_ENGINE_WAIT_H

#include "engine/stall.h"

enum {
    FRAMES_SEARCHED_AT_ONCE = 32
};

struct waiting {
    bobbin_pool *pool;
    int64_t deadline;
    bool is_prepared;
    bool has_spun;
    struct stall stall;
};

/* `task` and `group` may be NULL. */
INTERNAL void wait_init(struct waiting *wait, bobbin_pool *pool, bobbin_future *task,
                        bobbin_group *group, int64_t timeout);

/* How far to look for a wait's own work on its stack. A chain of waits would be quadratic if each
 * searched all of it, so that is left until the wait is about to sleep. */
static inline size_t wait_frames_to_search(const struct waiting *wait)
{
    return wait->is_prepared ? SIZE_MAX : FRAMES_SEARCHED_AT_ONCE;
}

/* These are called with no lock. */

INTERNAL void wait_prepare(struct waiting *wait);
/* It need not have been prepared. */
INTERNAL void wait_unprepare(struct waiting *wait);

/* Each attempt to help is between these two. The first returns who the caller would run a task as,
 * or RUNNER_NONE, and may return with the stalls' lock. The second runs `task`, unless that is
 * NULL. */
INTERNAL enum runner wait_begin_help(struct waiting *wait);
INTERNAL void wait_end_help(struct waiting *wait, enum runner runner, struct entry *task);

/* Ends the task if it is an orphan, or else one of the group's. Either may be NULL. False if there
 * was none. */
INTERNAL bool wait_adopt(struct waiting *wait, bobbin_future *task, bobbin_group *group);

/* Whether the caller has yet to finish showing the pool's queue for bobbin_shutdown_now. */
INTERNAL bool caller_is_draining(bobbin_pool *pool);

#endif
