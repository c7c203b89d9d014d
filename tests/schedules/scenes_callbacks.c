/* Callbacks and hooks that take their time, or wait for the pool. */
#include "stage.h"

/* Its `done` is called on the timer thread, if no worker is free for a millisecond. */
static bobbin_future *launch_to_expire(stage *set, void (*done)(void *, bobbin_status, int))
{
    return launch(set, (bobbin_task){task_nothing, set, .done = done, .timeout = BOBBIN_MS(1)});
}

static int await_a_delayed_task(void *set)
{
    return (int)finish(launch(set, (bobbin_task){task_nothing, .delay = BOBBIN_SEC(1)}));
}

static void invoke_when_done(void *set, bobbin_status status, int result)
{
    EXPECT(status == BOBBIN_EXPIRED && result == 0);
    EXPECT_OK(bobbin_invoke(((stage *)set)->pool, task_nothing, NULL, NULL));
}

SCENE(the_timer_thread_helps_when_the_workers_wait_for_a_timer)
{
    stage set = {.pool = pool_of(bobbin_config_single())};
    bobbin_future *waiter = launch(&set, (bobbin_task){await_a_delayed_task, .arg = &set});
    EXPECT_STATUS(finish(launch_to_expire(&set, invoke_when_done)), BOBBIN_EXPIRED);
    EXPECT_OK(finish(waiter));
    stage_strike(&set);
}

static void await_periodic_when_done(void *arg, bobbin_status status, int result)
{
    stage *set = arg;
    EXPECT(status == BOBBIN_EXPIRED && result == 0);
    bobbin_future *periodic =
        launch(set, (bobbin_task){task_nothing, .group = set->group, .period = BOBBIN_SEC(1)});
    gate_open(&set->first);
    if (scheduler_choose(2) == 0)
        EXPECT_STATUS(bobbin_group_wait(set->group, BOBBIN_FOREVER, NULL), BOBBIN_DEADLOCK);
    EXPECT_STATUS(finish(periodic), BOBBIN_DEADLOCK);
}

SCENE(the_timer_thread_stops_waiting_for_a_task_that_is_scheduled_again)
{
    stage set = {.pool = pool_of(bobbin_config_single())};
    bobbin_group_config rules = {.limit = scheduler_choose(2)};
    EXPECT_OK(bobbin_group_create(&set.group, set.pool, &rules));
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.first));
    EXPECT_STATUS(finish(launch_to_expire(&set, await_periodic_when_done)), BOBBIN_EXPIRED);
    stage_strike(&set);
}

static void hold_second_worker(void *door, unsigned worker)
{
    if (worker == 1)
        gate_pass(door);
}

SCENE(a_slow_start_hook_keeps_no_task_from_another_worker)
{
    stage set = {0};
    bobbin_config config = bobbin_config_fixed(2);
    config.hooks = (bobbin_hooks){.context = &set.last, .thread_start = hold_second_worker};
    set.pool = pool_of(config);
    EXPECT_OK(bobbin_prestart(set.pool, 2));
    if (scheduler_choose(2) == 0)
        await_rest();
    EXPECT_OK(bobbin_invoke(set.pool, task_nothing, NULL, NULL));
    stage_strike(&set);
}
