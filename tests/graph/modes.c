/* When a task that comes after others starts, and when it is skipped. */
#include "after.h"

static const struct rule {
    bobbin_after mode;
    int first, second;                     /* the sources' results */
    bobbin_status after_first, after_both; /* BOBBIN_TIMEOUT while it waits */
} rules[] = {
    {BOBBIN_AFTER_SUCCESS, 0, 0, BOBBIN_TIMEOUT, BOBBIN_OK},
    {BOBBIN_AFTER_SUCCESS, 0, 1, BOBBIN_TIMEOUT, BOBBIN_SKIPPED},
    {BOBBIN_AFTER_SUCCESS, 1, 0, BOBBIN_SKIPPED, BOBBIN_SKIPPED},
    {BOBBIN_AFTER_ALL, 0, 1, BOBBIN_TIMEOUT, BOBBIN_OK},
    {BOBBIN_AFTER_ALL, 1, 1, BOBBIN_TIMEOUT, BOBBIN_OK},
    {BOBBIN_AFTER_ANY, 0, 1, BOBBIN_OK, BOBBIN_OK},
    {BOBBIN_AFTER_ANY, 1, 0, BOBBIN_TIMEOUT, BOBBIN_OK},
    {BOBBIN_AFTER_ANY, 1, 1, BOBBIN_TIMEOUT, BOBBIN_SKIPPED},
};

static void expect_once_idle(bobbin_pool *pool, bobbin_future *future, bobbin_status status)
{
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    EXPECT_STATUS(bobbin_future_wait(future, 0, NULL), status);
    EXPECT_STAT(pool, waiting, status == BOBBIN_TIMEOUT);
}

/* The task is submitted before both sources end, between them, or after both. */
TEST_EACH(each_mode_follows_its_rule, 3 * COUNT_OF(rules))
{
    const struct rule *rule = &rules[variant / 3];
    int ended_before = variant % 3;
    bobbin_pool *pool = pool_of_kind(0);
    pledge sources[] = {pledge_make(), pledge_make()};
    probe task = {0};
    for (int ended = 0; ended <= 2; ended++) {
        if (ended > 0)
            bobbin_promise_end(sources[ended - 1].promise, ended == 1 ? rule->first : rule->second);
        if (ended == ended_before)
            SUBMIT(pool, &task, AFTER(sources[1].future, sources[0].future),
                   .after_mode = rule->mode);
        if (ended >= ended_before && ended < 2)
            expect_once_idle(pool, task.future, ended == 0 ? BOBBIN_TIMEOUT : rule->after_first);
    }
    EXPECT_STATUS(probe_finish(&task), rule->after_both);
    bobbin_future_release(sources[0].future);
    bobbin_future_release(sources[1].future);
    pool_finish(pool);
    EXPECT_EQ(latch_count(&task.releases), 1);
}

TEST_EACH(a_source_may_repeat, 3)
{
    bobbin_pool *pool = pool_of_kind(0);
    pledge source = pledge_make();
    probe task = {0};
    SUBMIT(pool, &task, AFTER(source.future, source.future, source.future),
           .after_mode = (bobbin_after)variant);
    pledge_end(source, 0);
    EXPECT_OK(probe_finish(&task));
    pool_finish(pool);
}

TEST(a_submit_may_overwrite_its_source_with_its_future)
{
    bobbin_pool *pool = pool_of_kind(0);
    pledge source = pledge_make();
    bobbin_future *last = source.future;
    EXPECT_OK(bobbin_submit(
        pool, &(bobbin_task){.run = task_nothing, .after = &last, .after_count = 1}, &last));
    pledge_end(source, 1);
    EXPECT_STATUS(future_finish(last), BOBBIN_SKIPPED);
    pool_finish(pool);
}

TEST(bad_sources_are_refused)
{
    bobbin_pool *pool = pool_of_kind(0);
    pledge source = pledge_make();
    const bobbin_task bad[] = {
        {.run = task_nothing, .after_count = 1},
        {.run = task_nothing, AFTER(source.future, NULL)},
        {.run = task_nothing, AFTER(source.future), .after_mode = (bobbin_after)3},
        {AFTER(source.future)},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        bobbin_future *future = source.future;
        EXPECT_STATUS(bobbin_submit(pool, &bad[i], &future), BOBBIN_INVALID);
        EXPECT(future == NULL);
    }
    pledge_end(source, 0);
    EXPECT_STAT(pool, accepted, 0);
    pool_finish(pool);
}

TEST_EACH(it_takes_no_place_while_it_waits_and_then_passes_the_bound, POLICIES)
{
    busy_pool busy = {0};
    busy_saturate(&busy, 2, (bobbin_policy)variant);
    pledge source = pledge_make();
    probe task = {0};
    SUBMIT(busy.pool, &task, AFTER(source.future));
    EXPECT_STAT(busy.pool, queued, 2);
    pledge_end(source, 0);
    EXPECT_STAT(busy.pool, queued, 3);
    EXPECT_UNTOUCHED(&task);
    busy_finish(&busy);
    EXPECT_OK(probe_finish(&task));
}

TEST(ready_tasks_queue_behind_older_ones_in_the_order_of_their_submits)
{
    busy_pool busy = {0};
    bobbin_pool *pool = pool_of(bobbin_config_single());
    probe source = {.hold = &busy.hold};
    probe tasks[4] = {0};
    SUBMIT(pool, &source, .priority = 0);
    for (size_t i = 1; i < COUNT_OF(tasks); i++)
        SUBMIT(pool, &tasks[i], AFTER(source.future));
    SUBMIT(pool, &tasks[0], .priority = 0);
    gate_open(&busy.hold);
    EXPECT_OK(probe_finish(&source));
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        EXPECT_OK(probe_finish(&tasks[i]));
        EXPECT_EQ(tasks[i].turn, source.turn + 1 + i);
    }
    pool_finish(pool);
}

TEST(tasks_that_are_ready_together_start_by_priority)
{
    bobbin_config config = bobbin_config_single();
    config.order = BOBBIN_PRIORITY;
    bobbin_pool *pool = pool_of(config);
    gate hold = {0};
    probe source = {.hold = &hold};
    probe low = {0};
    probe high = {0};
    SUBMIT(pool, &source, .priority = 0);
    SUBMIT(pool, &low, AFTER(source.future), .priority = 1);
    SUBMIT(pool, &high, AFTER(source.future), .priority = 2);
    gate_open(&hold);
    EXPECT_OK(probe_finish(&low));
    EXPECT_OK(probe_finish(&high));
    EXPECT_OK(probe_finish(&source));
    EXPECT(high.turn < low.turn);
    pool_finish(pool);
}

TEST(a_pause_holds_a_task_that_becomes_ready)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    gate hold = {0};
    probe source = {.hold = &hold};
    probe task = {0};
    SUBMIT(pool, &task, AFTER(SUBMIT(pool, &source, .priority = 0)));
    latch_await(&source.runs, 1);
    bobbin_pause(pool);
    gate_open(&hold);
    AWAIT_STAT(pool, queued, 1);
    EXPECT_UNTOUCHED(&task);
    bobbin_resume(pool);
    EXPECT_OK(probe_finish(&task));
    EXPECT_OK(probe_finish(&source));
    pool_finish(pool);
}

static int expect_pattern(void *copy)
{
    const unsigned char *bytes = copy;
    EXPECT((uintptr_t)copy % _Alignof(max_align_t) == 0);
    for (size_t i = 0; i < 100; i++)
        EXPECT_EQ(bytes[i], i);
    return 0;
}

TEST(a_copied_argument_is_whole_with_any_number_of_sources)
{
    bobbin_pool *pool = pool_of_kind(0);
    pledge source = pledge_make();
    bobbin_future *sources[100];
    unsigned char bytes[5000] = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        sources[i] = source.future;
        bytes[i] = (unsigned char)i;
    }
    for (size_t count = 1; count <= COUNT_OF(sources); count++) {
        bobbin_task task = {.run = expect_pattern,
                            .arg = bytes,
                            .arg_size = 100 + 49 * count,
                            .after = sources,
                            .after_count = count};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
    pledge_end(source, 0);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    EXPECT_STAT(pool, completed, COUNT_OF(sources));
    pool_finish(pool);
}
