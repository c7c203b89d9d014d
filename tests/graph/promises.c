/* Futures that no task ends. */
#include "after.h"

TEST_EACH(a_promise_wakes_its_waiter_with_its_result, 2)
{
    pledge made = pledge_make();
    outsider waiter;
    int result = -1;
    EXPECT_STATUS(bobbin_future_wait(made.future, 0, NULL), BOBBIN_TIMEOUT);
    EXPECT_STATUS(bobbin_future_wait(made.future, BOBBIN_MS(1), NULL), BOBBIN_TIMEOUT);
    outsider_start_blocked(&waiter, task_await_future, made.future);
    bobbin_promise_end(made.promise, 7 * variant);
    bobbin_status ending = variant ? BOBBIN_FAILED : BOBBIN_OK;
    EXPECT_EQ(outsider_join(&waiter), ending);
    EXPECT_STATUS(bobbin_future_wait(made.future, 0, &result), ending);
    EXPECT_EQ(result, 7 * variant);
    EXPECT_STATUS(bobbin_future_cancel(made.future), BOBBIN_ENDED);
    EXPECT(bobbin_future_arg(made.future) == NULL);
    bobbin_future_release(made.future);
}

TEST(a_cancel_ends_the_future_and_skips_its_dependents_with_no_worker)
{
    busy_pool busy = {0};
    busy_start(&busy, bobbin_config_single(), 0);
    pledge made = pledge_make();
    probe task = {0};
    SUBMIT(busy.pool, &task, AFTER(made.future));
    EXPECT_OK(bobbin_future_cancel(made.future));
    EXPECT_ENDED(&task, BOBBIN_SKIPPED);
    bobbin_promise_end(made.promise, 0);
    EXPECT_STATUS(future_finish(made.future), BOBBIN_CANCELLED);
    EXPECT_STATUS(probe_finish(&task), BOBBIN_SKIPPED);
    busy_finish(&busy);
}

TEST_EACH(one_promise_serves_several_pools_after_its_future_is_released, 2)
{
    bobbin_pool *pools[POOL_KINDS];
    probe tasks[2 * POOL_KINDS] = {0};
    pledge made = pledge_make();
    for (int kind = 0; kind < POOL_KINDS; kind++)
        pools[kind] = pool_of_kind(kind);
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        SUBMIT(pools[i % POOL_KINDS], &tasks[i], AFTER(made.future));
    bobbin_future_release(made.future);
    bobbin_promise_end(made.promise, variant);
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        EXPECT_STATUS(probe_finish(&tasks[i]), variant ? BOBBIN_SKIPPED : BOBBIN_OK);
    for (int kind = 0; kind < POOL_KINDS; kind++)
        pool_finish(pools[kind]);
}

TEST(a_promise_needs_both_of_its_pointers)
{
    pledge made = pledge_make();
    pledge copy = made;
    EXPECT_STATUS(bobbin_promise_create(&copy.promise, NULL), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_promise_create(NULL, &copy.future), BOBBIN_INVALID);
    EXPECT(!copy.promise && !copy.future);
    bobbin_promise_end(NULL, 0);
    pledge_end(made, 0);
}

static int use_inherited(void *inherited)
{
    pledge *made = inherited;
    bobbin_task task = {.run = task_nothing, AFTER(made->future)};
    bobbin_promise_end(made->promise, 0);
    EXPECT_STATUS(bobbin_future_wait(made->future, BOBBIN_FOREVER, NULL), BOBBIN_WRONG_PROCESS);
    EXPECT_STATUS(bobbin_submit(pool_of_kind(0), &task, NULL), BOBBIN_WRONG_PROCESS);
    return 0;
}

TEST(a_child_process_leaves_an_inherited_promise_alone)
{
    pledge made = pledge_make();
    EXPECT_EQ(run_in_child(use_inherited, &made), 0);
    pledge_end(made, 0);
}
