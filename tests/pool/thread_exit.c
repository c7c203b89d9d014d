/* A task that calls pthread_exit. */
#include "support/support.h"

TEST(the_task_ends_and_its_worker_is_replaced)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    probe task = {.body = task_exit_thread};
    EXPECT_OK(probe_submit_with_future(pool, &task));
    EXPECT_STATUS(probe_finish(&task), BOBBIN_THREAD_EXITED);
    EXPECT_EQ(task.result, 0);
    EXPECT_STAT(pool, completed, 1);
    EXPECT_STAT(pool, failed, 1);
    AWAIT(!thread_exists(task.thread));
    EXPECT_STAT(pool, threads, 1);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    pool_finish(pool);
    EXPECT_EQ(latch_count(&task.releases), 1);
}

TEST_EACH(the_queue_behind_it_is_served_even_after_shutdown, 2)
{
    busy_pool busy = {.running.body = task_exit_thread, .queued = {{.body = task_exit_thread}}};
    busy_start(&busy, bobbin_config_single(), 2);
    if (variant == 1)
        bobbin_shutdown(busy.pool);
    gate_open(&busy.hold);
    EXPECT_OK(bobbin_wait_idle(busy.pool, BOBBIN_FOREVER));
    EXPECT_ENDED(&busy.queued[0], BOBBIN_THREAD_EXITED);
    EXPECT_ENDED(&busy.queued[1], BOBBIN_OK);
    busy_finish(&busy);
}

TEST(its_place_is_free_once_its_future_is_ready)
{
    bobbin_pool *pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_ABORT));
    for (int i = 0; i < 100; i++)
        EXPECT_STATUS(bobbin_invoke(pool, task_exit_thread, NULL, NULL), BOBBIN_THREAD_EXITED);
    pool_finish(pool);
}

static void count_thread(void *counter, unsigned worker)
{
    (void)worker;
    latch_raise(counter);
}

TEST(plain_tasks_may_exit_and_thread_exit_is_still_called)
{
    latch exits = {0};
    bobbin_config config = config_of(2, 2, 1, BOBBIN_POLICY_BLOCK);
    config.hooks = (bobbin_hooks){.context = &exits, .thread_exit = count_thread};
    bobbin_pool *pool = pool_of(config);
    for (int i = 0; i < 50; i++)
        EXPECT_OK(bobbin_execute(pool, task_exit_thread, NULL));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    EXPECT_STAT(pool, failed, 50);
    pool_finish(pool);
    EXPECT(latch_count(&exits) >= 50);
}

static int help(void *context)
{
    probe *helped = context;
    EXPECT_OK(probe_submit_with_future(bobbin_current_pool(), helped));
    return task_await_future(helped->future);
}

TEST(an_exit_in_a_helped_task_ends_its_helpers_too)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    probe inner = {.body = task_exit_thread};
    probe middle = {.body = help, .context = &inner};
    probe outer = {.body = help, .context = &middle};
    EXPECT_OK(probe_submit_with_future(pool, &outer));
    EXPECT_STATUS(probe_finish(&outer), BOBBIN_THREAD_EXITED);
    EXPECT_STATUS(probe_finish(&middle), BOBBIN_THREAD_EXITED);
    EXPECT_STATUS(probe_finish(&inner), BOBBIN_THREAD_EXITED);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    pool_finish(pool);
}

static int invoke_exit(void *pool)
{
    bobbin_invoke(pool, task_exit_thread, NULL, NULL);
    FAIL("the thread outlived pthread_exit");
}

/* The future inside bobbin_invoke must not leak, which the sanitizers check. */
TEST(an_exit_unwinds_a_helping_invoke)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_STATUS(bobbin_invoke(pool, invoke_exit, pool, NULL), BOBBIN_THREAD_EXITED);
    EXPECT_STAT(pool, failed, 2);
    pool_finish(pool);
}

static int submit_first_queued(void *context)
{
    busy_pool *busy = context;
    probe_submit(busy->pool, &busy->queued[0]);
    FAIL("the thread outlived pthread_exit");
}

TEST(an_exit_in_a_task_run_by_its_caller_ends_the_task_and_the_caller)
{
    busy_pool busy = {.queued = {{.body = task_exit_thread}}};
    busy_saturate(&busy, 0, BOBBIN_POLICY_CALLER_RUNS);
    outsider caller;
    outsider_start(&caller, submit_first_queued, &busy);
    outsider_join(&caller);
    EXPECT_ENDED(&busy.queued[0], BOBBIN_THREAD_EXITED);
    EXPECT_EQ(latch_count(&busy.queued[0].releases), 1);
    outsider_start(&caller, invoke_exit, busy.pool);
    outsider_join(&caller);
    EXPECT_STAT(busy.pool, caller_ran, 2);
    EXPECT_STAT(busy.pool, threads, 1);
    busy_finish(&busy);
}

static void submit_an_exit(void *pool)
{
    bobbin_execute(pool, task_exit_thread, NULL);
}

/* The second variant's thread is exiting already when its `done` is called. */
TEST_EACH(an_exit_under_a_done_still_ends_that_task, 2)
{
    bobbin_pool *pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_CALLER_RUNS));
    probe task = {
        .body = variant ? task_exit_thread : NULL, .on_done = submit_an_exit, .context = pool};
    bobbin_task bare = probe_task(&task);
    bare.release = NULL;
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &bare, &future));
    EXPECT_STATUS(bobbin_future_wait(future, BOBBIN_FOREVER, NULL),
                  variant ? BOBBIN_THREAD_EXITED : BOBBIN_OK);
    EXPECT_EQ(latch_count(&task.dones), variant);
    EXPECT_STAT(pool, caller_ran, 1);
    bobbin_future_release(future);
    pool_finish(pool);
}

static int cancel_and_be_exited(void *future)
{
    bobbin_future_cancel(future);
    FAIL("the cancel returned");
}

static int listen_with_an_exit(void *subject)
{
    busy_pool *busy = subject;
    bobbin_on_cancel(submit_an_exit, busy->pool);
    latch_raise(&busy->queued[0].runs);
    gate_pass(&busy->hold);
    return 0;
}

TEST(an_exit_under_an_on_cancel_call_leaves_the_pool_whole)
{
    busy_pool busy = {.pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_CALLER_RUNS))};
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(busy.pool, &(bobbin_task){.run = listen_with_an_exit, .arg = &busy},
                            &future));
    latch_await(&busy.queued[0].runs, 1);
    outsider canceller;
    outsider_start(&canceller, cancel_and_be_exited, future);
    outsider_join(&canceller);
    busy_finish(&busy);
    EXPECT_OK(bobbin_future_wait(future, 0, NULL));
    bobbin_future_release(future);
}
