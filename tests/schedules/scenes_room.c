/* When a submitter that waits for room must wake. */
#include "stage.h"

static int wait_for_room_with_a_timeout(void *pool)
{
    await_rest();
    bobbin_task task = {task_nothing, .timeout = BOBBIN_SEC(1)};
    EXPECT_STATUS(bobbin_submit_within(pool, &task, BOBBIN_MS(10), NULL), BOBBIN_TIMEOUT);
    return 0;
}

/* A timer thread that left for want of timers would wake the submitter, to start another. */
SCENE(a_follow_up_that_waits_for_room_starts_one_timer_thread)
{
    bobbin_pool *pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_BLOCK));
    EXPECT_OK(bobbin_execute(pool, wait_for_room_with_a_timeout, pool));
    bobbin_destroy(pool);
    EXPECT_EQ(threads_started(), 2);
}

static int execute_nothing(void *pool)
{
    return (int)bobbin_execute(pool, task_nothing, NULL);
}

static int submit_patiently(void *pool)
{
    return (int)bobbin_submit_within(pool, &(bobbin_task){.run = task_nothing}, BOBBIN_FOREVER,
                                     NULL);
}

static void block_in(outsider *waiter, bobbin_fn *call, bobbin_pool *pool)
{
    outsider_start(waiter, call, pool);
    await_rest();
}

/* Its one worker is at the last gate, and it has a single place in its queue or none. */
static void occupy(stage *set, size_t capacity, bobbin_policy policy)
{
    *set = (stage){.pool = pool_of(config_of(1, 1, capacity, policy))};
    EXPECT_OK(bobbin_execute(set->pool, task_pass_gate, &set->last));
    await_rest();
}

SCENE(a_new_policy_reaches_the_back_of_the_line)
{
    stage set;
    outsider front;
    outsider back;
    occupy(&set, 0, BOBBIN_POLICY_BLOCK);
    block_in(&front, submit_patiently, set.pool);
    block_in(&back, execute_nothing, set.pool);
    bobbin_config config = config_of(1, 1, 0, BOBBIN_POLICY_ABORT);
    EXPECT_OK(bobbin_configure(set.pool, &config));
    EXPECT_STATUS(answer_to(&back), BOBBIN_REJECTED);
    gate_open(&set.last);
    EXPECT_OK(answer_to(&front));
    stage_strike(&set);
}

SCENE(a_resume_lets_the_back_of_the_line_run_its_own_task)
{
    stage set;
    outsider front;
    outsider back;
    occupy(&set, 0, BOBBIN_POLICY_CALLER_RUNS);
    bobbin_pause(set.pool);
    block_in(&front, submit_patiently, set.pool);
    block_in(&back, execute_nothing, set.pool);
    bobbin_resume(set.pool);
    EXPECT_OK(answer_to(&back));
    gate_open(&set.last);
    EXPECT_OK(answer_to(&front));
    stage_strike(&set);
}

static void expect_to_get_in(void *waiter)
{
    EXPECT_OK(answer_to(waiter));
}

static void join_when_done(void *waiter, bobbin_status status, int result)
{
    EXPECT(status == BOBBIN_CANCELLED && result == 0);
    expect_to_get_in(waiter);
}

SCENE(a_cancel_makes_room)
{
    stage set;
    outsider waiter;
    occupy(&set, 1, BOBBIN_POLICY_BLOCK);
    bobbin_future *queued = launch(&set, (bobbin_task){.run = task_nothing});
    block_in(&waiter, execute_nothing, set.pool);
    EXPECT_OK(bobbin_future_cancel(queued));
    expect_to_get_in(&waiter);
    bobbin_future_release(queued);
    stage_strike(&set);
}

SCENE(a_cancel_makes_room_before_it_calls_done)
{
    stage set;
    outsider waiter;
    occupy(&set, 1, BOBBIN_POLICY_BLOCK);
    bobbin_future *queued =
        launch(&set, (bobbin_task){task_nothing, &waiter, .done = join_when_done});
    block_in(&waiter, execute_nothing, set.pool);
    EXPECT_OK(bobbin_future_cancel(queued));
    bobbin_future_release(queued);
    stage_strike(&set);
}

static int join_outsider(void *waiter)
{
    return outsider_join(waiter);
}

static int help_with_the_task_that_fills_the_queue(void *arg)
{
    stage *set = arg;
    outsider waiter;
    bobbin_future *queued = launch(set, (bobbin_task){join_outsider, .arg = &waiter});
    block_in(&waiter, execute_nothing, set->pool);
    return (int)finish(queued);
}

SCENE(helping_makes_room_before_the_task_runs)
{
    stage set = {.pool = pool_of(config_of(1, 1, 1, BOBBIN_POLICY_BLOCK))};
    EXPECT_OK(bobbin_invoke(set.pool, help_with_the_task_that_fills_the_queue, &set, NULL));
    stage_strike(&set);
}

static void expect_to_be_shut_out(void *waiter)
{
    EXPECT_STATUS(answer_to(waiter), BOBBIN_SHUTDOWN);
}

static int listen_until_cancelled(void *waiter)
{
    bobbin_on_cancel(expect_to_be_shut_out, waiter);
    return task_sleep_until_cancelled(NULL);
}

SCENE(a_stop_refuses_submitters_before_it_interrupts_tasks)
{
    outsider waiter;
    bobbin_pool *pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_BLOCK));
    EXPECT_OK(bobbin_execute(pool, listen_until_cancelled, &waiter));
    block_in(&waiter, execute_nothing, pool);
    bobbin_shutdown_now(pool, NULL, NULL);
    bobbin_destroy(pool);
}

SCENE(a_prestarted_thread_is_room_for_whoever_could_not_start_one)
{
    stage set = {.pool = pool_of(config_of(2, 2, 0, BOBBIN_POLICY_BLOCK))};
    outsider waiter;
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    machine_set_shortage((shortage){THREADS, 0, FOR_GOOD});
    block_in(&waiter, execute_nothing, set.pool);
    machine_set_shortage(NO_SHORTAGE);
    EXPECT_OK(bobbin_prestart(set.pool, 1));
    expect_to_get_in(&waiter);
    stage_strike(&set);
}

SCENE(a_removal_makes_room_for_all_who_fit)
{
    stage set;
    outsider waiters[2];
    occupy(&set, COUNT_OF(waiters), BOBBIN_POLICY_BLOCK);
    EXPECT_OK(bobbin_group_create(&set.group, set.pool, NULL));
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        EXPECT_OK(bobbin_submit(set.pool, &(bobbin_task){task_nothing, .group = set.group}, NULL));
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        block_in(&waiters[i], execute_nothing, set.pool);
    if (scheduler_choose(2) == 0)
        EXPECT_EQ(bobbin_remove_if(set.pool, match_all, NULL), COUNT_OF(waiters));
    else
        bobbin_group_cancel(set.group);
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        expect_to_get_in(&waiters[i]);
    stage_strike(&set);
}

static int block_until_another_gets_in(void *pool)
{
    outsider waiter;
    block_in(&waiter, execute_nothing, pool);
    bobbin_block_begin();
    return outsider_join(&waiter);
}

SCENE(a_worker_that_blocks_makes_room_for_another)
{
    bobbin_config config = config_of(1, 1, 0, BOBBIN_POLICY_BLOCK);
    config.spare_threads = 1;
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_invoke(pool, block_until_another_gets_in, pool, NULL));
    bobbin_destroy(pool);
}

/* A pool that has rejected one task rejects the next unasked, until it hears of room. */
RACY_SCENE(a_worker_is_room_once_its_task_is_seen_to_end)
{
    stage set = {.pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_ABORT))};
    EXPECT_OK(bobbin_prestart(set.pool, 1));
    if (scheduler_choose(3) != 0)
        EXPECT_OK(bobbin_group_create(&set.group, set.pool, NULL));
    /* With a place in the queue, a member can do without a header. */
    bobbin_config config = config_of(1, 1, 1, BOBBIN_POLICY_ABORT);
    EXPECT_OK(bobbin_configure(set.pool, &config));
    bobbin_future *future = NULL;
    bobbin_task task = {task_pass_gate, &set.first, .group = set.group};
    EXPECT_OK(bobbin_submit(set.pool, &task, set.group && scheduler_choose(2) ? NULL : &future));
    await_rest();
    config.queue_capacity = 0;
    EXPECT_OK(bobbin_configure(set.pool, &config));
    EXPECT_EQ(execute_nothing(set.pool), BOBBIN_REJECTED);
    gate_open(&set.first);
    EXPECT_OK(future ? finish(future) : bobbin_group_wait(set.group, BOBBIN_FOREVER, NULL));
    EXPECT_EQ(execute_nothing(set.pool), BOBBIN_OK);
    stage_strike(&set);
}

static int be_rejected_while_helped(void *arg, size_t begin, size_t end, unsigned slot)
{
    stage *set = arg;
    (void)begin, (void)end;
    if (slot == 0) {
        await_rest();
        EXPECT_EQ(execute_nothing(set->pool), BOBBIN_REJECTED);
        gate_open(&set->first);
    }
    gate_pass(&set->first);
    return 0;
}

SCENE(a_worker_is_room_once_the_loop_that_it_helped_returns)
{
    stage set = {.pool = pool_of(config_of(2, 2, 0, BOBBIN_POLICY_ABORT))};
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    EXPECT_EQ(bobbin_for(set.pool, 0, 2, 1, be_rejected_while_helped, &set), 0);
    EXPECT_EQ(execute_nothing(set.pool), BOBBIN_OK);
    stage_strike(&set);
}

typedef struct {
    bobbin_pool *upstream, *downstream;
} circuit;

static int await_the_feeder(void *arg)
{
    circuit *pools = arg;
    bobbin_future *feeder = NULL;
    EXPECT_OK(bobbin_submit(pools->downstream,
                            &(bobbin_task){execute_nothing, .arg = pools->upstream}, &feeder));
    await_rest();
    return (int)finish(feeder);
}

SCENE(a_wait_that_closes_a_cycle_lets_a_submitter_pass_the_bound)
{
    circuit pools = {.upstream = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_BLOCK)),
                     .downstream = pool_of(bobbin_config_single())};
    EXPECT_OK(bobbin_invoke(pools.upstream, await_the_feeder, &pools, NULL));
    bobbin_destroy(pools.downstream);
    bobbin_destroy(pools.upstream);
}
