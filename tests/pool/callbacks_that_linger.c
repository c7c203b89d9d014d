/* Callbacks that block, or call back into the pool, while a task is part of the way to its end. */
#include "support/support.h"

static int remove_all(void *pool)
{
    return (int)bobbin_remove_if(pool, match_every_task, NULL);
}

static bobbin_pool *paused_pool_with(probe *first, probe *second)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_pause(pool);
    EXPECT_OK(probe_submit_with_future(pool, first));
    EXPECT_OK(probe_submit_with_future(pool, second));
    return pool;
}

TEST(cancel_does_not_say_ended_before_done_is_called)
{
    gate hold = {0};
    probe first = {.on_done = callback_pass_gate, .context = &hold};
    probe second = {0};
    bobbin_pool *pool = paused_pool_with(&first, &second);
    outsider remover;
    outsider_start_blocked(&remover, remove_all, pool);

    EXPECT_STATUS(bobbin_future_cancel(second.future), BOBBIN_BUSY);
    gate_open(&hold);
    EXPECT_EQ(outsider_join(&remover), 2);
    EXPECT_STATUS(probe_finish(&first), BOBBIN_CANCELLED);
    EXPECT_STATUS(probe_finish(&second), BOBBIN_CANCELLED);
    pool_finish(pool);
}

static void expect_dropped(void *sibling)
{
    bobbin_status ending = (bobbin_status)task_await_future(((probe *)sibling)->future);
    EXPECT(ending == BOBBIN_CANCELLED || ending == BOBBIN_SHUTDOWN);
}

TEST_EACH(done_may_wait_for_a_task_that_the_same_call_will_drop, 2)
{
    probe second = {0};
    probe first = {.on_done = expect_dropped, .context = &second};
    bobbin_pool *pool = paused_pool_with(&first, &second);
    EXPECT_EQ(variant ? remove_all(pool) : (int)bobbin_shutdown_now(pool, NULL, NULL), 2);
    EXPECT_STATUS(probe_finish(&first), variant ? BOBBIN_CANCELLED : BOBBIN_SHUTDOWN);
    EXPECT_STATUS(probe_finish(&second), variant ? BOBBIN_CANCELLED : BOBBIN_SHUTDOWN);
    pool_finish(pool);
}

static void announce_and_linger(void *gates)
{
    gate_open((gate *)gates);
    gate_pass((gate *)gates + 1);
}

TEST(a_worker_inside_release_is_not_room)
{
    gate gates[2] = {0};
    bobbin_pool *pool = pool_of(bobbin_config_cached());
    bobbin_task task = {.run = task_nothing, .arg = gates, .release = announce_and_linger};
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    gate_pass(&gates[0]);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    gate_open(&gates[1]);
    pool_finish(pool);
}
