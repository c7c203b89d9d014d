/* The ways in which a simulated run hands its pieces to the pool. */
#ifndef BENCH_PATTERNS_H
#define BENCH_PATTERNS_H

#include <stddef.h>

enum {
    PIECES_PER_CORE = 1024,
    SHORT_LOOP_PIECES_PER_CORE = 16
};

/* Has the pieces from 1 to `count` run. Returns after the pool's own wait, if it has one. */
typedef void pattern_fn(size_t count, size_t cores);

pattern_fn as_flat, as_producers, as_spawn, as_group, as_requests, as_strands, as_graph,
    as_built_graph, as_fork, as_loop, as_loops;

#endif
