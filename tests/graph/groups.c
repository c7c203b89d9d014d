/* Members that come after others, and a group's own future. */
#include "after.h"

static bobbin_group *group_of(bobbin_pool *pool, bobbin_group_config config)
{
    bobbin_group *group;
    EXPECT_OK(bobbin_group_create(&group, pool, &config));
    return group;
}

static bobbin_future *future_of(bobbin_group *group)
{
    bobbin_future *future;
    EXPECT_OK(bobbin_group_future(group, &future));
    return future;
}

TEST(a_group_reports_the_failure_and_not_the_skips_that_follow)
{
    bobbin_pool *pool = pool_of_kind(0);
    bobbin_group *group = group_of(pool, (bobbin_group_config){0});
    gate hold = {0};
    probe source = {.hold = &hold, .returns = 9};
    probe task = {0};
    int result = 0;
    SUBMIT(pool, &task, AFTER(SUBMIT(pool, &source, .group = group)), .group = group);
    bobbin_future *whole = future_of(group);
    gate_open(&hold);
    EXPECT_STATUS(bobbin_future_wait(whole, BOBBIN_FOREVER, &result), BOBBIN_FAILED);
    EXPECT_EQ(result, 9);
    EXPECT_ENDED(&task, BOBBIN_SKIPPED);
    /* The future has cleared nothing, and the wait does. */
    EXPECT_STATUS(future_finish(future_of(group)), BOBBIN_FAILED);
    EXPECT_STATUS(bobbin_group_wait(group, 0, NULL), BOBBIN_FAILED);
    EXPECT_OK(future_finish(future_of(group)));
    bobbin_future_release(source.future);
    bobbin_future_release(task.future);
    bobbin_group_destroy(group);
    pool_finish(pool);
    EXPECT_STATUS(future_finish(whole), BOBBIN_FAILED);
}

TEST_EACH(cancelling_the_group_ends_a_waiting_member_at_once, 2)
{
    bobbin_pool *pool = pool_of_kind(0);
    bobbin_group *group = group_of(pool, (bobbin_group_config){.limit = (unsigned)variant});
    pledge source = pledge_make();
    probe task = {0};
    SUBMIT(pool, &task, AFTER(source.future), .group = group);
    bobbin_future *whole = future_of(group);
    EXPECT_EQ(bobbin_group_pending(group), 1);
    bobbin_group_cancel(group);
    EXPECT_ENDED(&task, BOBBIN_CANCELLED);
    EXPECT_STATUS(future_finish(whole), BOBBIN_CANCELLED);
    bobbin_future_release(task.future);
    bobbin_group_destroy(group);
    pool_finish(pool);
    pledge_end(source, 0);
}

TEST(a_waiting_member_holds_no_turn_and_takes_one_when_ready)
{
    bobbin_pool *pool = pool_of_kind(0);
    bobbin_group *group = group_of(pool, (bobbin_group_config){.limit = 1});
    pledge source = pledge_make();
    gate hold = {0};
    probe task = {0};
    probe later = {.hold = &hold};
    SUBMIT(pool, &task, AFTER(source.future), .group = group);
    SUBMIT(pool, &later, .group = group);
    latch_await(&later.runs, 1);
    pledge_end(source, 0);
    EXPECT_STAT(pool, held, 1);
    gate_open(&hold);
    EXPECT_OK(probe_finish(&task));
    EXPECT_OK(probe_finish(&later));
    bobbin_group_destroy(group);
    pool_finish(pool);
}

TEST_EACH(a_task_can_come_after_a_detached_group_of_plain_members, POOL_KINDS)
{
    bobbin_pool *pool = pool_of_kind(variant);
    bobbin_group *group = group_of(pool, (bobbin_group_config){0});
    latch runs = {0};
    probe task = {0};
    for (int i = 0; i < 1000; i++)
        EXPECT_OK(bobbin_submit(
            pool, &(bobbin_task){.run = task_raise_latch, .arg = &runs, .group = group}, NULL));
    bobbin_future *whole = future_of(group);
    bobbin_group_detach(group);
    SUBMIT(pool, &task, AFTER(whole));
    bobbin_future_release(whole);
    EXPECT_OK(probe_finish(&task));
    EXPECT_EQ(latch_count(&runs), 1000);
    pool_finish(pool);
}

TEST(cancelling_a_groups_future_leaves_the_group_alone)
{
    bobbin_pool *pool = pool_of_kind(0);
    bobbin_group *group = group_of(pool, (bobbin_group_config){0});
    pledge source = pledge_make();
    probe task = {0};
    SUBMIT(pool, &task, AFTER(source.future), .group = group);
    bobbin_future *cancelled = future_of(group);
    bobbin_future *kept = future_of(group);
    EXPECT_OK(bobbin_future_cancel(cancelled));
    EXPECT_STATUS(bobbin_future_wait(kept, 0, NULL), BOBBIN_TIMEOUT);
    pledge_end(source, 0);
    EXPECT_OK(future_finish(kept));
    EXPECT_STATUS(future_finish(cancelled), BOBBIN_CANCELLED);
    EXPECT_OK(probe_finish(&task));
    bobbin_group_destroy(group);
    pool_finish(pool);
}
