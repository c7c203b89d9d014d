/* Tasks that come after others, against whatever may end them or wait for them. */
#include "stage.h"

enum {
    NODES = 5
};

static bobbin_pool *any_pool_of(unsigned size)
{
    static const size_t capacities[] = {0, 1, BOBBIN_UNBOUNDED};
    static const int64_t keep_alives[] = {0, BOBBIN_FOREVER};
    bobbin_config config = bobbin_config_fixed(size);
    config.core_threads = scheduler_choose(size + 1);
    config.queue_capacity = capacities[scheduler_choose(COUNT_OF(capacities))];
    config.keep_alive = keep_alives[scheduler_choose(COUNT_OF(keep_alives))];
    config.order = (bobbin_order)scheduler_choose(BOBBIN_ANY_ORDER + 1);
    return pool_of(config);
}

static bobbin_future *launch_after(stage *set, bobbin_task task, bobbin_future *source)
{
    task.after = &source;
    task.after_count = 1;
    return launch(set, task);
}

static int keep_promise(void *promise)
{
    bobbin_promise_end(promise, 0);
    return 0;
}

static int break_promise(void *promise)
{
    bobbin_promise_end(promise, 1);
    return 0;
}

static void count_end(void *count, bobbin_status status, int result)
{
    (void)status, (void)result;
    ++*(int *)count;
}

static int succeed_or_fail(void *unused)
{
    (void)unused;
    return scheduler_choose(4) == 0;
}

static void upset(stage *set, bobbin_future *future)
{
    unsigned kind = scheduler_choose(5);
    if (kind == 0)
        bobbin_future_cancel(future);
    else if (kind == 1)
        bobbin_group_cancel(set->group);
    else if (kind == 2)
        bobbin_shutdown(set->pool);
    else if (kind == 3)
        bobbin_shutdown_now(set->pool, NULL, NULL);
}

SCENE(a_random_graph_over_two_pools_ends_each_task_once)
{
    stage sets[] = {{.pool = any_pool_of(2)}, {.pool = any_pool_of(1)}};
    bobbin_group_config config = {.limit = scheduler_choose(3), .window = NODES};
    EXPECT_OK(bobbin_group_create(&sets[0].group, sets[0].pool, &config));
    bobbin_promise *promise;
    bobbin_future *futures[1 + NODES];
    int ends[NODES] = {0};
    outsider ender;
    EXPECT_OK(bobbin_promise_create(&promise, &futures[0]));
    unsigned ends_at = scheduler_choose(NODES);
    for (unsigned i = 0; i < NODES; i++) {
        stage *set = &sets[scheduler_choose(3) / 2];
        bobbin_future *after[] = {futures[scheduler_choose(i + 1)],
                                  futures[scheduler_choose(i + 1)]};
        bobbin_task task = {.run = succeed_or_fail,
                            .arg = &ends[i],
                            .done = count_end,
                            .group = scheduler_choose(2) ? set->group : NULL,
                            .delay = scheduler_choose(6) == 0 ? BOBBIN_US(5) : 0,
                            .after = after,
                            .after_count = COUNT_OF(after),
                            .after_mode = (bobbin_after)scheduler_choose(3)};
        futures[1 + i] = launch(set, task);
        if (i == ends_at)
            outsider_start(&ender, scheduler_choose(3) ? keep_promise : break_promise, promise);
    }
    upset(&sets[0], futures[scheduler_choose(1 + NODES)]);
    for (unsigned i = 0; i <= NODES; i++)
        bobbin_future_release(futures[i]);
    stage_strike(&sets[0]);
    stage_strike(&sets[1]);
    outsider_join(&ender);
    for (unsigned i = 0; i < NODES; i++)
        EXPECT_EQ(ends[i], 1);
}

SCENE(an_idle_pool_has_no_dependent_left_to_run)
{
    stage set = {.pool = any_pool_of(2)};
    latch runs = {0};
    bobbin_task task = {.run = task_raise_latch, .arg = &runs};
    bobbin_future *last = launch(&set, task);
    for (int i = 1; i < NODES; i++) {
        bobbin_future *source = last;
        last = launch_after(&set, task, source);
        bobbin_future_release(source);
    }
    EXPECT_OK(bobbin_wait_idle(set.pool, BOBBIN_FOREVER));
    EXPECT_EQ(latch_count(&runs), NODES);
    EXPECT_OK(finish(last));
    stage_strike(&set);
}

struct submission {
    bobbin_pool *pool;
    bobbin_task task;
};

static int submit_it(void *subject)
{
    struct submission *call = subject;
    return (int)bobbin_submit(call->pool, &call->task, NULL);
}

SCENE(a_submit_that_races_a_shutdown_is_refused_or_ends)
{
    bobbin_promise *promise;
    bobbin_future *source;
    int ends = 0;
    outsider submitting;
    EXPECT_OK(bobbin_promise_create(&promise, &source));
    struct submission call = {
        any_pool_of(1),
        {.run = task_nothing, .arg = &ends, .done = count_end, .after = &source, .after_count = 1}};
    EXPECT_OK(bobbin_invoke(call.pool, task_nothing, NULL, NULL));
    outsider_start(&submitting, submit_it, &call);
    bool stops = scheduler_choose(2);
    if (stops)
        bobbin_shutdown_now(call.pool, NULL, NULL);
    else
        bobbin_shutdown(call.pool);
    bool was_accepted = answer_to(&submitting) == BOBBIN_OK;
    if (!stops)
        bobbin_promise_end(promise, 0);
    bobbin_destroy(call.pool);
    EXPECT_EQ(ends, was_accepted);
    if (stops)
        bobbin_promise_end(promise, 0);
    bobbin_future_release(source);
}

static int await_whole_group(void *group)
{
    return (int)bobbin_group_wait(group, BOBBIN_FOREVER, NULL);
}

/* What it waits for is some way after a promise, and perhaps after a delay or a group's future. */
SCENE(the_only_worker_hears_of_each_task_that_it_must_run)
{
    stage set = {.pool = any_pool_of(1)};
    EXPECT_OK(bobbin_group_create(&set.group, set.pool,
                                  &(bobbin_group_config){.limit = scheduler_choose(2)}));
    bobbin_promise *promise;
    bobbin_future *futures[5];
    bobbin_task task = {.run = task_nothing};
    EXPECT_OK(bobbin_promise_create(&promise, &futures[0]));
    futures[1] = launch_after(
        &set, (bobbin_task){.run = task_nothing, .delay = BOBBIN_US(scheduler_choose(2) * 200)},
        futures[0]);
    futures[2] =
        launch_after(&set, (bobbin_task){.run = task_nothing, .group = set.group}, futures[1]);
    EXPECT_OK(bobbin_group_future(set.group, &futures[3]));
    futures[4] = launch_after(&set, task, futures[3]);
    unsigned awaited = scheduler_choose(COUNT_OF(futures));
    task = awaited == 0 ? (bobbin_task){.run = await_whole_group, .arg = set.group}
                        : (bobbin_task){.run = task_await_future, .arg = futures[awaited]};
    bobbin_future *waiter = launch(&set, task);
    if (scheduler_choose(2) == 0)
        await_rest();
    bobbin_promise_end(promise, 0);
    EXPECT_OK(finish(waiter));
    for (size_t i = 0; i < COUNT_OF(futures); i++)
        EXPECT_OK(finish(futures[i]));
    stage_strike(&set);
}

struct held_scene {
    stage set;
    bobbin_future *awaited;
};

static int await_once_let_in(void *context)
{
    struct held_scene *scene = context;
    gate_pass(&scene->set.first);
    return task_await_future(scene->awaited);
}

SCENE(the_only_worker_hears_that_its_task_is_held_behind_one_that_it_must_run)
{
    struct held_scene scene = {.set = {.pool = pool_of(bobbin_config_single())}};
    stage *set = &scene.set;
    EXPECT_OK(bobbin_group_create(&set->group, set->pool, &(bobbin_group_config){.limit = 1}));
    bobbin_promise *promise;
    bobbin_future *source;
    bobbin_task member = {.run = task_nothing, .group = set->group};
    EXPECT_OK(bobbin_promise_create(&promise, &source));
    bobbin_future *waiter = launch(set, (bobbin_task){.run = await_once_let_in, .arg = &scene});
    EXPECT_OK(bobbin_submit(set->pool, &member, NULL));
    scene.awaited = launch_after(set, member, source);
    gate_open(&set->first);
    await_rest();
    bobbin_promise_end(promise, 0);
    EXPECT_OK(finish(waiter));
    EXPECT_OK(finish(scene.awaited));
    EXPECT_OK(finish(source));
    stage_strike(set);
}

static void await_ending(void *future, bobbin_status status, int result)
{
    (void)status, (void)result;
    EXPECT_OK(bobbin_future_wait(*(bobbin_future **)future, BOBBIN_FOREVER, NULL));
}

/* The worker may have begun to search before it learns of the dependent, whose `done` then waits.
 */
SCENE(a_worker_that_skips_a_task_is_not_relied_on_to_search)
{
    stage set = {.pool = pool_of(bobbin_config_fixed(2))};
    bobbin_promise *promise;
    bobbin_future *kept;
    EXPECT_OK(bobbin_prestart(set.pool, 2));
    EXPECT_OK(bobbin_promise_create(&promise, &kept));
    await_rest();
    probe fails = {.hold = &set.first, .returns = 1};
    bobbin_task task = probe_task(&fails);
    task.release = NULL;
    bobbin_future *source = launch(&set, task);
    bobbin_future *skipped = launch_after(
        &set, (bobbin_task){.run = task_nothing, .arg = (void *)&kept, .done = await_ending},
        source);
    await_rest();
    gate_open(&set.first);
    EXPECT_OK(bobbin_execute(set.pool, keep_promise, promise));
    EXPECT_STATUS(finish(skipped), BOBBIN_SKIPPED);
    EXPECT_STATUS(finish(source), BOBBIN_FAILED);
    EXPECT_OK(finish(kept));
    stage_strike(&set);
}

SCENE(a_groups_future_ends_whoever_ends_the_last_plain_member)
{
    stage set = {.pool = any_pool_of(2)};
    latch runs = {0};
    bobbin_future *whole;
    EXPECT_OK(bobbin_group_create(&set.group, set.pool, NULL));
    for (int i = 0; i < 3; i++)
        EXPECT_OK(bobbin_submit(
            set.pool, &(bobbin_task){.run = task_raise_latch, .arg = &runs, .group = set.group},
            NULL));
    EXPECT_OK(bobbin_group_future(set.group, &whole));
    bobbin_future *next = launch_after(&set, (bobbin_task){.run = task_nothing}, whole);
    bobbin_future_release(whole);
    if (scheduler_choose(2) == 0)
        bobbin_group_cancel(set.group);
    bobbin_status status = finish(next);
    EXPECT_STATUS(status, latch_count(&runs) == 3 ? BOBBIN_OK : BOBBIN_SKIPPED);
    stage_strike(&set);
}

/* The worker may run the task, and decide whether to stay, before the submit has returned. */
RACY_SCENE(the_last_worker_retires_after_a_task_whose_source_had_ended)
{
    bobbin_config config = config_of(0, 1, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK);
    config.keep_alive = BOBBIN_MS(1);
    stage set = {.pool = pool_of(config)};
    bobbin_future *source = launch(&set, (bobbin_task){.run = task_nothing});
    EXPECT_OK(bobbin_future_wait(source, BOBBIN_FOREVER, NULL));
    EXPECT_OK(finish(launch_after(&set, (bobbin_task){.run = task_nothing}, source)));
    bobbin_future_release(source);
    scheduler_sleep(NULL, scheduler_now() + BOBBIN_SEC(1));
    await_rest();
    EXPECT_STAT(set.pool, threads, 0);
    stage_strike(&set);
}
