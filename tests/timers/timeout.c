/* Tasks that must be over by a certain time. */
#include "job.h"

TEST_EACH(a_waiting_task_expires_while_every_worker_is_busy, 4)
{
    int64_t delay = variant % 2 ? 30 : 0;
    bobbin_pool *pool = fixed_pool(1);
    bobbin_group *group = variant / 2 ? serial_group(pool) : NULL;
    job busy = {.takes = 100}, late = {0}, next = {0};
    SUBMIT(pool, &busy, .group = group);
    SUBMIT(pool, &late, .delay = delay, .timeout = 10, .group = group);
    clock_run_to(delay + 9);
    EXPECT_STAT(pool, held, group != NULL);
    EXPECT_STAT(pool, queued, group == NULL);
    EXPECT_STAT(pool, scheduled, 0);
    clock_run_to(delay + 10);
    EXPECT_DROPPED(&late, BOBBIN_EXPIRED, delay + 10);
    EXPECT_STAT(pool, held, 0);
    EXPECT_STAT(pool, queued, 0);
    EXPECT_STAT(pool, dropped, 1);
    SUBMIT(pool, &next, .group = group);
    clock_run_to(100);
    EXPECT_RAN_AT(&busy, 0);
    EXPECT_RAN_AT(&next, 100);
    bobbin_group_destroy(group);
    finish(pool);
}

TEST(a_running_task_is_stopped_counting_from_when_it_was_due)
{
    bobbin_pool *pool = fixed_pool(1);
    job busy = {.takes = 20}, slow = {.takes = YEAR, .heeds = true};
    SUBMIT(pool, &busy, .delay = 0);
    SUBMIT(pool, &slow, .delay = 5, .timeout = 30);
    clock_run_to(100);
    EXPECT_RAN_AT(&busy, 0);
    EXPECT_STARTS(&slow, 20);
    EXPECT_END(&slow, BOBBIN_FAILED, 35);
    EXPECT_EQ(slow.seen.result, STOPPED_RESULT);
    finish(pool);
}

TEST_EACH(a_task_that_has_started_keeps_its_own_result, 2)
{
    bobbin_pool *pool = fixed_pool(1);
    job deaf = {.takes = variant ? 11 : 9}, next = {.takes = 50};
    SUBMIT(pool, &deaf, .timeout = 10);
    SUBMIT(pool, &next, .delay = 0);
    clock_run_to(100);
    EXPECT_RAN_AT(&deaf, 0);
    EXPECT_RAN_AT(&next, deaf.takes);
    EXPECT_EQ(deaf.was_asked_to_stop, variant);
    EXPECT(!next.was_asked_to_stop);
    finish(pool);
}

static void note_time(void *time)
{
    *(int64_t *)time = clock_now();
}

static int block_with_waker(void *time)
{
    bobbin_on_cancel(note_time, time);
    clock_spend(50);
    return 0;
}

TEST(a_timeout_makes_the_on_cancel_call)
{
    bobbin_pool *pool = fixed_pool(1);
    int64_t woken_at = 0;
    job blocked = {.then = block_with_waker, .context = &woken_at};
    SUBMIT(pool, &blocked, .timeout = 10);
    clock_run_to(50);
    EXPECT_EQ(woken_at, 10);
    EXPECT_END(&blocked, BOBBIN_OK, 50);
    finish(pool);
}

TEST_EACH(a_negative_timeout_has_passed, 2)
{
    bobbin_pool *pool = fixed_pool(1);
    job stale = {0};
    EXPECT_OK(bobbin_prestart(pool, 1));
    SUBMIT(pool, &stale, .timeout = variant ? INT64_MIN : -1);
    EXPECT_DROPPED(&stale, BOBBIN_EXPIRED, 0);
    finish(pool);
}

TEST(a_task_whose_whole_time_was_missed_does_not_start)
{
    bobbin_pool *pool = fixed_pool(1);
    job stale = {0};
    EXPECT_OK(bobbin_prestart(pool, 1));
    SUBMIT(pool, &stale, .delay = 10, .timeout = 10);
    clock_jump_to(100);
    EXPECT_DROPPED(&stale, BOBBIN_EXPIRED, 100);
    finish(pool);
}

TEST(timeouts_run_on_during_a_pause)
{
    bobbin_pool *pool = fixed_pool(1);
    job late = {0};
    bobbin_pause(pool);
    SUBMIT(pool, &late, .timeout = 10);
    clock_run_to(50);
    EXPECT_DROPPED(&late, BOBBIN_EXPIRED, 10);
    EXPECT_OK(bobbin_wait_idle(pool, 0));
    finish(pool);
}

typedef struct {
    bobbin_pool *pool;
    int64_t timeout;
    job task;
    outsider thread;
} caller;

static int submit_as_caller(void *arg)
{
    caller *self = arg;
    return (int)job_try(self->pool, &self->task, (bobbin_task){.timeout = self->timeout});
}

TEST(a_task_run_by_its_caller_is_stopped_too)
{
    bobbin_pool *pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_CALLER_RUNS));
    job busy = {.takes = 100};
    caller other = {.pool = pool, .timeout = 10, .task = {.takes = YEAR, .heeds = true}};
    SUBMIT(pool, &busy, .delay = 0);
    outsider_start(&other.thread, submit_as_caller, &other);
    clock_run_to(100);
    EXPECT_END(&other.task, BOBBIN_FAILED, 10);
    EXPECT_EQ(outsider_join(&other.thread), BOBBIN_OK);
    EXPECT_STAT(pool, caller_ran, 1);
    EXPECT_RAN_AT(&busy, 0);
    finish(pool);
}

TEST(an_expiry_makes_room_for_a_blocked_submitter)
{
    bobbin_pool *pool = pool_of(config_of(1, 1, 1, BOBBIN_POLICY_BLOCK));
    job busy = {.takes = 100}, late = {0};
    caller other = {.pool = pool};
    SUBMIT(pool, &busy, .delay = 0);
    SUBMIT(pool, &late, .timeout = 10);
    outsider_start(&other.thread, submit_as_caller, &other);
    clock_run_to(9);
    EXPECT(!other.thread.returned);
    clock_run_to(10);
    EXPECT_EQ(outsider_join(&other.thread), BOBBIN_OK);
    clock_run_to(100);
    EXPECT_RAN_AT(&busy, 0);
    EXPECT_DROPPED(&late, BOBBIN_EXPIRED, 10);
    EXPECT_RAN_AT(&other.task, 100);
    finish(pool);
}

TEST_EACH(a_refused_or_discarded_task_leaves_no_timeout_behind, 2)
{
    bobbin_policy policy = variant ? BOBBIN_POLICY_DISCARD : BOBBIN_POLICY_ABORT;
    bobbin_pool *pool = pool_of(config_of(1, 1, 0, policy));
    job busy = {.takes = 100}, extra = {0};
    SUBMIT(pool, &busy, .delay = 0);
    EXPECT_STATUS(job_try(pool, &extra, (bobbin_task){.timeout = 10}),
                  variant ? BOBBIN_OK : BOBBIN_REJECTED);
    clock_run_to(100);
    if (variant)
        EXPECT_DROPPED(&extra, BOBBIN_DISCARDED, 0);
    else
        EXPECT_UNTOUCHED(&extra.seen);
    EXPECT_RAN_AT(&busy, 0);
    finish(pool);
}

TEST(delay_and_timeout_count_from_when_its_source_has_ended)
{
    bobbin_pool *pool = fixed_pool(3);
    job source = {.takes = 100}, delayed = {0}, timed = {.takes = 1000, .heeds = true};
    SUBMIT(pool, &source, .delay = 0);
    SUBMIT(pool, &delayed, .after = &source.seen.future, .after_count = 1, .delay = 30);
    SUBMIT(pool, &timed, .after = &source.seen.future, .after_count = 1, .timeout = 10);
    clock_run_to(200);
    EXPECT_RAN_AT(&source, 0);
    EXPECT_RAN_AT(&delayed, 130);
    EXPECT_STARTS(&timed, 100);
    EXPECT_END(&timed, BOBBIN_FAILED, 110);
    finish(pool);
}
