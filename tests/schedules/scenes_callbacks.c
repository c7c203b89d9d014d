/* Callbacks and hooks that take their time, or wait for the pool. */
#include "stage.h"

/* Its `done` is called on the timer thread, if no worker is free for a millisecond. */
static bobbin_future *launch_to_expire(stage *set, void (*done)(void *, bobbin_status, int))
{
    return launch(set, (bobbin_task){task_nothing, set, .done = done, .timeout = BOBBIN_MS(1)});
}

static int await_a_delayed_task(void *set)
{
    bobbin_future *delayed = launch(set, (bobbin_task){task_nothing, .delay = BOBBIN_SEC(1)});
    if (scheduler_choose(2) == 0)
        EXPECT_OK(
            finish(launch(set, (bobbin_task){task_nothing, .after = &delayed, .after_count = 1})));
    return (int)finish(delayed);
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
    bobbin_future *awaited = NULL;
    switch (scheduler_choose(4)) {
    case 0:
        EXPECT_STATUS(bobbin_group_wait(set->group, BOBBIN_FOREVER, NULL), BOBBIN_DEADLOCK);
        break;
    case 1:
        EXPECT_OK(bobbin_group_future(set->group, &awaited));
        break;
    case 2:
        awaited = launch(
            set, (bobbin_task){task_nothing, .after = &periodic, .after_count = 1,
                               .after_mode = (bobbin_after)scheduler_choose(BOBBIN_AFTER_ANY + 1)});
        break;
    default:
        break;
    }
    if (awaited)
        EXPECT_STATUS(finish(awaited), BOBBIN_DEADLOCK);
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

static int await_cancel(void *door)
{
    task_sleep_until_cancelled(NULL);
    gate_open(door);
    return 0;
}

static void pass_gate_when_shown(void *door, const bobbin_task *unstarted)
{
    (void)unstarted;
    gate_pass(door);
}

SCENE(a_stop_interrupts_tasks_before_it_shows_the_queue)
{
    stage set = {.pool = pool_of(bobbin_config_single())};
    EXPECT_OK(bobbin_execute(set.pool, await_cancel, &set.first));
    EXPECT_OK(bobbin_execute(set.pool, task_nothing, NULL));
    await_rest();
    EXPECT_EQ(bobbin_shutdown_now(set.pool, pass_gate_when_shown, &set.first), 1);
    stage_strike(&set);
}

/* As it would if it ran some other pool's task that exits. */
static void open_gate_and_exit(void *door)
{
    gate_open(door);
    task_exit_thread(NULL);
}

static int exit_whoever_cancels(void *door)
{
    bobbin_on_cancel(open_gate_and_exit, door);
    return task_pass_gate(door);
}

static int stop_pool(void *pool)
{
    return (int)bobbin_shutdown_now(pool, NULL, NULL);
}

SCENE(a_stop_reaches_every_task_although_its_thread_exits)
{
    stage set = {.pool = pool_of(bobbin_config_fixed(2))};
    outsider stopper;
    EXPECT_OK(bobbin_execute(set.pool, exit_whoever_cancels, &set.first));
    await_rest();
    EXPECT_OK(bobbin_execute(set.pool, await_cancel, &set.last));
    await_rest();
    outsider_start(&stopper, stop_pool, set.pool);
    outsider_join(&stopper);
    gate_pass(&set.last);
    stage_strike(&set);
}

/* One thread waits for the victim, which another thread is going to drop. */
typedef struct {
    stage set;
    bobbin_future *waiter, *victim;
    bobbin_promise *promise; /* of `waiter`, if that is no task */
} plot;

static int await_victim(void *arg)
{
    plot *story = arg;
    gate_pass(&story->set.first);
    bobbin_status status = story->set.group
                               ? bobbin_group_wait(story->set.group, BOBBIN_FOREVER, NULL)
                               : bobbin_future_wait(story->victim, BOBBIN_FOREVER, NULL);
    EXPECT(status == BOBBIN_CANCELLED || status == BOBBIN_SKIPPED);
    bobbin_promise_end(story->promise, 0);
    return 0;
}

static void await_waiter_when_done(void *story, bobbin_status status, int result)
{
    EXPECT(status == BOBBIN_CANCELLED && result == 0);
    EXPECT_OK(finish(((plot *)story)->waiter));
}

SCENE(a_waiter_ends_a_dropped_task_that_is_behind_a_blocked_done)
{
    plot story = {.set = {.pool = pool_of(bobbin_config_single())}};
    stage *set = &story.set;
    if (scheduler_choose(2) == 0)
        EXPECT_OK(bobbin_group_create(&set->group, set->pool, NULL));
    story.waiter = launch(set, (bobbin_task){await_victim, .arg = &story});
    bobbin_pause(set->pool);
    bobbin_future_release(
        launch(set, (bobbin_task){task_nothing, &story, .done = await_waiter_when_done}));
    bobbin_future *dropped = launch(set, (bobbin_task){task_nothing, .group = set->group});
    story.victim = dropped;
    if (scheduler_choose(2) == 0)
        story.victim =
            launch(set, (bobbin_task){task_nothing, .after = &dropped, .after_count = 1});
    gate_open(&set->first);
    await_rest();
    EXPECT_EQ(bobbin_remove_if(set->pool, match_all, NULL), 2);
    if (story.victim != dropped)
        bobbin_future_release(story.victim);
    bobbin_future_release(dropped);
    stage_strike(set);
}

static int shrink_the_pool_under_a_done(void *arg)
{
    plot *story = arg;
    bobbin_config config = bobbin_get_config(story->set.pool);
    config.core_threads = config.max_threads = 1;
    gate_pass(&story->set.last);
    await_rest();
    EXPECT_OK(bobbin_configure(story->set.pool, &config));
    await_rest();
    return 0;
}

static void release_waiter_and_invoke(void *arg, bobbin_status status, int result)
{
    stage *set = arg;
    EXPECT(status == BOBBIN_CANCELLED && result == 0);
    gate_open(&set->first);
    gate_open(&set->last);
    EXPECT_OK(bobbin_invoke(set->pool, task_nothing, NULL, NULL));
}

SCENE(a_done_helps_once_the_only_workers_left_wait_for_it)
{
    plot story = {.set = {.pool = pool_of(bobbin_config_fixed(2))}};
    stage *set = &story.set;
    story.waiter = launch(set, (bobbin_task){await_victim, .arg = &story});
    EXPECT_OK(bobbin_execute(set->pool, shrink_the_pool_under_a_done, &story));
    story.victim = launch(set, (bobbin_task){task_nothing, set, .done = release_waiter_and_invoke});
    EXPECT_OK(bobbin_future_cancel(story.victim));
    EXPECT_OK(finish(story.waiter));
    bobbin_future_release(story.victim);
    stage_strike(set);
}

SCENE(an_outsider_ends_a_dropped_task_that_is_behind_a_blocked_done)
{
    plot story = {.set = {.pool = pool_of(bobbin_config_single())}};
    stage *set = &story.set;
    outsider waiter;
    if (scheduler_choose(2) == 0)
        EXPECT_OK(bobbin_group_create(&set->group, set->pool, NULL));
    EXPECT_OK(bobbin_promise_create(&story.promise, &story.waiter));
    bobbin_pause(set->pool);
    bobbin_future_release(
        launch(set, (bobbin_task){task_nothing, &story, .done = await_waiter_when_done}));
    story.victim = launch(set, (bobbin_task){task_nothing, .group = set->group});
    gate_open(&set->first);
    outsider_start(&waiter, await_victim, &story);
    await_rest();
    EXPECT_EQ(bobbin_remove_if(set->pool, match_all, NULL), 2);
    outsider_join(&waiter);
    bobbin_future_release(story.victim);
    stage_strike(set);
}

static void await_chain_when_done(void *arg, bobbin_status status, int result)
{
    plot *story = arg;
    EXPECT(status == BOBBIN_EXPIRED && result == 0);
    bobbin_future *delayed =
        launch(&story->set, (bobbin_task){task_nothing, .delay = BOBBIN_SEC(1),
                                          .after = &story->victim, .after_count = 1});
    bobbin_future *last =
        launch(&story->set, (bobbin_task){task_nothing, .after = &delayed, .after_count = 1});
    EXPECT_STATUS(finish(last), BOBBIN_DEADLOCK);
    bobbin_future_release(delayed);
}

SCENE(the_timer_thread_stops_waiting_for_a_task_whose_source_is_scheduled)
{
    plot story = {.set = {.pool = pool_of(bobbin_config_single())}};
    story.victim = launch(&story.set, (bobbin_task){task_pass_gate, .arg = &story.set.first});
    bobbin_future *expired =
        launch(&story.set, (bobbin_task){task_nothing, &story, .done = await_chain_when_done,
                                         .timeout = BOBBIN_MS(1)});
    await_rest();
    gate_open(&story.set.first);
    EXPECT_STATUS(finish(expired), BOBBIN_EXPIRED);
    bobbin_future_release(story.victim);
    stage_strike(&story.set);
}
