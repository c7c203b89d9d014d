/* The recursive algorithms, written once in the common subset of C and C++. A file compiles them
 * with a pool's own inline calls by defining these macros before it includes this:
 *
 *   FORK_SCOPE(most)       declares what a function needs for that many forks
 *   FORK(index, run, arg)  offers run(arg); indexes count from 0
 *   JOIN_ALL()             waits for the function's forks, in pools that join them together
 *   TAKE_BACK(index)       follows, newest first: true if the caller is to do that fork's work
 *                          itself, false once the fork is done
 *   SHOULD_FORK()          optional: false to finish a subtree of fib or tree_sum with no pool
 *
 * RECURSIONS then initializes a `struct recursions`. */
#ifndef BENCH_RECURSIONS_H
#define BENCH_RECURSIONS_H

#include "parallel.h"

#ifndef SHOULD_FORK
#define SHOULD_FORK() true
#endif

static uint64_t fib(uint64_t number);

static int fib_task(void *arg)
{
    uint64_t *value = (uint64_t *)arg;
    *value = fib(*value);
    return 0;
}

static uint64_t fib(uint64_t number)
{
    if (number < 2)
        return number;
    if (!SHOULD_FORK())
        return serial_fib(number);
    FORK_SCOPE(1);
    uint64_t forked = number - 2;
    FORK(0, fib_task, &forked);
    const uint64_t own = fib(number - 1);
    JOIN_ALL();
    return own + (TAKE_BACK(0) ? fib(number - 2) : forked);
}

/* A job holds a fork's question until the answer replaces it. */
union tree_job {
    const struct node *node;
    uint64_t sum;
};

static uint64_t tree_sum(const struct node *node);

static int tree_task(void *arg)
{
    union tree_job *job = (union tree_job *)arg;
    job->sum = tree_sum(job->node);
    return 0;
}

static uint64_t tree_sum(const struct node *node)
{
    if (!node->left)
        return node->value;
    if (!SHOULD_FORK())
        return serial_tree_sum(node);
    FORK_SCOPE(1);
    union tree_job job = {node->right};
    FORK(0, tree_task, &job);
    const uint64_t own = node->value + tree_sum(node->left);
    JOIN_ALL();
    return own + (TAKE_BACK(0) ? tree_sum(node->right) : job.sum);
}

/* Each mask has the squares of the next row that are attacked along one kind of line. */
struct queens_job {
    uint32_t columns, rising, falling, solutions;
};

static uint64_t queens(uint32_t columns, uint32_t rising, uint32_t falling);

static int queens_task(void *arg)
{
    struct queens_job *job = (struct queens_job *)arg;
    job->solutions = (uint32_t)queens(job->columns, job->rising, job->falling);
    return 0;
}

static uint64_t queens(uint32_t columns, uint32_t rising, uint32_t falling)
{
    uint32_t safe = ~(columns | rising | falling) & FULL_ROW;
    if (!safe)
        return columns == FULL_ROW;
    FORK_SCOPE(BOARD_SIZE);
    struct queens_job jobs[BOARD_SIZE];
    size_t count = 0;
    for (; safe; safe &= safe - 1, count++) {
        const uint32_t square = safe & -safe;
        const struct queens_job job = {columns | square, (rising | square) << 1,
                                       (falling | square) >> 1, 0};
        jobs[count] = job;
        FORK(count, queens_task, &jobs[count]);
    }
    JOIN_ALL();
    uint64_t solutions = 0;
    while (count-- > 0) {
        const struct queens_job *job = &jobs[count];
        solutions +=
            TAKE_BACK(count) ? queens(job->columns, job->rising, job->falling) : job->solutions;
    }
    return solutions;
}

union search_job {
    struct branch branch;
    uint64_t size;
};

static uint64_t search(struct branch branch);

static int search_task(void *arg)
{
    union search_job *job = (union search_job *)arg;
    job->size = search(job->branch);
    return 0;
}

/* Counts the branches. */
static uint64_t search(struct branch branch)
{
    struct branch left;
    union search_job right;
    if (!expand(branch, &left, &right.branch))
        return 1;
    FORK_SCOPE(1);
    FORK(0, search_task, &right);
    const uint64_t own = 1 + search(left);
    JOIN_ALL();
    return own + (TAKE_BACK(0) ? search(right.branch) : right.size);
}

static void merge_sort(struct keys keys);

static int sort_task(void *keys)
{
    merge_sort(*(struct keys *)keys);
    return 0;
}

static void merge_sort(struct keys keys)
{
    if (keys.count <= SORT_LEAF) {
        sort_leaf(keys);
        return;
    }
    const size_t middle = keys.count / 2;
    const struct keys left = {keys.items, keys.scratch, middle};
    struct keys right = {keys.items + middle, keys.scratch + middle, keys.count - middle};
    FORK_SCOPE(1);
    FORK(0, sort_task, &right);
    merge_sort(left);
    JOIN_ALL();
    if (TAKE_BACK(0))
        merge_sort(right);
    merge(keys, middle);
}

static void visit(struct span span);

static int visit_task(void *span)
{
    visit(*(struct span *)span);
    return 0;
}

static void visit(struct span span)
{
    if (span.first == span.last) {
        span.leaf((void *)span.first);
        return;
    }
    const uintptr_t middle = (span.first + span.last) / 2;
    const struct span left = {span.leaf, span.first, middle};
    struct span right = {span.leaf, middle + 1, span.last};
    FORK_SCOPE(1);
    FORK(0, visit_task, &right);
    visit(left);
    JOIN_ALL();
    if (TAKE_BACK(0))
        visit(right);
}

#define RECURSIONS                                       \
    {                                                    \
        fib, tree_sum, queens, search, merge_sort, visit \
    }

#endif
