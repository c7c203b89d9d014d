/* What the fork-join, loop and pipeline workloads need of a pool. */
#ifndef BENCH_PARALLEL_H
#define BENCH_PARALLEL_H

#include "kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The algorithms of recursions.h, compiled with one way of forking. */
struct recursions {
    uint64_t (*fib)(uint64_t number);
    uint64_t (*tree_sum)(const struct node *node);
    uint64_t (*queens)(uint32_t columns, uint32_t rising, uint32_t falling);
    uint64_t (*search)(struct branch branch);
    void (*merge_sort)(struct keys keys);
    void (*visit)(struct span span);
};

/* With no pool. Compiled once, so a cutoff and the `serial` contender run the same code. */
extern const struct recursions serial_recursions;
uint64_t serial_fib(uint64_t number);
uint64_t serial_tree_sum(const struct node *node);

/* Handles the items in [begin, end), and returns 0. */
typedef int range_fn(void *arg, size_t begin, size_t end, unsigned unused);
/* Adds the items in [begin, end) to the double at `sum`. */
typedef void fold_fn(void *arg, size_t begin, size_t end, void *sum);

struct loop {
    range_fn *body;
    void *arg;
    size_t count;
    /* A hint for pools that must be told how to split; 0 is one equal share for each thread. */
    size_t tile;
};

static inline size_t tile_size(const struct loop *loop, size_t threads)
{
    return loop->tile ? loop->tile : (loop->count + threads - 1) / threads;
}

/* A pipeline. Only `transform` may run for several items at once, or out of order. */
struct stages {
    bool (*source)(uint64_t *item); /* false at the end */
    uint64_t (*transform)(uint64_t item);
    void (*sink)(uint64_t item);
    size_t in_flight;
};

/* Any member may be NULL. */
struct parallelism {
    /* `cutoff` asks for the pool's automatic one. NULL if it has none. */
    const struct recursions *(*recursions)(bool cutoff);
    /* Calls `root(arg)` where it can fork, and waits. Without this, a plain call does. */
    void (*enter)(int (*root)(void *arg), void *arg);
    void (*loop)(const struct loop *loop);
    double (*sum)(fold_fn *fold, size_t count);
    void (*pipeline)(struct stages *stages);
};

#ifdef __cplusplus
}
#endif

#endif
