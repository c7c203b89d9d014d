/* Random graphs, each task of which is checked against how its sources ended. */
#include "after.h"

#include <stdlib.h>

enum {
    MOST_SOURCES = 4,
    BUILD_STEPS = 2000,
    RACE_STEPS = 200
};

typedef struct node {
    probe task;
    bobbin_after mode;
    struct node *sources[MOST_SOURCES];
    size_t source_count;
    bool has_written; /* not atomic, so that a sanitizer checks what dependents see */
    bool was_cancelled;
} node;

static int run_node(void *subject)
{
    node *self = subject;
    for (size_t i = 0; i < self->source_count && self->mode == BOBBIN_AFTER_SUCCESS; i++)
        EXPECT(self->sources[i]->has_written);
    for (size_t i = 0; i < self->source_count && self->mode != BOBBIN_AFTER_ANY; i++)
        EXPECT_EQ(latch_count(&self->sources[i]->task.dones), 1);
    self->has_written = true;
    return self->task.returns;
}

/* Its sources are among the `reach` before it. */
static void submit_node(bobbin_pool *pool, bobbin_group *group, node *nodes, unsigned index,
                        unsigned reach, rng *random)
{
    node *self = &nodes[index];
    bobbin_future *after[MOST_SOURCES];
    self->task.body = run_node;
    self->task.context = self;
    self->source_count = index == 0 ? 0 : rng_below(random, MOST_SOURCES + 1);
    for (size_t i = 0; i < self->source_count; i++) {
        self->sources[i] = self - 1 - rng_below(random, index < reach ? index : reach);
        after[i] = self->sources[i]->task.future;
    }
    SUBMIT(pool, &self->task, .after = after, .after_count = self->source_count,
           .after_mode = self->mode, .group = group);
}

static bobbin_status ending_by_sources(const node *self)
{
    size_t succeeded = 0;
    for (size_t i = 0; i < self->source_count; i++)
        succeeded += self->sources[i]->task.status == BOBBIN_OK;
    bool runs = succeeded == self->source_count || self->mode == BOBBIN_AFTER_ALL ||
                (self->mode == BOBBIN_AFTER_ANY && succeeded != 0);
    return !runs ? BOBBIN_SKIPPED : self->task.returns != 0 ? BOBBIN_FAILED : BOBBIN_OK;
}

static void build_with_one_failure(rng *random, int kind)
{
    bobbin_pool *pool = pool_of_kind(kind);
    node *nodes = calloc(BUILD_STEPS, sizeof *nodes);
    EXPECT(nodes != NULL);
    nodes[rng_below(random, BUILD_STEPS / 4)].task.returns = 1;
    for (unsigned i = 0; i < BUILD_STEPS; i++)
        submit_node(pool, NULL, nodes, i, BUILD_STEPS, random);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    unsigned skipped = 0;
    for (unsigned i = 0; i < BUILD_STEPS; i++) {
        EXPECT_ENDED(&nodes[i].task, ending_by_sources(&nodes[i]));
        skipped += probe_finish(&nodes[i].task) == BOBBIN_SKIPPED;
    }
    EXPECT_STAT(pool, dropped, skipped);
    pool_finish(pool);
    free(nodes);
}

TEST_EACH(a_failure_skips_exactly_its_dependents, POOL_KINDS)
{
    for_each_seed(5, build_with_one_failure, variant);
}

static int cancel_some(void *subject)
{
    node *nodes = subject;
    for (unsigned i = RACE_STEPS - 1; i > 7; i -= 7)
        nodes[i].was_cancelled = bobbin_future_cancel(nodes[i].task.future) == BOBBIN_OK;
    return 0;
}

enum upset {
    NO_UPSET,
    CANCEL_GROUP,
    SHUT_DOWN,
    STOP,
    UPSETS
};

static void expect_explained(node *self, enum upset upset)
{
    bobbin_status status = probe_finish(&self->task);
    EXPECT_EQ(latch_count(&self->task.releases), 1);
    if (self->was_cancelled)
        EXPECT_STATUS(status, BOBBIN_CANCELLED);
    else if (!(upset == CANCEL_GROUP && status == BOBBIN_CANCELLED) &&
             !(upset == STOP && status == BOBBIN_SHUTDOWN))
        EXPECT_STATUS(status, ending_by_sources(self));
}

static void race_over_two_pools(rng *random, int variant)
{
    enum upset upset = (enum upset)variant;
    bobbin_pool *pools[] = {pool_of_kind((int)rng_below(random, POOL_KINDS)),
                            pool_of_kind((int)rng_below(random, POOL_KINDS))};
    bobbin_group *group;
    bobbin_group_config config = {.limit = rng_below(random, 3), .window = RACE_STEPS};
    EXPECT_OK(bobbin_group_create(&group, pools[0], &config));
    node *nodes = calloc(RACE_STEPS, sizeof *nodes);
    EXPECT(nodes != NULL);
    for (unsigned i = 0; i < RACE_STEPS; i++) {
        unsigned where = rng_below(random, 3);
        nodes[i].mode = (bobbin_after)rng_below(random, 3);
        nodes[i].task.returns = rng_below(random, 10) == 0;
        submit_node(pools[where / 2], where == 0 ? group : NULL, nodes, i, 10, random);
    }
    outsider canceller;
    probe waiter = {.body = task_await_future, .context = nodes[RACE_STEPS - 2].task.future};
    SUBMIT(pools[1], &waiter, .priority = 0);
    outsider_start(&canceller, cancel_some, nodes);
    if (upset == CANCEL_GROUP)
        bobbin_group_cancel(group);
    else if (upset == SHUT_DOWN)
        bobbin_shutdown(pools[0]);
    else if (upset == STOP)
        bobbin_shutdown_now(pools[0], NULL, NULL);
    outsider_join(&canceller);
    bobbin_group_destroy(group);
    probe_finish(&waiter);
    pool_finish(pools[0]);
    pool_finish(pools[1]);
    for (unsigned i = 0; i < RACE_STEPS; i++)
        expect_explained(&nodes[i], upset);
    free(nodes);
}

TEST_EACH(every_task_ends_once_and_for_a_reason, UPSETS)
{
    for_each_seed(40, race_over_two_pools, variant);
}
