/* The memory of a depth-first walk over the graph: the path to where it is, and what it has seen.
 * Both are the walker's own, so any number of threads can walk at once, and a chain takes no stack.
 */
#ifndef BOBBIN_GRAPH_WALK_H
#define BOBBIN_GRAPH_WALK_H

#include "task/header.h"

struct visit_point {
    bobbin_future *header; /* the walker has a handle to it */
    uint32_t next_source;
    bool is_needed; /* where the walk began cannot run without it */
    bool has_begun;
};

/* Start from zero. */
struct walk {
    struct visit_point *path;
    size_t depth, path_room;
    const void **seen; /* a hash table, at most half full */
    size_t seen_count, seen_room;
};

/* Makes room for one walk_push and one walk_see. False if out of memory. */
INTERNAL bool walk_reserve(struct walk *walk);
INTERNAL void walk_push(struct walk *walk, bobbin_future *header, bool is_needed);
/* True the first time that it is shown that address. */
INTERNAL bool walk_see(struct walk *walk, const void *address);
INTERNAL void walk_free(struct walk *walk);

#endif
