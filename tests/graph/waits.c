/* Waiting in a worker. The pools have one thread, so only the waiter can run the work. */
#include "after.h"

static int await_diamond(void *pool)
{
    static probe stranger;
    static probe tasks[4];
    EXPECT_OK(probe_submit(pool, &stranger));
    SUBMIT(pool, &tasks[0], .priority = 0);
    SUBMIT(pool, &tasks[1], AFTER(tasks[0].future));
    SUBMIT(pool, &tasks[2], AFTER(tasks[0].future), .delay = BOBBIN_MS(1));
    SUBMIT(pool, &tasks[3], AFTER(tasks[1].future, tasks[2].future));
    EXPECT_STATUS(bobbin_future_wait(tasks[3].future, BOBBIN_MS(1), NULL), BOBBIN_TIMEOUT);
    EXPECT_UNTOUCHED(&tasks[0]);
    for (size_t i = COUNT_OF(tasks); i-- > 0;)
        EXPECT_OK(probe_finish(&tasks[i]));
    EXPECT_UNTOUCHED(&stranger);
    return 0;
}

TEST(an_untimed_wait_runs_what_its_task_comes_after_and_nothing_else)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    on_worker(pool, await_diamond, pool);
    pool_finish(pool);
}

static int await_chain_through(void *other)
{
    bobbin_pool *pools[] = {bobbin_current_pool(), other};
    bobbin_task task = {.run = task_nothing};
    for (int length = 10; length <= 11; length++) {
        bobbin_future *last;
        EXPECT_OK(bobbin_submit(pools[0], &task, &last));
        for (int i = 1; i < length; i++)
            last = extend_chain(pools[i % 2], task, last);
        EXPECT_OK(future_finish(last));
    }
    return 0;
}

TEST(it_follows_the_graph_through_other_pools)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_pool *other = pool_of(bobbin_config_single());
    on_worker(pool, await_chain_through, other);
    pool_finish(pool);
    pool_finish(other);
}

static void await_sleep_of(probe *waiter)
{
    latch_await(&waiter->runs, 1);
    AWAIT(thread_is_asleep(waiter->thread));
}

/* Each layer doubles the number of paths to the promise. */
TEST_EACH(it_wakes_when_a_promise_lets_a_distant_task_start, 3)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    pledge never = pledge_make();
    pledge source = pledge_make();
    bobbin_future *last;
    bobbin_task first = {
        .run = task_nothing, AFTER(never.future, source.future), .after_mode = BOBBIN_AFTER_ANY};
    EXPECT_OK(bobbin_submit(pool, &first, &last));
    for (int layer = 0; layer < 100; layer++) {
        bobbin_future *before = last;
        EXPECT_OK(
            bobbin_submit(pool, &(bobbin_task){.run = task_nothing, AFTER(before, before)}, &last));
        bobbin_future_release(before);
    }
    probe waiter = {.body = task_await_future, .context = last};
    SUBMIT(pool, &waiter, .priority = 0);
    await_sleep_of(&waiter);
    if (variant == 1)
        EXPECT_OK(bobbin_future_cancel(last));
    if (variant == 2)
        bobbin_pause(pool);
    pledge_end(source, 0);
    bobbin_resume(pool);
    EXPECT_STATUS(probe_finish(&waiter), variant == 1 ? BOBBIN_FAILED : BOBBIN_OK);
    EXPECT_STATUS(future_finish(last), variant == 1 ? BOBBIN_CANCELLED : BOBBIN_OK);
    pool_finish(pool);
    pledge_end(never, 0);
}

/* By the group's wait, by its future, by a task that comes after that, and by its destroy. */
static int await_group_that_needs_an_outsider(void *way)
{
    static probe outside, member, follower;
    bobbin_pool *pool = bobbin_current_pool();
    bobbin_group *group;
    bobbin_future *whole;
    EXPECT_OK(
        bobbin_group_create(&group, pool, &(bobbin_group_config){.limit = *(unsigned *)way / 4}));
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .group = group}, NULL));
    SUBMIT(pool, &member, AFTER(SUBMIT(pool, &outside, .delay = BOBBIN_MS(1))), .group = group);
    EXPECT_OK(bobbin_group_future(group, &whole));
    SUBMIT(pool, &follower, AFTER(whole));
    unsigned kind = *(unsigned *)way % 4;
    if (kind == 0)
        EXPECT_OK(bobbin_group_wait(group, BOBBIN_FOREVER, NULL));
    else if (kind < 3)
        EXPECT_OK(bobbin_future_wait(kind == 1 ? whole : follower.future, BOBBIN_FOREVER, NULL));
    if (kind < 3)
        EXPECT_ENDED(&member, BOBBIN_OK);
    bobbin_group_destroy(group);
    EXPECT_ENDED(&member, BOBBIN_OK);
    EXPECT_OK(probe_finish(&follower));
    EXPECT_OK(probe_finish(&member));
    EXPECT_OK(probe_finish(&outside));
    return (int)future_finish(whole);
}

TEST_EACH(a_wait_for_a_group_runs_what_its_members_come_after, 8)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    unsigned way = (unsigned)variant;
    on_worker(pool, await_group_that_needs_an_outsider, &way);
    pool_finish(pool);
}

static int await_own_follower(void *self)
{
    bobbin_pool *pool = bobbin_current_pool();
    bobbin_future *own = ((probe *)self)->future;
    bobbin_future *follower;
    bobbin_future *other;
    bobbin_future *either;
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, AFTER(own)}, &follower));
    follower = extend_chain(pool, (bobbin_task){.run = task_nothing}, follower);
    EXPECT_STATUS(future_finish(follower), BOBBIN_DEADLOCK);
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing}, &other));
    bobbin_task any = {.run = task_nothing, AFTER(own, other), .after_mode = BOBBIN_AFTER_ANY};
    EXPECT_OK(bobbin_submit(pool, &any, &either));
    bobbin_future_release(other);
    return (int)future_finish(either);
}

TEST(a_wait_for_what_must_come_after_the_waiter_is_a_deadlock)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    probe waiter = {.body = await_own_follower, .context = &waiter};
    SUBMIT(pool, &waiter, .priority = 0);
    EXPECT_OK(probe_finish(&waiter));
    pool_finish(pool);
}

static void await_skip_of(void *later)
{
    EXPECT_STATUS(bobbin_future_wait(((probe *)later)->future, BOBBIN_FOREVER, NULL),
                  BOBBIN_SKIPPED);
}

TEST(the_done_of_a_skipped_task_may_wait_for_what_is_skipped_later)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    pledge source = pledge_make();
    probe second = {0};
    probe third = {0};
    probe first = {.on_done = await_skip_of, .context = &third};
    SUBMIT(pool, &first, AFTER(source.future));
    SUBMIT(pool, &third, AFTER(SUBMIT(pool, &second, AFTER(source.future))));
    pledge_end(source, 1);
    EXPECT_STATUS(probe_finish(&first), BOBBIN_SKIPPED);
    EXPECT_STATUS(probe_finish(&second), BOBBIN_SKIPPED);
    EXPECT_STATUS(probe_finish(&third), BOBBIN_SKIPPED);
    pool_finish(pool);
}
