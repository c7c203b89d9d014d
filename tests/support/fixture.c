#include "support/fixture.h"

#include "support/platform.h"

bobbin_config config_of(unsigned core, unsigned max, size_t capacity, bobbin_policy policy)
{
    bobbin_config config = bobbin_config_default();
    config.core_threads = core;
    config.max_threads = max;
    config.queue_capacity = capacity;
    config.policy = policy;
    return config;
}

bobbin_pool *pool_of(bobbin_config config)
{
    bobbin_pool *pool = NULL;
    EXPECT_OK(bobbin_create(&pool, &config));
    return pool;
}

void pool_finish(bobbin_pool *pool)
{
    EXPECT_OK(bobbin_drain(pool, BOBBIN_FOREVER));
    bobbin_stats stats = bobbin_get_stats(pool);
    EXPECT_EQ(stats.state, BOBBIN_STATE_TERMINATED);
    EXPECT_EQ(stats.threads, 0);
    EXPECT_EQ(stats.active + stats.queued + stats.held + stats.scheduled + stats.waiting, 0);
    EXPECT_EQ(stats.accepted, stats.completed + stats.dropped + stats.caller_ran);
    bobbin_destroy(pool);
}

int task_nothing(void *unused)
{
    (void)unused;
    return 0;
}

int task_raise_latch(void *counter)
{
    latch_raise(counter);
    return 0;
}

int task_pass_gate(void *door)
{
    gate_pass(door);
    return 0;
}

int task_sleep_until_cancelled(void *unused)
{
    (void)unused;
    EXPECT_STATUS(bobbin_sleep(BOBBIN_FOREVER), BOBBIN_CANCELLED);
    EXPECT(bobbin_cancelled());
    return STOPPED_RESULT;
}

bool match_arg(void *arg, const bobbin_task *task)
{
    return task->arg == arg;
}

bool match_every_task(void *unused, const bobbin_task *task)
{
    (void)unused, (void)task;
    return true;
}

int task_resubmit_until_open(void *door)
{
    if (!gate_is_open(door))
        EXPECT_OK(bobbin_execute(bobbin_current_pool(), task_resubmit_until_open, door));
    return 0;
}

int task_cancel_future(void *future)
{
    return (int)bobbin_future_cancel(future);
}

int task_await_future(void *future)
{
    return (int)bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
}

int task_exit_thread(void *unused)
{
    (void)unused;
    NEEDS_THREAD_EXIT();
    pthread_exit(NULL);
    FAIL("the thread outlived pthread_exit");
}

int task_drain(void *pool)
{
    return (int)bobbin_drain(pool, BOBBIN_FOREVER);
}

void callback_open_gate(void *door)
{
    gate_open(door);
}

void callback_pass_gate(void *door)
{
    gate_pass(door);
}
