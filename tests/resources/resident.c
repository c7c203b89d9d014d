/* The process's resident memory follows the live tasks. Unlike a count of allocations, this also
 * sees what an allocator keeps. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MEGABYTE = 1 << 20,
    BURST_BYTES = 48 * MEGABYTE,
    /* What a pool may keep at hand while a worker is awake, and once none is. */
    SLACK_WHILE_BUSY = 8 * MEGABYTE,
    SLACK_WHEN_IDLE = 2 * MEGABYTE
};

static size_t resident(void)
{
    char text[128];
    FILE *file = fopen("/proc/self/statm", "re");
    EXPECT(file && fgets(text, sizeof text, file));
    EXPECT_EQ(fclose(file), 0);
    char *second = NULL;
    (void)strtoul(text, &second, 10);
    return strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static bobbin_pool *pool;
static size_t baseline;

static void start(bobbin_config config, int order)
{
    SKIP_IF(UNDER_TOOL, "a tool has memory of its own");
    config.order = (bobbin_order)order;
    config.drop_delayed_on_shutdown = true;
    pool = pool_of(config);
    baseline = resident();
}

/* Submits until they take BURST_BYTES. */
static void submit_burst(bobbin_task task)
{
    bobbin_pause(pool);
    while (resident() < baseline + BURST_BYTES) {
        for (size_t i = 0; i < MEGABYTE / (64 + task.arg_size); i++)
            EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
}

static void run_dry(void)
{
    bobbin_resume(pool);
    AWAIT_STAT(pool, queued, 0);
}

static void finish_within(size_t slack)
{
    AWAIT(resident() < baseline + slack);
    pool_finish(pool);
}

TEST_EACH(a_burst_goes_back_to_the_system, 2 * ORDERS)
{
    start(bobbin_config_fixed(2), variant % ORDERS);
    submit_burst((bobbin_task){task_nothing, .name = variant < ORDERS ? NULL : "with a header"});
    run_dry();
    finish_within(SLACK_WHEN_IDLE);
}

static const size_t copy_sizes[] = {100, 3000, 5000, 40000, 300000};

/* The last of them outlives the rest, as the newest of a program's allocations often does. */
TEST_EACH(so_do_copies_of_any_size, COUNT_OF(copy_sizes))
{
    static char argument[300000];
    start(bobbin_config_fixed(2), BOBBIN_FIFO);
    bobbin_task task = {.run = task_nothing, .arg = argument, .arg_size = copy_sizes[variant]};
    submit_burst(task);
    task.delay = BOBBIN_SEC(3600);
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    run_dry();
    finish_within(SLACK_WHEN_IDLE);
}

TEST(so_it_does_when_the_workers_retire_before_they_sleep)
{
    bobbin_config config = config_of(0, 2, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK);
    config.keep_alive = BOBBIN_MS(1);
    start(config, BOBBIN_FIFO);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    submit_burst((bobbin_task){.run = task_nothing});
    run_dry();
    finish_within(SLACK_WHEN_IDLE);
}

TEST_EACH(so_it_does_in_a_pool_that_is_never_idle, ORDERS)
{
    gate over = {0};
    start(bobbin_config_fixed(2), variant);
    EXPECT_OK(bobbin_execute(pool, task_pass_gate, &over));
    submit_burst((bobbin_task){task_nothing, .name = "with a header"});
    bobbin_resume(pool);
    AWAIT(bobbin_get_stats(pool).queued == 0);
    EXPECT_OK(bobbin_execute(pool, task_resubmit_until_open, &over));
    AWAIT(resident() < baseline + SLACK_WHILE_BUSY);
    gate_open(&over);
    pool_finish(pool);
}

TEST_EACH(so_do_timers_that_fire_or_are_cancelled, 2)
{
    start(bobbin_config_fixed(2), BOBBIN_FIFO);
    bobbin_task task = {.run = task_nothing, .delay = variant ? BOBBIN_SEC(3600) : 1};
    EXPECT_OK(bobbin_group_create(&task.group, pool, NULL));
    submit_burst(task);
    if (variant)
        bobbin_group_cancel(task.group);
    bobbin_resume(pool);
    bobbin_group_destroy(task.group);
    finish_within(SLACK_WHEN_IDLE);
}

/* Short tasks of the same size as the timers share their pages. */
TEST(timers_among_short_tasks_keep_little_more_than_their_own_memory)
{
    enum {
        TIMERS = 20000,
        BETWEEN = 20,
        BYTES_EACH = 256
    };
    start(bobbin_config_single(), BOBBIN_FIFO);
    bobbin_task timer = {.run = task_nothing, .delay = BOBBIN_SEC(3600)};
    bobbin_task other = {.run = task_nothing, .name = "short"};
    for (int i = 0; i < TIMERS; i++) {
        EXPECT_OK(bobbin_submit(pool, &timer, NULL));
        for (int j = 0; j < BETWEEN; j++) {
            bobbin_future *future = NULL;
            EXPECT_OK(bobbin_submit(pool, &other, &future));
            if (bobbin_future_cancel(future) != BOBBIN_OK)
                EXPECT_OK(bobbin_future_wait(future, BOBBIN_FOREVER, NULL));
            bobbin_future_release(future);
        }
    }
    finish_within(SLACK_WHEN_IDLE + (size_t)TIMERS * BYTES_EACH);
}

TEST_EACH(a_group_that_never_empties_keeps_nothing_of_members_that_have_run, 2)
{
    gate hold = {0};
    start(config_of(2, 2, 1000, BOBBIN_POLICY_BLOCK), variant ? BOBBIN_ANY_ORDER : BOBBIN_FIFO);
    bobbin_task task = {.run = task_pass_gate, .arg = &hold};
    EXPECT_OK(bobbin_group_create(&task.group, pool, NULL));
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    task.run = task_nothing;
    for (size_t i = 0; i < BURST_BYTES / 32; i++)
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    EXPECT(resident() < baseline + SLACK_WHEN_IDLE);
    gate_open(&hold);
    bobbin_group_destroy(task.group);
    pool_finish(pool);
}

/* A long-lived member keeps the group from emptying, and nothing joins after the burst. */
TEST(nor_does_it_keep_a_burst)
{
    start(bobbin_config_fixed(2), BOBBIN_FIFO);
    bobbin_task task = {.run = task_nothing, .delay = BOBBIN_SEC(3600)};
    EXPECT_OK(bobbin_group_create(&task.group, pool, NULL));
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    task.delay = 0;
    submit_burst(task);
    run_dry();
    finish_within(SLACK_WHEN_IDLE);
    bobbin_group_destroy(task.group);
}
