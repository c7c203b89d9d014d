/* Where a pipeline can be called from, and what its stages can call. */
#include "audit.h"

static audit some_items(bobbin_pool *pool)
{
    return (audit){.shape = "spsp", .items = 300, .pool = pool};
}

static void run_some_items(bobbin_pool *pool)
{
    audit run = some_items(pool);
    audit_run_whole(&run);
}

TEST(a_pipeline_needs_no_pool)
{
    run_some_items(NULL);
}

TEST_EACH(a_task_runs_a_pipeline_on_its_own_pool, 3)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed((unsigned)variant + 1));
    audit runs[6];
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        runs[i] = some_items(pool);
        EXPECT_OK(bobbin_execute(pool, audit_run_whole, &runs[i]));
    }
    pool_finish(pool);
}

TEST(a_pipeline_runs_on_a_paused_pool)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    bobbin_pause(pool);
    run_some_items(pool);
    pool_finish(pool);
}

TEST(a_pipeline_runs_on_a_saturated_pool)
{
    gate hold = {0};
    bobbin_pool *pool = pool_of(config_of(2, 2, 0, BOBBIN_POLICY_ABORT));
    EXPECT_OK(bobbin_execute(pool, task_pass_gate, &hold));
    EXPECT_OK(bobbin_execute(pool, task_pass_gate, &hold));
    run_some_items(pool);
    EXPECT_STAT(pool, rejected, 0);
    gate_open(&hold);
    pool_finish(pool);
}

static int shut_down_midway(audit *self, unsigned stage, unsigned item)
{
    const bool *at_once = self->context;
    if (stage == 1 && item == self->items / 2 && *at_once)
        bobbin_shutdown_now(self->pool, NULL, NULL);
    else if (stage == 1 && item == self->items / 2)
        bobbin_shutdown(self->pool);
    spin_for(BOBBIN_US(2));
    return 0;
}

TEST_EACH(a_pipeline_runs_during_and_after_a_shutdown, 4)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    audit run = some_items(pool);
    run.visit = shut_down_midway;
    run.context = &(bool){variant % 2 == 0};
    if (variant < 2)
        audit_run_whole(&run);
    else
        EXPECT_OK(bobbin_invoke(pool, audit_run_whole, &run, NULL));
    run_some_items(pool);
    EXPECT_OK(bobbin_wait_terminated(pool, BOBBIN_FOREVER));
    run_some_items(pool);
    bobbin_destroy(pool);
}

static int count_range(void *count, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    atomic_fetch_add((atomic_size_t *)count, end - begin);
    return 0;
}

static int use_the_pool(audit *self, unsigned stage, unsigned item)
{
    atomic_size_t count = 0;
    bobbin_subtask subtask;
    bobbin_fork(&subtask, task_nothing, NULL);
    EXPECT_EQ(bobbin_for(self->pool, 0, 100, 1, count_range, &count), 0);
    EXPECT_EQ(count, 100);
    EXPECT_OK(bobbin_invoke(self->pool, task_nothing, NULL, NULL));
    if ((stage + item) % 16 == 0)
        run_some_items(self->pool);
    return bobbin_join(&subtask);
}

TEST_EACH(stages_fork_loop_wait_and_run_pipelines, 6)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed((unsigned)variant / 2 + 1));
    audit run = {.shape = "sps", .items = 60, .visit = use_the_pool, .pool = pool};
    if (variant % 2 == 0)
        audit_run_whole(&run);
    else
        EXPECT_OK(bobbin_invoke(pool, audit_run_whole, &run, NULL));
    pool_finish(pool);
}

static int sleep_until_stopped(audit *self, unsigned stage, unsigned item)
{
    (void)item;
    if (stage == 0)
        return 0;
    latch_raise(self->context);
    return task_sleep_until_cancelled(NULL);
}

TEST(every_stage_sees_its_task_cancelled)
{
    latch sleepers = {0};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    audit run = some_items(pool);
    run.visit = sleep_until_stopped;
    run.context = &sleepers;
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = audit_run, .arg = &run}, &future));
    latch_await(&sleepers, 3);
    EXPECT_STATUS(bobbin_future_cancel(future), BOBBIN_BUSY);
    EXPECT_STATUS(bobbin_future_wait(future, BOBBIN_FOREVER, NULL), BOBBIN_FAILED);
    EXPECT_EQ(run.result, STOPPED_RESULT);
    bobbin_future_release(future);
    pool_finish(pool);
}
