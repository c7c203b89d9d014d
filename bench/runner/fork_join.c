/* Recursive workloads. A request's tasks are whole runs, each checked once its clock has stopped.
 */
#include "workload.h"

#include <string.h>

enum {
    FIB_ARGUMENT = 36,
    FIB_ANSWER = 14930352,
    QUEENS_ANSWER = 14200,
    TREE_NODES = (1 << 23) - 1,
    SORT_KEYS = 1 << 18
};

static const struct branch TRUNK = {.state = 1};

static struct node tree[TREE_NODES];
static uint32_t shuffled[SORT_KEYS], items[SORT_KEYS], scratch[SORT_KEYS];

/* A root returns its answer. One that runs for an effect has `prepare` and `inspect` too. */
struct problem {
    uint64_t (*root)(const struct recursions *recursions);
    uint64_t expected;
    void (*prepare)(void);
    void (*inspect)(void);
    bool cutoff;
};

struct attempt {
    const struct problem *problem;
    const struct recursions *recursions;
    uint64_t answer;
};

static int run_root(void *arg)
{
    struct attempt *attempt = arg;
    attempt->answer = attempt->problem->root(attempt->recursions);
    return 0;
}

static int64_t time_once(const struct problem *problem, const struct recursions *recursions)
{
    struct attempt attempt = {problem, recursions, ~problem->expected};
    if (problem->prepare)
        problem->prepare();
    const int64_t start = now();
    enter_pool(run_root, &attempt);
    const int64_t elapsed = now() - start;
    require(attempt.answer == problem->expected, "the answer is wrong");
    if (problem->inspect)
        problem->inspect();
    return elapsed;
}

static void solve(const struct request *request, struct problem problem)
{
    require(contender.parallelism && contender.parallelism->recursions,
            "this contender cannot fork");
    const struct recursions *recursions = contender.parallelism->recursions(problem.cutoff);
    require(recursions != NULL, "this contender has no automatic cutoff");
    int64_t elapsed = 0;
    for (size_t run = 0; run < request->tasks; run++)
        elapsed += time_once(&problem, recursions);
    report_each(request, elapsed);
}

static uint64_t fib_root(const struct recursions *recursions)
{
    return recursions->fib(FIB_ARGUMENT);
}

void run_fib(const struct request *request)
{
    solve(request, (struct problem){.root = fib_root, .expected = FIB_ANSWER});
}

void run_fib_cutoff(const struct request *request)
{
    solve(request, (struct problem){.root = fib_root, .expected = FIB_ANSWER, .cutoff = true});
}

/* A perfect tree, laid out in the order it is walked, with values from 1 to TREE_NODES. */
static const struct node *plant(size_t first, size_t count)
{
    tree[first].value = first + 1;
    if (count > 1) {
        tree[first].left = plant(first + 1, count / 2);
        tree[first].right = plant(first + 1 + count / 2, count / 2);
    }
    return &tree[first];
}

static uint64_t tree_root(const struct recursions *recursions)
{
    return recursions->tree_sum(tree);
}

static void sum_tree(const struct request *request, bool cutoff)
{
    if (!tree->left)
        plant(0, TREE_NODES);
    const uint64_t sum = (uint64_t)TREE_NODES * (TREE_NODES + 1) / 2;
    solve(request, (struct problem){.root = tree_root, .expected = sum, .cutoff = cutoff});
}

void run_treesum(const struct request *request)
{
    sum_tree(request, false);
}

void run_treesum_cutoff(const struct request *request)
{
    sum_tree(request, true);
}

static uint64_t queens_root(const struct recursions *recursions)
{
    return recursions->queens(0, 0, 0);
}

void run_queens(const struct request *request)
{
    solve(request, (struct problem){.root = queens_root, .expected = QUEENS_ANSWER});
}

static uint64_t search_root(const struct recursions *recursions)
{
    return recursions->search(TRUNK);
}

void run_unbalanced(const struct request *request)
{
    static uint64_t size;
    if (!size)
        size = search_root(&serial_recursions);
    solve(request, (struct problem){.root = search_root, .expected = size});
}

static void shuffle(void)
{
    for (uint32_t i = 0; i < SORT_KEYS; i++) {
        const uint64_t place = scramble(i, 2) % (i + 1);
        shuffled[i] = shuffled[place];
        shuffled[place] = i;
    }
}

static void deal(void)
{
    memcpy(items, shuffled, sizeof items);
}

static uint64_t sort_root(const struct recursions *recursions)
{
    recursions->merge_sort((struct keys){items, scratch, SORT_KEYS});
    return 0;
}

static void check_order(void)
{
    for (size_t i = 0; i < SORT_KEYS; i++)
        require(items[i] == i, "a key is out of place");
}

void run_mergesort(const struct request *request)
{
    shuffle();
    solve(request, (struct problem){.root = sort_root, .prepare = deal, .inspect = check_order});
}
