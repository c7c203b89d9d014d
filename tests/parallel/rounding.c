/* Loops and forks have their caller's floating-point mode, and tasks their pool's creator's. */
#include "work.h"

#include <fenv.h>

static int task_report_rounding(void *unused)
{
    (void)unused;
    return fegetround();
}

static int rounding_of_a_task(bobbin_pool *pool)
{
    int rounding = -1;
    bobbin_invoke(pool, task_report_rounding, NULL, &rounding);
    return rounding;
}

static int meet_rounding_up(void *place, size_t begin, size_t end, unsigned slot)
{
    EXPECT_EQ(fegetround(), FE_UPWARD);
    return body_meet(place, begin, end, slot);
}

static int meet_rounding_down(void *place)
{
    EXPECT_EQ(fegetround(), FE_DOWNWARD);
    return task_meet(place);
}

TEST(helpers_round_as_the_loops_caller_does_and_then_as_before)
{
    fesetround(FE_DOWNWARD);
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    fesetround(FE_UPWARD);
    meeting in_loop = {.size = 2};
    EXPECT_EQ(bobbin_for(pool, 0, 2, 1, meet_rounding_up, &in_loop), 0);
    meeting in_tasks = {.size = 2};
    EXPECT_OK(bobbin_execute(pool, meet_rounding_down, &in_tasks));
    EXPECT_OK(bobbin_execute(pool, meet_rounding_down, &in_tasks));
    pool_finish(pool);
}

static int be_robbed_of_a_report(void *unused)
{
    return run_stolen(task_report_rounding, unused);
}

static int fork_in_each_mode(void *pool)
{
    const int modes[] = {FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        fesetround(modes[i]);
        EXPECT_EQ(be_robbed_of_a_report(NULL), modes[i]);
        EXPECT_EQ(run_stolen(be_robbed_of_a_report, NULL), modes[i]);
        EXPECT_EQ(rounding_of_a_task(pool), FE_TONEAREST);
    }
    return 0;
}

TEST(thieves_round_as_the_forker_does)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    run_in(pool, fork_in_each_mode, pool);
    pool_finish(pool);
}

static int help_while_rounding_up(void *pool)
{
    fesetround(FE_UPWARD);
    EXPECT_EQ(rounding_of_a_task(pool), FE_TONEAREST);
    EXPECT_EQ(fegetround(), FE_UPWARD);
    return fesetround(FE_TONEAREST);
}

TEST(a_task_that_its_waiter_or_its_caller_runs_rounds_as_any_other)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    run_in(pool, help_while_rounding_up, pool);
    pool_finish(pool);

    busy_pool busy = {0};
    busy_saturate(&busy, 1, BOBBIN_POLICY_CALLER_RUNS);
    EXPECT_EQ(help_while_rounding_up(busy.pool), 0);
    busy_finish(&busy);
}
