/* A fork reaches another worker while its forker is stuck, whatever that worker was doing. */
#include "sandbox.h"
#include "work.h"

#include <errno.h>

/* The trivial fork must not use up the only wake-up, or hide the fork behind it. */
static int fork_trivial_then_long(void *unused)
{
    bobbin_subtask trivial;
    bobbin_fork(&trivial, task_nothing, unused);
    task_be_robbed(unused);
    return bobbin_join(&trivial);
}

static int join_trivial_then_fork_long(void *unused)
{
    bobbin_subtask trivial;
    bobbin_fork(&trivial, task_nothing, unused);
    EXPECT_EQ(bobbin_join(&trivial), 0);
    return task_be_robbed(unused);
}

static int fork_many_then_long(void *unused)
{
    for (int i = 0; i < 5; i++)
        task_fork_tree(unused);
    return task_be_robbed(unused);
}

static bobbin_fn *const forkers[] = {fork_trivial_then_long, join_trivial_then_fork_long,
                                     fork_many_then_long};

TEST_EACH(a_worker_that_has_not_started_steals, COUNT_OF(forkers))
{
    for (int trial = 0; trial < 50; trial++) {
        bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
        run_in(pool, forkers[variant], NULL);
        EXPECT(bobbin_get_stats(pool).steals > 0);
        pool_finish(pool);
    }
}

TEST_EACH(a_sleeping_worker_steals, COUNT_OF(forkers))
{
    int workers[2];
    bobbin_pool *pool = resting_pool(2, workers);
    for (int trial = 0; trial < 50; trial++) {
        run_in(pool, forkers[variant], NULL);
        threads_await_rest(workers, 2);
    }
    pool_finish(pool);
}

/* The pauses range from none to well beyond a spin, so forks land at each step towards sleep. */
static int fork_after_pauses(void *forker)
{
    rng random = {1};
    for (unsigned trial = 0; trial < 1000; trial++) {
        EXPECT_EQ(forkers[(intptr_t)forker](NULL), 0);
        spin_for(rng_below(&random, 500U << (trial % 10)));
    }
    return 0;
}

TEST_EACH(a_worker_that_is_spinning_or_falling_asleep_steals, COUNT_OF(forkers))
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    run_in(pool, fork_after_pauses, (void *)(intptr_t)variant);
    pool_finish(pool);
}

static int fork_then_free_the_other_worker(void *hold)
{
    latch runs = {0};
    bobbin_subtask subtask;
    bobbin_fork(&subtask, task_raise_latch, &runs);
    gate_open(hold);
    latch_await(&runs, 1);
    return bobbin_join(&subtask);
}

TEST(a_worker_that_was_busy_at_the_fork_steals_when_it_is_free)
{
    busy_pool busy = {0};
    busy_start(&busy, bobbin_config_fixed(2), 0);
    run_in(busy.pool, fork_then_free_the_other_worker, &busy.hold);
    busy_finish(&busy);
}

enum {
    WORKERS = 6
};

static int fork_for_every_worker(void *unused)
{
    (void)unused;
    meeting everyone = {.size = WORKERS};
    bobbin_subtask subtasks[WORKERS - 1];
    for (size_t i = 0; i < COUNT_OF(subtasks); i++)
        bobbin_fork(&subtasks[i], task_meet, &everyone);
    task_meet(&everyone);
    for (size_t i = COUNT_OF(subtasks); i-- > 0;)
        EXPECT_EQ(bobbin_join(&subtasks[i]), 0);
    return 0;
}

TEST(a_burst_of_forks_wakes_as_many_workers_as_it_needs)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(WORKERS));
    for (int trial = 0; trial < 500; trial++)
        run_in(pool, fork_for_every_worker, NULL);
    pool_finish(pool);
}

#if !ON_WINDOWS
static int fork_across_the_sandbox(void *unused)
{
    fork_many_then_long(unused);
    refuse_membarrier(EPERM);
    for (int trial = 0; trial < 1000; trial++)
        task_fork_tree(unused);
    return 0;
}

/* In the old pool, a fork made just as the call is lost may be out of reach until its join. */
TEST(losing_membarrier_loses_no_fork_and_later_pools_steal)
{
    SKIP_IF(UNDER_EMULATOR, "qemu has no seccomp");
    bobbin_fn *const stages[] = {fork_across_the_sandbox, fork_many_then_long};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
        run_in(pool, stages[i], NULL);
        pool_finish(pool);
    }
}
#endif
