/* Bad arguments get a status, change nothing, and leave the pool usable. */
#include "support/support.h"

#include <string.h>

static void expect_bad_field(bobbin_config config, const char *field)
{
    const char *error = bobbin_config_error(&config);
    if (!error || !strstr(error, field))
        FAIL("the error for a bad %s is: %s", field, error ? error : "none");
    bobbin_pool *pool = (bobbin_pool *)&config;
    EXPECT_STATUS(bobbin_create(&pool, &config), BOBBIN_INVALID);
    EXPECT(pool == NULL);
}

TEST(a_bad_config_is_refused_with_the_name_of_the_field)
{
    static const int negative_cpu[] = {-1};
    expect_bad_field((bobbin_config){0}, "max_threads");
    expect_bad_field(bobbin_config_fixed(0), "max_threads");
    expect_bad_field((bobbin_config){.core_threads = 2, .max_threads = 1}, "core_threads");
    expect_bad_field((bobbin_config){.max_threads = 1, .keep_alive = -1}, "keep_alive");
    expect_bad_field((bobbin_config){.max_threads = 1, .core_timeout = true}, "core_timeout");
    expect_bad_field((bobbin_config){.max_threads = 1, .order = (bobbin_order)4}, "order");
    expect_bad_field((bobbin_config){.max_threads = 1, .policy = (bobbin_policy)-1}, "policy");
    expect_bad_field((bobbin_config){.max_threads = 1, .growth = (bobbin_growth)2}, "growth");
    expect_bad_field((bobbin_config){.max_threads = 1, .ncpus = 1}, "cpus");
    expect_bad_field((bobbin_config){.max_threads = 1, .cpus = negative_cpu}, "cpus");
    expect_bad_field((bobbin_config){.max_threads = 1, .cpus = negative_cpu, .ncpus = 1}, "cpus");
    EXPECT(bobbin_config_error(NULL) != NULL);
    EXPECT_STATUS(bobbin_create(NULL, NULL), BOBBIN_INVALID);
}

static void expect_refused(bobbin_pool *pool, const bobbin_task *task, bobbin_status expected)
{
    bobbin_future *future = (bobbin_future *)&pool;
    EXPECT_STATUS(bobbin_submit(pool, task, &future), expected);
    EXPECT(future == NULL);
    future = (bobbin_future *)&pool;
    EXPECT_STATUS(bobbin_submit_within(pool, task, 0, &future), expected);
    EXPECT(future == NULL);
    EXPECT_STATUS(bobbin_submit(pool, task, NULL), expected);
}

TEST(a_bad_task_is_refused_and_nothing_is_kept)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    probe subject = {0};
    bobbin_task tasks[5];
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        tasks[i] = probe_task(&subject);
    tasks[0].run = NULL;
    tasks[1].arg = NULL;
    tasks[1].arg_size = 1;
    tasks[2].priority = 1;
    tasks[3].period = -1;
    tasks[4].period = tasks[4].timeout = 1;
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        expect_refused(pool, &tasks[i], BOBBIN_INVALID);
    expect_refused(pool, NULL, BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_execute(pool, NULL, NULL), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_invoke(pool, NULL, NULL, NULL), BOBBIN_INVALID);
    EXPECT_STAT(pool, accepted, 0);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    pool_finish(pool);
    EXPECT_UNTOUCHED(&subject);
}

TEST(an_argument_size_that_would_overflow_is_refused)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_task task = {.run = task_nothing, .arg = &task, .arg_size = SIZE_MAX - 8};
    expect_refused(pool, &task, BOBBIN_NO_RESOURCES);
    pool_finish(pool);
}

TEST(a_null_pool_is_invalid)
{
    bobbin_config config = bobbin_config_single();
    expect_refused(NULL, &(bobbin_task){.run = task_nothing}, BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_execute(NULL, task_nothing, NULL), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_invoke(NULL, task_nothing, NULL, NULL), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_configure(NULL, &config), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_prestart(NULL, 1), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_wait_idle(NULL, 0), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_wait_terminated(NULL, 0), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_drain(NULL, 0), BOBBIN_INVALID);
    EXPECT_EQ(bobbin_shutdown_now(NULL, NULL, NULL), 0);
    EXPECT_EQ(bobbin_remove_if(NULL, match_arg, NULL), 0);
    EXPECT_EQ(bobbin_get_config(NULL).max_threads, 0);
    EXPECT_STAT(NULL, accepted, 0);
    bobbin_each_queued(NULL, NULL, NULL);
    bobbin_pause(NULL);
    bobbin_resume(NULL);
    bobbin_shutdown(NULL);
    bobbin_detach(NULL);
    bobbin_destroy(NULL);
}

TEST(a_null_future_is_invalid)
{
    EXPECT_STATUS(bobbin_future_wait(NULL, BOBBIN_FOREVER, NULL), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_future_cancel(NULL), BOBBIN_INVALID);
    EXPECT(bobbin_future_arg(NULL) == NULL);
    bobbin_future_release(NULL);
}

TEST(a_null_config_or_callback_changes_nothing)
{
    busy_pool busy = {0};
    busy_start(&busy, bobbin_config_single(), 1);
    EXPECT_STATUS(bobbin_configure(busy.pool, NULL), BOBBIN_INVALID);
    bobbin_each_queued(busy.pool, NULL, NULL);
    EXPECT_EQ(bobbin_remove_if(busy.pool, NULL, NULL), 0);
    busy_finish(&busy);
    EXPECT_ENDED(&busy.queued[0], BOBBIN_OK);
}

static bobbin_policy pick_nonsense(void *context, const bobbin_task *task)
{
    (void)context;
    (void)task;
    return (bobbin_policy)99;
}

TEST(a_handler_that_picks_no_policy_refuses_the_task)
{
    bobbin_config config = config_of(1, 1, 0, BOBBIN_POLICY_BLOCK);
    config.hooks.saturated = pick_nonsense;
    busy_pool busy = {0};
    busy_start(&busy, config, 0);
    bobbin_status status = probe_submit(busy.pool, &busy.queued[0]);
    EXPECT(status == BOBBIN_INVALID || status == BOBBIN_REJECTED);
    busy_finish(&busy);
    EXPECT_UNTOUCHED(&busy.queued[0]);
}
