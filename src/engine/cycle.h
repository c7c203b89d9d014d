/* Two searches of the stalls (stall.h) for a cycle that only the library's own rules have made. The
 * caller holds the stalls' lock. Each search lists what it has reached, through `next_reached`.
 *
 * Of pools. A pool's own task passes its bound, since the room that it would wait for may depend on
 * it. The same holds around a cycle of pools, each of whose code waits for the next.
 *
 * Of threads. A stall depends on the stalled threads that are running what it waits for, or keeping
 * its timer. If there are none, and that has yet to start, it depends on all the workers of its
 * pool, and is starving. When every thread that a stall leads to is stalled, and they lead back to
 * it, none will move until one that is starving runs the work itself. */
#ifndef BOBBIN_ENGINE_CYCLE_H
#define BOBBIN_ENGINE_CYCLE_H

#include "engine/frame.h"

struct stall {
    /* What it waits for. With only a pool, it is for all of that pool's work. */
    bobbin_pool *pool;
    bobbin_future *task;
    bobbin_group *group;   /* or that task's */
    bobbin_pool *far_pool; /* that task's, if the waiter is helping another pool towards it */
    const struct latch *latch;
    struct event *room; /* what a submitter sleeps on */

    /* Who waits. Its frames do not change while it is listed. */
    const struct frame *frame; /* NULL while it is not listed */
    bobbin_pool *worker_of;

    struct link link;
    struct stall *next_reached;
    uint64_t search; /* the last that reached it */
    bool is_starving;
};

static inline bool all_workers_are_stalled(bobbin_pool *pool)
{
    return pool->stalls.workers != 0 && pool->stalls.workers >= roster_threads(&pool->roster);
}

/* Whether it waits for tasks that it would ordinarily leave to others. */
static inline bool stall_relies_on_workers(const struct stall *stall)
{
    return (stall->task || stall->group) && stall->worker_of != stall->pool;
}

/* Whether `holder` must go on before some of what `waiter` waits for can. */
INTERNAL bool stall_holds_up(const struct stall *holder, const struct stall *waiter);

/* `search` is a number that no earlier search has had, and is not 0. */
INTERNAL bool find_cycle_of_pools(struct link *stalls, uint64_t search, struct stall *start);
INTERNAL bool find_cycle_of_threads(struct link *stalls, uint64_t search, struct stall *start);

#endif
