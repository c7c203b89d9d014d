/* Cancelling a task that waits, and shutting its pool down. */
#include "after.h"

TEST(a_cancel_ends_it_at_once_and_skips_what_follows)
{
    bobbin_pool *pool = pool_of_kind(0);
    pledge source = pledge_make();
    probe task = {0};
    probe follower = {0};
    probe sibling = {0};
    SUBMIT(pool, &follower, AFTER(SUBMIT(pool, &task, AFTER(source.future))));
    SUBMIT(pool, &sibling, AFTER(source.future));
    EXPECT_OK(bobbin_future_cancel(task.future));
    EXPECT_ENDED(&task, BOBBIN_CANCELLED);
    EXPECT_ENDED(&follower, BOBBIN_SKIPPED);
    EXPECT_STAT(pool, dropped, 2);
    bobbin_future_release(task.future);
    bobbin_future_release(follower.future);
    EXPECT_EQ(latch_count(&task.releases) + latch_count(&follower.releases), 2);
    pledge_end(source, 0);
    EXPECT_OK(probe_finish(&sibling));
    pool_finish(pool);
}

static void count_shown(void *count, const bobbin_task *task)
{
    (void)task;
    ++*(int *)count;
}

TEST_EACH(shutdown_now_shows_and_ends_every_waiting_task, POOL_KINDS)
{
    bobbin_pool *pool = pool_of_kind(variant);
    pledge source = pledge_make();
    gate hold = {0};
    probe running = {.hold = &hold};
    probe tasks[3] = {0};
    int shown = 0;
    SUBMIT(pool, &tasks[0], AFTER(SUBMIT(pool, &running, .priority = 0)));
    SUBMIT(pool, &tasks[1], AFTER(source.future), .delay = BOBBIN_SEC(100));
    SUBMIT(pool, &tasks[2], AFTER(tasks[0].future, tasks[1].future),
           .after_mode = BOBBIN_AFTER_ALL);
    latch_await(&running.runs, 1);
    EXPECT_EQ(bobbin_shutdown_now(pool, count_shown, &shown), 3);
    EXPECT_EQ(shown, 3);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        EXPECT_ENDED(&tasks[i], BOBBIN_SHUTDOWN);
        bobbin_future_release(tasks[i].future);
    }
    gate_open(&hold);
    EXPECT_OK(probe_finish(&running));
    pool_finish(pool);
    pledge_end(source, 0);
}

TEST_EACH(a_graceful_shutdown_waits_for_it, 3 * POOL_KINDS)
{
    bobbin_pool *pool = pool_of_kind(variant / 3);
    pledge source = pledge_make();
    probe task = {0};
    probe late = {0};
    SUBMIT(pool, &task, AFTER(source.future), .delay = variant % 3 == 2 ? BOBBIN_MS(1) : 0);
    bobbin_shutdown(pool);
    bobbin_task refused = probe_task(&late);
    refused.after = &source.future;
    refused.after_count = 1;
    EXPECT_STATUS(bobbin_submit(pool, &refused, NULL), BOBBIN_SHUTDOWN);
    EXPECT_STATUS(bobbin_wait_terminated(pool, BOBBIN_MS(5)), BOBBIN_TIMEOUT);
    pledge_end(source, variant % 3 == 1);
    EXPECT_OK(bobbin_wait_terminated(pool, BOBBIN_FOREVER));
    EXPECT_STATUS(probe_finish(&task), variant % 3 == 1 ? BOBBIN_SKIPPED : BOBBIN_OK);
    EXPECT_UNTOUCHED(&late);
    pool_finish(pool);
}

TEST(a_shutdown_does_not_wait_for_what_it_would_drop)
{
    bobbin_config config = bobbin_config_single();
    config.drop_delayed_on_shutdown = true;
    bobbin_pool *pool = pool_of(config);
    pledge source = pledge_make();
    probe periodic = {0};
    probe delayed = {0};
    SUBMIT(pool, &periodic, AFTER(source.future), .period = BOBBIN_MS(1));
    SUBMIT(pool, &delayed, AFTER(source.future), .delay = BOBBIN_MS(1));
    pool_finish(pool);
    EXPECT_STATUS(probe_finish(&periodic), BOBBIN_SHUTDOWN);
    EXPECT_STATUS(probe_finish(&delayed), BOBBIN_SHUTDOWN);
    pledge_end(source, 0);
}

TEST_EACH(a_detached_pool_lasts_until_its_last_task_has_ended, 2)
{
    gate terminated = {0};
    bobbin_config config = bobbin_config_single();
    config.hooks = (bobbin_hooks){.terminated = callback_open_gate, .context = &terminated};
    bobbin_pool *pool = pool_of(config);
    pledge source = pledge_make();
    probe task = {0};
    SUBMIT(pool, &task, AFTER(source.future));
    bobbin_detach(pool);
    EXPECT(!gate_is_open(&terminated));
    pledge_end(source, variant);
    EXPECT_STATUS(probe_finish(&task), variant ? BOBBIN_SKIPPED : BOBBIN_OK);
    gate_pass(&terminated);
}

TEST(a_source_may_be_of_a_pool_that_is_gone)
{
    bobbin_pool *gone = pool_of_kind(0);
    bobbin_pool *pool = pool_of_kind(0);
    probe source = {0};
    probe task = {0};
    SUBMIT(gone, &source, .priority = 0);
    pool_finish(gone);
    SUBMIT(pool, &task, AFTER(source.future));
    EXPECT_OK(probe_finish(&source));
    EXPECT_OK(probe_finish(&task));
    pool_finish(pool);
}

TEST(a_source_that_exits_its_thread_skips_its_dependents)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    gate hold = {0};
    probe source = {.hold = &hold, .body = task_exit_thread};
    probe skipped = {0};
    probe cleanup = {0};
    SUBMIT(pool, &source, .priority = 0);
    SUBMIT(pool, &cleanup, AFTER(source.future), .after_mode = BOBBIN_AFTER_ALL);
    SUBMIT(pool, &skipped, AFTER(source.future));
    gate_open(&hold);
    EXPECT_STATUS(probe_finish(&skipped), BOBBIN_SKIPPED);
    EXPECT_OK(probe_finish(&cleanup));
    EXPECT_STATUS(probe_finish(&source), BOBBIN_THREAD_EXITED);
    pool_finish(pool);
}

TEST(the_worker_that_would_have_run_it_next_may_exit_instead)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    gate hold = {0};
    probe source = {.hold = &hold, .body = task_exit_thread};
    probe cleanup = {0};
    SUBMIT(pool, &cleanup, AFTER(SUBMIT(pool, &source, .priority = 0)),
           .after_mode = BOBBIN_AFTER_ALL);
    gate_open(&hold);
    EXPECT_OK(probe_finish(&cleanup));
    EXPECT_STATUS(probe_finish(&source), BOBBIN_THREAD_EXITED);
    pool_finish(pool);
}
