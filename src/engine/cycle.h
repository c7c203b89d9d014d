/* Which pools' code is blocked on which other pools, in the whole process.
 *
 * A pool's own task passes its bound, since the room that it would wait for may depend on it. The
 * same holds around a cycle of pools. So every untimed wait by one pool's code on another is an
 * edge in a graph, and a submit does not wait for room if its edge would close a cycle. When some
 * other kind of wait closes one, it wakes the submitters on it, who then find that. */
#ifndef BOBBIN_ENGINE_CYCLE_H
#define BOBBIN_ENGINE_CYCLE_H

#include "engine/frame.h"

/* Start from zero. */
struct edge {
    struct link link;
    const bobbin_pool *from[2]; /* the pool that lacks the thread, and the one whose task it runs */
    const bobbin_pool *to;      /* NULL while it is not in the graph */
    struct event *submitter;    /* what it waits on, if it is a submit */
    struct edge *next_reached;
    uint64_t search; /* the last that reached it */
};

/* Before a pool is made. In the child of a fork(), it forgets the parent's graph. */
INTERNAL void cycles_prepare(void);

/* For a caller that is about to wait, with no timeout, for `to`. It adds nothing if the caller is
 * no pool's code. False, with nothing added, if the wait is a submit's and would close a cycle. */
INTERNAL bool edge_add(struct edge *edge, const bobbin_pool *to, struct event *submitter);
/* It need not have been added. */
INTERNAL void edge_remove(struct edge *edge);

#endif
