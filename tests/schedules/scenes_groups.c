/* Who must wake when a group changes. */
#include "stage.h"

static stage stage_of(bobbin_config config, bobbin_group_config rules)
{
    stage set = {.pool = pool_of(config)};
    EXPECT_OK(bobbin_group_create(&set.group, set.pool, &rules));
    return set;
}

static void launch_and_forget(stage *set, bobbin_task task)
{
    bobbin_future_release(launch(set, task));
}

static int await_delayed_member(void *arg)
{
    stage *set = arg;
    launch_and_forget(set, (bobbin_task){task_nothing, .group = set->group});
    return (int)finish(
        launch(set, (bobbin_task){task_nothing, .group = set->group, .delay = BOBBIN_SEC(1)}));
}

SCENE(a_waiter_runs_what_is_ahead_once_its_task_is_held)
{
    stage set = stage_of(bobbin_config_single(), (bobbin_group_config){.limit = 1});
    EXPECT_OK(bobbin_invoke(set.pool, await_delayed_member, &set, NULL));
    stage_strike(&set);
}

static int collect_one(void *arg)
{
    bobbin_future *ended = NULL;
    EXPECT_OK(bobbin_group_next(((stage *)arg)->group, BOBBIN_FOREVER, &ended));
    return (int)finish(ended);
}

SCENE(a_collector_helps_once_a_periodic_run_is_over)
{
    stage set = stage_of(bobbin_config_fixed(2),
                         (bobbin_group_config){.collect = BOBBIN_COLLECT_AS_COMPLETED});
    launch_and_forget(&set, (bobbin_task){task_pass_gate, &set.first, .group = set.group,
                                          .period = BOBBIN_SEC(1), .repeat = BOBBIN_FIXED_DELAY});
    await_rest();
    bobbin_future *collector = launch(&set, (bobbin_task){collect_one, .arg = &set});
    await_rest();
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    launch_and_forget(&set, (bobbin_task){task_nothing, .group = set.group});
    await_rest();
    gate_open(&set.first);
    await_rest();
    EXPECT_OK(bobbin_future_wait(collector, 0, NULL));
    bobbin_future_release(collector);
    stage_strike(&set);
}

static int submit_member_patiently(void *arg)
{
    stage *set = arg;
    bobbin_task member = {task_nothing, .group = set->group};
    return (int)bobbin_submit_within(set->pool, &member, BOBBIN_FOREVER, NULL);
}

/* The group's window is then full, and `waiter` is waiting at it. */
static void block_at_window(stage *set, outsider *waiter)
{
    *set = stage_of(bobbin_config_single(),
                    (bobbin_group_config){.window = 1, .collect = BOBBIN_COLLECT_IN_ORDER});
    EXPECT_EQ(submit_member_patiently(set), BOBBIN_OK);
    outsider_start(waiter, submit_member_patiently, set);
    await_rest();
}

SCENE(collecting_makes_room_in_a_window)
{
    stage set;
    outsider waiter;
    block_at_window(&set, &waiter);
    EXPECT_EQ(collect_one(&set), BOBBIN_OK);
    EXPECT_OK(answer_to(&waiter));
    stage_strike(&set);
}

static int submit_timed_member_patiently(void *arg)
{
    stage *set = arg;
    bobbin_task member = {task_nothing, .group = set->group, .delay = BOBBIN_SEC(1),
                          .timeout = BOBBIN_SEC(1)};
    return (int)bobbin_submit_within(set->pool, &member, BOBBIN_FOREVER, NULL);
}

SCENE(a_wait_at_the_window_uses_up_no_delay_or_timeout)
{
    stage set = stage_of(bobbin_config_single(),
                         (bobbin_group_config){.window = 1, .collect = BOBBIN_COLLECT_IN_ORDER});
    outsider waiter;
    EXPECT_EQ(submit_member_patiently(&set), BOBBIN_OK);
    outsider_start(&waiter, submit_timed_member_patiently, &set);
    scheduler_sleep(NULL, scheduler_now() + BOBBIN_SEC(10));
    int64_t opened_at = scheduler_now();
    EXPECT_EQ(collect_one(&set), BOBBIN_OK);
    EXPECT_OK(answer_to(&waiter));
    EXPECT_EQ(collect_one(&set), BOBBIN_OK);
    EXPECT(scheduler_now() >= opened_at + BOBBIN_SEC(1));
    stage_strike(&set);
}

SCENE(a_cancel_refuses_whoever_waits_at_the_window)
{
    stage set;
    outsider waiter;
    block_at_window(&set, &waiter);
    bobbin_group_cancel(set.group);
    EXPECT_STATUS(answer_to(&waiter), BOBBIN_CANCELLED);
    stage_strike(&set);
}

SCENE(a_cancel_refuses_whoever_waits_for_room_in_the_pool)
{
    stage set = stage_of(config_of(1, 1, 0, BOBBIN_POLICY_BLOCK), (bobbin_group_config){0});
    outsider waiter;
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    outsider_start(&waiter, submit_member_patiently, &set);
    await_rest();
    bobbin_group_cancel(set.group);
    EXPECT_STATUS(answer_to(&waiter), BOBBIN_CANCELLED);
    stage_strike(&set);
}

static int submit_periodic_member(void *arg)
{
    stage *set = arg;
    bobbin_task member = {task_nothing, .group = set->group, .period = BOBBIN_SEC(1)};
    return (int)bobbin_submit_within(set->pool, &member, BOBBIN_FOREVER, NULL);
}

SCENE(a_detach_refuses_a_periodic_task_that_waits_at_the_window)
{
    stage set = stage_of(bobbin_config_single(), (bobbin_group_config){.window = 1});
    outsider waiter;
    launch_and_forget(&set, (bobbin_task){task_pass_gate, &set.first, .group = set.group});
    outsider_start(&waiter, submit_periodic_member, &set);
    scheduler_sleep(NULL, scheduler_now() + BOBBIN_SEC(10));
    bobbin_group_detach(set.group);
    EXPECT_STATUS(answer_to(&waiter), BOBBIN_CANCELLED);
    set.group = NULL;
    stage_strike(&set);
}

SCENE(a_shutdown_refuses_whoever_waits_at_a_window)
{
    stage set;
    outsider waiter;
    block_at_window(&set, &waiter);
    bobbin_shutdown(set.pool);
    EXPECT_STATUS(answer_to(&waiter), BOBBIN_SHUTDOWN);
    stage_strike(&set);
}

static int await_a_member_that_exits(void *arg)
{
    stage *set = arg;
    launch_and_forget(set, (bobbin_task){task_exit_thread, .group = set->group});
    return (int)bobbin_group_wait(set->group, BOBBIN_FOREVER, NULL);
}

SCENE(a_member_that_exits_its_helpers_thread_ends_both)
{
    stage set = stage_of(bobbin_config_single(), (bobbin_group_config){0});
    EXPECT_STATUS(bobbin_invoke(set.pool, await_a_member_that_exits, &set, NULL),
                  BOBBIN_THREAD_EXITED);
    EXPECT_STATUS(bobbin_group_wait(set.group, BOBBIN_FOREVER, NULL), BOBBIN_THREAD_EXITED);
    stage_strike(&set);
}

static int submit_plain_member(void *arg)
{
    stage *set = arg;
    return (int)bobbin_submit(set->pool, &(bobbin_task){task_nothing, .group = set->group}, NULL);
}

/* The member that races with the cancel is dropped or refused, perhaps with a place in the queue.
 */
RACY_SCENE(a_member_that_backs_out_leaves_nobody_waiting)
{
    stage set = stage_of(config_of(1, 1, 1, BOBBIN_POLICY_BLOCK), (bobbin_group_config){0});
    outsider member;
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    outsider_start(&member, submit_plain_member, &set);
    scheduler_sleep(NULL, scheduler_now() + scheduler_choose(BOBBIN_US(4)));
    bobbin_group_cancel(set.group);
    if (scheduler_choose(2) == 0) {
        EXPECT_OK(bobbin_execute(set.pool, task_nothing, NULL));
    } else {
        gate_open(&set.last);
        EXPECT(bobbin_group_wait(set.group, BOBBIN_FOREVER, NULL) != BOBBIN_TIMEOUT);
    }
    outsider_join(&member);
    stage_strike(&set);
}

static int submit_member_for_a_while(void *arg)
{
    stage *set = arg;
    bobbin_task member = {task_nothing, .group = set->group};
    return (int)bobbin_submit_within(set->pool, &member, BOBBIN_SEC(1), NULL);
}

SCENE(a_submitter_that_gives_up_frees_its_place_in_the_window)
{
    stage set =
        stage_of(config_of(1, 1, 0, BOBBIN_POLICY_BLOCK), (bobbin_group_config){.window = 1});
    outsider first;
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    outsider_start(&first, submit_member_for_a_while, &set);
    await_rest();
    EXPECT_EQ(submit_timed_member_patiently(&set), BOBBIN_OK);
    EXPECT_STATUS(answer_to(&first), BOBBIN_TIMEOUT);
    stage_strike(&set);
}

static int await_group(void *set)
{
    return (int)bobbin_group_wait(((stage *)set)->group, BOBBIN_FOREVER, NULL);
}

static int open_last_gate(void *set)
{
    gate_open(&((stage *)set)->last);
    return 0;
}

SCENE(a_helper_hears_of_a_new_member)
{
    stage set = stage_of(bobbin_config_fixed(2), (bobbin_group_config){0});
    launch_and_forget(&set, (bobbin_task){task_pass_gate, &set.last, .group = set.group});
    bobbin_future *helper = launch(&set, (bobbin_task){await_group, .arg = &set});
    await_rest();
    EXPECT_OK(
        bobbin_submit(set.pool, &(bobbin_task){open_last_gate, &set, .group = set.group}, NULL));
    EXPECT_OK(finish(helper));
    stage_strike(&set);
}

static int pause_and_await_a_member(void *arg)
{
    stage *set = arg;
    bobbin_pause(set->pool);
    EXPECT_EQ(submit_plain_member(set), BOBBIN_OK);
    gate_open(&set->first);
    return await_group(set);
}

RACY_SCENE(a_helper_hears_that_a_pause_is_over)
{
    stage set = stage_of(bobbin_config_single(), (bobbin_group_config){0});
    bobbin_future *helper = launch(&set, (bobbin_task){pause_and_await_a_member, .arg = &set});
    gate_pass(&set.first);
    scheduler_sleep(NULL, scheduler_now() + scheduler_choose(BOBBIN_US(100)));
    (scheduler_choose(2) == 0 ? bobbin_resume : bobbin_shutdown)(set.pool);
    EXPECT_OK(finish(helper));
    stage_strike(&set);
}

static int await_group_future(void *set)
{
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_group_future(((stage *)set)->group, &future));
    return (int)finish(future);
}

SCENE(a_helper_hears_of_a_new_member_through_the_groups_future)
{
    stage set = stage_of(bobbin_config_fixed(2), (bobbin_group_config){0});
    launch_and_forget(&set, (bobbin_task){task_pass_gate, &set.last, .group = set.group});
    bobbin_future *helper = launch(&set, (bobbin_task){await_group_future, .arg = &set});
    if (scheduler_choose(2) == 0)
        await_rest();
    EXPECT_OK(
        bobbin_submit(set.pool, &(bobbin_task){open_last_gate, &set, .group = set.group}, NULL));
    EXPECT_OK(finish(helper));
    stage_strike(&set);
}

static int await_follower_of_delayed_member(void *arg)
{
    stage *set = arg;
    launch_and_forget(set, (bobbin_task){task_nothing, .group = set->group});
    bobbin_future *member =
        launch(set, (bobbin_task){task_nothing, .group = set->group, .delay = BOBBIN_SEC(1)});
    bobbin_future *follower =
        launch(set, (bobbin_task){task_nothing, .after = &member, .after_count = 1});
    bobbin_future_release(member);
    return (int)finish(follower);
}

SCENE(a_waiter_runs_what_is_ahead_once_its_tasks_source_is_held)
{
    stage set = stage_of(bobbin_config_single(), (bobbin_group_config){.limit = 1});
    EXPECT_OK(bobbin_invoke(set.pool, await_follower_of_delayed_member, &set, NULL));
    stage_strike(&set);
}
