/* How long tasks wait behind tasks that sleep, and how long a pipeline takes. */
#include "clock.h"
#include "support/support.h"

enum {
    SLEEPERS = 8,
    SHORT_TASKS = 3,
    ITEMS = 50
};

static int spend_100_ms(void *unused)
{
    (void)unused;
    clock_spend(BOBBIN_MS(100));
    return 0;
}

static int spend_1_ms(void *ended_at)
{
    clock_spend(BOBBIN_MS(1));
    if (clock_now() > *(_Atomic int64_t *)ended_at)
        *(_Atomic int64_t *)ended_at = clock_now();
    return 0;
}

TEST_EACH(short_tasks_wait_for_sleepers_only_if_those_are_not_marked, 2)
{
    _Atomic int64_t ended_at = 0;
    bobbin_task sleeper = {.run = spend_100_ms, .blocks = variant == 0};
    bobbin_pool *pool = pool_of(config_of(2, 2, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK));
    for (int i = 0; i < SLEEPERS; i++)
        EXPECT_OK(bobbin_submit(pool, &sleeper, NULL));
    for (int i = 0; i < SHORT_TASKS; i++)
        EXPECT_OK(bobbin_execute(pool, spend_1_ms, &ended_at));
    clock_run_to(BOBBIN_SEC(1));
    EXPECT_EQ(ended_at, sleeper.blocks ? BOBBIN_MS(2) : BOBBIN_MS(402));
    pool_finish(pool);
}

typedef struct {
    int items;
    _Atomic int64_t ended_at;
} copy;

static int read_for_1_ms(void *arg, void *item)
{
    copy *job = arg;
    (void)item;
    return job->items++ < ITEMS ? spend_1_ms(&job->ended_at) : BOBBIN_PIPELINE_END;
}

static int write_for_1_ms(void *arg, void *item)
{
    (void)item;
    return spend_1_ms(&((copy *)arg)->ended_at);
}

static int copy_items(void *job)
{
    const bobbin_stage stages[] = {{.run = read_for_1_ms}, {.run = write_for_1_ms}};
    bobbin_pipeline pipeline = {.stages = stages, .stage_count = COUNT_OF(stages), .arg = job};
    EXPECT_OK(bobbin_pipeline_run(bobbin_current_pool(), &pipeline, NULL));
    return 0;
}

TEST_EACH(a_pipeline_that_reads_and_writes_takes_half_of_serials_time, 3)
{
    copy job = {0};
    bobbin_pool *pool = pool_of(bobbin_config_fixed((unsigned)variant + 1));
    EXPECT_OK(bobbin_execute(pool, copy_items, &job));
    clock_run_to(BOBBIN_SEC(1));
    EXPECT_EQ(job.ended_at, variant == 0 ? BOBBIN_MS(2 * ITEMS) : BOBBIN_MS(ITEMS + 1));
    pool_finish(pool);
}
