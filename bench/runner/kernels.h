/* The work that tasks do, and the data of the recursive workloads. */
#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#ifdef __cplusplus
extern "C" {
#endif

#include "support.h"

enum {
    BOARD_SIZE = 12,
    FULL_ROW = (1 << BOARD_SIZE) - 1,
    SORT_LEAF = 1024
};

/* Has two children, or none. */
struct node {
    const struct node *left, *right;
    uint64_t value;
};

/* A node of a tree that exists only as it is searched. */
struct branch {
    uint64_t state;
    unsigned depth;
};

struct keys {
    uint32_t *items, *scratch;
    size_t count;
};

/* The numbers from `first` to `last`, and the task to call with each. */
struct span {
    int (*leaf)(void *number);
    uintptr_t first, last;
};

/* A chain of hashes, which no compiler can shorten. */
uint64_t scramble(uint64_t value, size_t steps);

/* A xorshift chain, likewise. It is linear over XOR, so one call checks the results of a whole run.
 * The driver finds how many of its steps take a given time. */
uint64_t churn(uint64_t value, size_t steps);

/* Fills in the two children of a branch, or returns false if it has none. */
bool expand(struct branch branch, struct branch *left, struct branch *right);

void sort_leaf(struct keys keys);
/* Merges the sorted runs before and after `middle`. */
void merge(struct keys keys, size_t middle);

#ifdef __cplusplus
}
#endif

#endif
