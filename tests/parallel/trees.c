/* Random trees of forks and loops, joined in random orders. Every node must run once, and a thread
 * that waits for a node may run only what is below it. */
#include "work.h"

enum {
    MOST_CHILDREN = 6,
    TREE_SIZE = 1500
};

typedef struct node {
    bobbin_pool *pool;
    const struct node *parent;
    uint64_t seed;
    unsigned size; /* Of the tree below it, itself included. */
    unsigned runs, counted;
} node;

/* The node that this thread is joining, or whose loop it is in. */
static _Thread_local const node *awaited;

static int run_node(void *arg);

static bool is_within(const node *inner, const node *outer)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static int run_children(void *children, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    for (size_t i = begin; i < end; i++)
        run_node((node *)children + i);
    return 0;
}

static void fold_children(void *children, size_t begin, size_t end, void *count)
{
    run_children(children, begin, end, 0);
    *(size_t *)count += end - begin;
}

static void add_counts(void *unused, void *left, const void *right)
{
    (void)unused;
    *(size_t *)left += *(const size_t *)right;
}

static void loop_over(node *self, node *children, unsigned count, rng *random)
{
    size_t grain = rng_below(random, 3);
    awaited = self;
    if (rng_below(random, 2)) {
        EXPECT_EQ(bobbin_for(self->pool, 0, count, grain, run_children, children), 0);
        return;
    }
    size_t folded = 0;
    bobbin_reduction reduction = {fold_children, add_counts,    children,
                                  NULL,          sizeof folded, .grain = grain};
    EXPECT_OK(bobbin_reduce(self->pool, 0, count, &reduction, &folded));
    EXPECT_EQ(folded, count);
}

static void finish_fork(bobbin_subtask *subtask, node *child, rng *random)
{
    awaited = child;
    bool taken_back = rng_below(random, 3) == 0 && bobbin_unfork(subtask);
    EXPECT_EQ(taken_back ? run_node(child) : bobbin_join(subtask), child->size);
}

/* Forks and joins are interleaved, and each join picks any open fork. */
static void fork_over(node *children, unsigned count, rng *random)
{
    bobbin_subtask subtasks[MOST_CHILDREN];
    unsigned open[MOST_CHILDREN];
    for (unsigned next = 0, open_count = 0; next < count || open_count > 0;) {
        if (open_count > 0 && (next == count || rng_below(random, 4) == 0)) {
            unsigned *picked = &open[rng_below(random, open_count)];
            finish_fork(&subtasks[*picked], &children[*picked], random);
            *picked = open[--open_count];
        } else if (rng_below(random, 4) == 0 && !bobbin_should_fork()) {
            awaited = &children[next];
            run_node(&children[next++]);
        } else {
            bobbin_fork(&subtasks[next], run_node, &children[next]);
            open[open_count++] = next++;
        }
    }
}

/* Shares out the node's size unevenly, and returns how many children that made. */
static unsigned make_children(const node *self, node *children, rng *random)
{
    unsigned count = 0;
    for (unsigned left = self->size - 1; left > 0; count++) {
        unsigned size = count == MOST_CHILDREN - 1 ? left : 1 + rng_below(random, left);
        children[count] = (node){self->pool, self, rng_next(random), .size = size};
        left -= size;
    }
    return count;
}

/* Returns how many nodes ran. */
static int run_node(void *arg)
{
    node *self = arg;
    const node *outer = awaited;
    EXPECT(is_within(self, outer));
    self->runs++;
    rng random = {self->seed};
    spin_for(rng_below(&random, 50) == 0 ? BOBBIN_US(50) : 0);

    node children[MOST_CHILDREN];
    unsigned count = make_children(self, children, &random);
    if (rng_below(&random, 4) == 0)
        loop_over(self, children, count, &random);
    else
        fork_over(children, count, &random);
    awaited = outer;

    self->counted = 1;
    for (unsigned i = 0; i < count; i++) {
        EXPECT_EQ(children[i].runs, 1);
        self->counted += children[i].counted;
    }
    return (int)self->counted;
}

static int run_tree(void *root)
{
    EXPECT_EQ(run_node(root), TREE_SIZE);
    return 0;
}

static void run_forest(rng *random, int variant)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2 + 2 * (unsigned)variant));
    node roots[3];
    size_t count = 1 + rng_below(random, COUNT_OF(roots));
    for (size_t i = 0; i < count; i++) {
        roots[i] = (node){pool, NULL, rng_next(random), .size = TREE_SIZE};
        if (i == 1)
            run_tree(&roots[i]);
        else
            EXPECT_OK(bobbin_execute(pool, run_tree, &roots[i]));
    }
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    pool_finish(pool);
    for (size_t i = 0; i < count; i++)
        EXPECT_EQ(roots[i].runs, 1);
}

TEST_EACH(random_trees_run_each_node_once, 3)
{
    for_each_seed(100, run_forest, variant);
}
