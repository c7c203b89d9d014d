/* Tasks that start later. */
#include "job.h"

static const int64_t delays[] = {1, 63, 64, 4096, BOBBIN_MS(1), BOBBIN_SEC(3600), 200 * YEAR};

TEST_EACH(a_delayed_task_starts_on_the_nanosecond, COUNT_OF(delays))
{
    bobbin_pool *pool = fixed_pool(1);
    job later = {0};
    SUBMIT(pool, &later, .delay = delays[variant]);
    clock_run_to(delays[variant] - 1);
    EXPECT_UNTOUCHED(&later.seen);
    EXPECT_STAT(pool, scheduled, 1);
    EXPECT_STAT(pool, queued, 0);
    EXPECT_STAT(pool, accepted, 1);
    clock_run_to(delays[variant]);
    EXPECT_RAN_AT(&later, delays[variant]);
    EXPECT_STAT(pool, scheduled, 0);
    EXPECT_STAT(pool, completed, 1);
    finish(pool);
}

TEST_EACH(a_negative_delay_has_passed, 2)
{
    bobbin_pool *pool = fixed_pool(1);
    job overdue = {0};
    SUBMIT(pool, &overdue, .delay = variant ? INT64_MIN : -1);
    EXPECT_RAN_AT(&overdue, 0);
    finish(pool);
}

TEST_EACH(equal_due_times_start_in_submission_order, 2)
{
    bobbin_config config = bobbin_config_single();
    config.order = variant ? BOBBIN_PRIORITY : BOBBIN_FIFO;
    bobbin_pool *pool = pool_of(config);
    job jobs[40] = {0};
    int64_t due = INT64_C(1) << COUNT_OF(jobs);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        SUBMIT(pool, &jobs[i], .delay = due - clock_now());
        clock_run_to(due - (due - clock_now()) / 2);
    }
    clock_run_to(due);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        EXPECT_RAN_AT(&jobs[i], due);
        EXPECT_EQ(jobs[i].seen.turn, i);
    }
    finish(pool);
}

TEST_EACH(the_largest_times_disturb_nothing, 2 * REPEATS)
{
    int64_t largest = BOBBIN_FOREVER - variant / REPEATS;
    bobbin_pool *pool = fixed_pool(1);
    job never = {0}, once = {0}, patient = {0}, soon = {0};
    SUBMIT(pool, &never, .delay = largest, .timeout = largest);
    SUBMIT(pool, &once, .period = largest, .repeat = (bobbin_repeat)(variant % REPEATS));
    SUBMIT(pool, &patient, .delay = 7, .timeout = largest);
    SUBMIT(pool, &soon, .delay = 5);
    clock_run_to(200 * YEAR);
    EXPECT_RAN_AT(&soon, 5);
    EXPECT_RAN_AT(&patient, 7);
    EXPECT_STARTS(&once, 0);
    EXPECT_OK(job_cancel(&never));
    EXPECT_OK(job_cancel(&once));
    EXPECT_DROPPED(&never, BOBBIN_CANCELLED, 200 * YEAR);
    EXPECT_END(&once, BOBBIN_CANCELLED, 200 * YEAR);
    finish(pool);
}

TEST(a_cancel_frees_the_timer_at_once)
{
    bobbin_pool *pool = fixed_pool(1);
    job first = {0}, second = {0};
    SUBMIT(pool, &first, .delay = 10);
    SUBMIT(pool, &second, .delay = 20);
    EXPECT_OK(job_cancel(&first));
    EXPECT_STAT(pool, scheduled, 1);
    EXPECT_STAT(pool, dropped, 1);
    EXPECT_STATUS(job_cancel(&first), BOBBIN_ENDED);
    EXPECT_DROPPED(&first, BOBBIN_CANCELLED, 0);
    clock_run_to(20);
    EXPECT_RAN_AT(&second, 20);
    finish(pool);
}

TEST(timers_that_are_cancelled_at_once_wake_their_thread_only_twice_a_delay)
{
    const int64_t delay = 100;
    bobbin_pool *pool = fixed_pool(1);
    job first = {0};
    SUBMIT(pool, &first, .delay = 1);
    clock_run_to(delay);
    EXPECT_RAN_AT(&first, 1);
    for (int round = 0; round < 20; round++) {
        unsigned wake_ups = clock_wake_ups();
        for (int64_t end = clock_now() + delay; clock_now() < end; clock_run_to(clock_now() + 10)) {
            job unneeded = {0};
            EXPECT_OK(job_try(pool, &unneeded, (bobbin_task){.delay = delay}));
            EXPECT_OK(job_cancel(&unneeded));
            EXPECT_DROPPED(&unneeded, BOBBIN_CANCELLED, clock_now());
        }
        EXPECT(clock_wake_ups() - wake_ups <= 2);
    }
    finish(pool);
}

TEST_EACH(delayed_tasks_pass_the_queues_bound, BOBBIN_POLICY_DISCARD_OLDEST + 1)
{
    bobbin_pool *pool = pool_of(config_of(1, 1, 1, (bobbin_policy)variant));
    job busy = {.takes = 100}, queued = {0}, before = {0}, after = {0};
    SUBMIT(pool, &busy, .delay = 0);
    SUBMIT(pool, &before, .delay = 10);
    SUBMIT(pool, &queued, .delay = 0);
    SUBMIT(pool, &after, .delay = 20);
    clock_run_to(20);
    EXPECT_STAT(pool, queued, 3);
    clock_run_to(100);
    EXPECT_RAN_AT(&busy, 0);
    EXPECT_RAN_AT(&queued, 100);
    EXPECT_RAN_AT(&before, 100);
    EXPECT_RAN_AT(&after, 100);
    finish(pool);
}

TEST(a_due_task_takes_its_place_by_priority)
{
    bobbin_config config = bobbin_config_single();
    config.order = BOBBIN_PRIORITY;
    bobbin_pool *pool = pool_of(config);
    job busy = {.takes = 100}, routine = {0}, urgent = {.takes = 1};
    SUBMIT(pool, &busy, .delay = 0);
    SUBMIT(pool, &routine, .delay = 10);
    SUBMIT(pool, &urgent, .delay = 20, .priority = 1);
    clock_run_to(200);
    EXPECT_RAN_AT(&busy, 0);
    EXPECT_RAN_AT(&urgent, 100);
    EXPECT_RAN_AT(&routine, 101);
    finish(pool);
}

TEST(a_pool_without_core_threads_fires_on_time)
{
    bobbin_pool *pool = pool_of(bobbin_config_cached());
    job first = {.takes = 5}, second = {.takes = 5};
    SUBMIT(pool, &first, .delay = YEAR);
    SUBMIT(pool, &second, .delay = YEAR);
    clock_run_to(BOBBIN_SEC(3600));
    unsigned wake_ups = clock_wake_ups();
    clock_run_to(YEAR - 1);
    EXPECT_EQ(clock_wake_ups(), wake_ups);
    clock_run_to(2 * YEAR);
    EXPECT_RAN_AT(&first, YEAR);
    EXPECT_RAN_AT(&second, YEAR);
    EXPECT_STAT(pool, threads, 0);
    finish(pool);
}

TEST(an_idle_pool_wakes_for_nothing_once_its_timers_are_over)
{
    bobbin_pool *pool = fixed_pool(1);
    job prompt = {0};
    SUBMIT(pool, &prompt, .delay = 1, .timeout = BOBBIN_SEC(1));
    clock_run_to(YEAR);
    EXPECT_RAN_AT(&prompt, 1);
    unsigned wake_ups = clock_wake_ups();
    clock_run_to(100 * YEAR);
    EXPECT_EQ(clock_wake_ups(), wake_ups);
    finish(pool);
}

TEST(a_pause_holds_due_tasks_in_the_queue)
{
    bobbin_pool *pool = fixed_pool(1);
    job later = {0};
    SUBMIT(pool, &later, .delay = 10);
    bobbin_pause(pool);
    clock_run_to(50);
    EXPECT_STAT(pool, queued, 1);
    EXPECT_STAT(pool, scheduled, 0);
    bobbin_resume(pool);
    EXPECT_RAN_AT(&later, 50);
    finish(pool);
}

TEST(a_delayed_member_fills_no_limit_until_it_is_due)
{
    bobbin_pool *pool = fixed_pool(2);
    bobbin_group *group = serial_group(pool);
    job later = {0}, prompt = {.takes = 30};
    SUBMIT(pool, &later, .delay = 10, .group = group);
    SUBMIT(pool, &prompt, .group = group);
    clock_run_to(10);
    EXPECT_STAT(pool, held, 1);
    clock_run_to(30);
    EXPECT_RAN_AT(&prompt, 0);
    EXPECT_RAN_AT(&later, 30);
    bobbin_group_destroy(group);
    finish(pool);
}
