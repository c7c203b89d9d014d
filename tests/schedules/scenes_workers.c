/* When workers must start, wake and leave. */
#include "stage.h"

#include <sched.h>

static int task_shut_down(void *pool)
{
    bobbin_shutdown(pool);
    return 0;
}

static void linger(void *door)
{
    gate_pass(door);
}

SCENE(stopping_a_trace_does_not_wait_for_the_terminated_hook)
{
    gate door = {0};
    bobbin_config config = bobbin_config_single();
    config.hooks = (bobbin_hooks){.context = &door, .terminated = linger};
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_trace_start(pool, "trace.json", 8));
    EXPECT_OK(bobbin_execute(pool, task_shut_down, pool));
    while (bobbin_get_stats(pool).state < BOBBIN_STATE_TIDYING)
        sched_yield();
    EXPECT_OK(bobbin_trace_stop(pool));
    gate_open(&door);
    bobbin_destroy(pool);
}

SCENE(stopping_a_trace_ends_the_thread_that_saves_it)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_trace_start(pool, REGULAR_FILE, 8));
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    scheduler_sleep(NULL, scheduler_now() + scheduler_choose(BOBBIN_SEC(1)));
    if (scheduler_choose(2) == 0)
        EXPECT_OK(bobbin_trace_stop(pool));
    bobbin_destroy(pool);
}

static int cancel_group(void *group)
{
    bobbin_group_cancel(group);
    return 0;
}

static int await_idleness(void *pool)
{
    return (int)bobbin_wait_idle(pool, BOBBIN_FOREVER);
}

struct last_call {
    bobbin_pool *pool;
    bobbin_group *group;
    outsider waiter, canceller;
};

/* The call that this is in keeps the pool from being idle, and is the last thing left in it. */
static void invite_company(void *subject, bobbin_status status, int result)
{
    (void)status, (void)result;
    struct last_call *call = subject;
    outsider_start(&call->waiter, await_idleness, call->pool);
    scheduler_sleep(NULL, scheduler_now() + BOBBIN_MS(10));
    outsider_start(&call->canceller, cancel_group, call->group);
}

RACY_SCENE(a_call_that_comes_as_the_pool_ends_strands_no_idle_waiter)
{
    struct last_call call = {.pool = pool_of(bobbin_config_single())};
    bobbin_task task = {.run = task_nothing, .arg = &call, .done = invite_company};
    EXPECT_OK(bobbin_group_create(&call.group, call.pool, NULL));
    bobbin_pause(call.pool);
    EXPECT_OK(bobbin_submit(call.pool, &task, NULL));
    bobbin_shutdown_now(call.pool, NULL, NULL);
    EXPECT_OK((bobbin_status)outsider_join(&call.waiter));
    outsider_join(&call.canceller);
    bobbin_group_destroy(call.group);
    bobbin_destroy(call.pool);
}

enum {
    PARTY = 4
};

/* Returns only when PARTY threads are in it at once. */
static int meet(void *arrivals)
{
    latch_raise(arrivals);
    latch_await(arrivals, PARTY);
    return 0;
}

static int fork_a_party(void *arrivals)
{
    bobbin_subtask guests[PARTY - 1];
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        bobbin_fork(&guests[i], meet, arrivals);
    meet(arrivals);
    for (size_t i = 0; i < COUNT_OF(guests); i++)
        bobbin_join(&guests[i]);
    return 0;
}

SCENE(thieves_call_each_other_until_every_fork_runs)
{
    machine_keep_fence_mode();
    latch arrivals = {0};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(PARTY));
    EXPECT_OK(bobbin_prestart(pool, scheduler_choose(PARTY + 1)));
    await_rest();
    EXPECT_OK(bobbin_invoke(pool, fork_a_party, &arrivals, NULL));
    bobbin_destroy(pool);
}

SCENE(a_shorter_keep_alive_reaches_the_longest_idle)
{
    gate door = {0};
    bobbin_config config = bobbin_config_cached();
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_execute(pool, task_pass_gate, &door));
    EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    scheduler_sleep(NULL, scheduler_now() + BOBBIN_SEC(10));
    gate_open(&door);
    await_rest();
    config.keep_alive = BOBBIN_SEC(5);
    EXPECT_OK(bobbin_configure(pool, &config));
    await_rest();
    EXPECT_STAT(pool, threads, 1);
    bobbin_destroy(pool);
}

SCENE(a_larger_core_starts_threads_for_the_backlog)
{
    latch arrivals = {0};
    bobbin_config config = bobbin_config_single();
    bobbin_pool *pool = pool_of(config);
    for (unsigned i = 0; i < PARTY; i++)
        EXPECT_OK(bobbin_execute(pool, meet, &arrivals));
    config.core_threads = config.max_threads = PARTY;
    EXPECT_OK(bobbin_configure(pool, &config));
    latch_await(&arrivals, PARTY);
    bobbin_destroy(pool);
}

static void meet_on_exit(void *arrivals, unsigned worker)
{
    (void)worker;
    meet(arrivals);
}

SCENE(a_slow_exit_hook_keeps_no_other_worker_from_leaving)
{
    latch arrivals = {0};
    bobbin_config config = bobbin_config_fixed(PARTY);
    config.hooks = (bobbin_hooks){.context = &arrivals, .thread_exit = meet_on_exit};
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_prestart(pool, PARTY));
    await_rest();
    bobbin_destroy(pool);
}

static int open_gate(void *door)
{
    gate_open(door);
    return 0;
}

/* Returns once another thread has started `run`, which opens the gate. */
static int fork_for_a_thief(bobbin_fn *run, gate *taken)
{
    bobbin_subtask fork;
    bobbin_fork(&fork, run, taken);
    gate_pass(taken);
    return bobbin_join(&fork);
}

static int fork_once_the_joiner_sleeps(void *taken)
{
    gate_open(taken);
    await_rest();
    return fork_for_a_thief(open_gate, &(gate){0});
}

static int fork_and_help_the_thief(void *taken)
{
    return fork_for_a_thief(fork_once_the_joiner_sleeps, taken);
}

SCENE(a_sleeping_joiner_hears_of_its_thiefs_forks)
{
    machine_keep_fence_mode();
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    EXPECT_OK(bobbin_invoke(pool, fork_and_help_the_thief, &(gate){0}, NULL));
    bobbin_destroy(pool);
}

static int meet_in_loop(void *arrivals, size_t begin, size_t end, unsigned slot)
{
    (void)begin, (void)end, (void)slot;
    return meet(arrivals);
}

typedef struct {
    bobbin_pool *pool;
    latch arrivals;
} venue;

static int bring_half_the_party(void *arg)
{
    venue *place = arg;
    return bobbin_for(place->pool, 0, PARTY / 2, 1, meet_in_loop, &place->arrivals);
}

SCENE(two_loops_that_block_both_get_help)
{
    venue place = {.pool = pool_of(bobbin_config_fixed(PARTY))};
    outsider other;
    outsider_start(&other, bring_half_the_party, &place);
    EXPECT_EQ(bring_half_the_party(&place), 0);
    EXPECT_EQ(outsider_join(&other), 0);
    bobbin_destroy(place.pool);
}

static int fail(void *unused)
{
    (void)unused;
    return 1;
}

/* With no delay, a periodic task is queued by its own submit, which then sees to a thread. */
static int await_periodic_tasks(void *set)
{
    for (unsigned i = 0; i < 8; i++)
        EXPECT_STATUS(finish(launch(set, (bobbin_task){fail, .period = 1, .delay = i % 2})),
                      BOBBIN_FAILED);
    return 0;
}

SCENE(a_pool_between_threads_drops_nothing)
{
    bobbin_config config = config_of(0, 1, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK);
    config.keep_alive = 0;
    stage set = {.pool = pool_of(config)};
    outsider other;
    outsider_start(&other, await_periodic_tasks, &set);
    await_periodic_tasks(&set);
    outsider_join(&other);
    stage_strike(&set);
}

static int meet_in_a_loop_once_the_joiner_sleeps(void *taken)
{
    latch arrivals = {0};
    gate_open(taken);
    await_rest();
    /* Two are here already. */
    latch_raise(&arrivals);
    latch_raise(&arrivals);
    return bobbin_for(bobbin_current_pool(), 0, PARTY / 2, 1, meet_in_loop, &arrivals);
}

static int fork_a_loop(void *taken)
{
    return fork_for_a_thief(meet_in_a_loop_once_the_joiner_sleeps, taken);
}

SCENE(a_sleeping_joiner_hears_of_its_thiefs_loop)
{
    machine_keep_fence_mode();
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    EXPECT_OK(bobbin_invoke(pool, fork_a_loop, &(gate){0}, NULL));
    bobbin_destroy(pool);
}

static int prestart_one(void *pool)
{
    return (int)bobbin_prestart(pool, 1);
}

static int start_a_trace(void *pool)
{
    return (int)bobbin_trace_start(pool, "trace.json", 8);
}

RACY_SCENE(a_call_that_holds_up_termination_sees_to_it)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    outsider caller;
    machine_set_shortage((shortage){THREADS, 0, FOR_GOOD});
    outsider_start(&caller, scheduler_choose(2) == 0 ? prestart_one : start_a_trace, pool);
    bobbin_shutdown(pool);
    outsider_join(&caller);
    EXPECT_OK(bobbin_wait_terminated(pool, BOBBIN_FOREVER));
    bobbin_destroy(pool);
}

static int exit_at_gate(void *door)
{
    gate_pass(door);
    return task_exit_thread(NULL);
}

SCENE(tasks_end_when_the_last_worker_cannot_be_replaced)
{
    stage set = {.pool = pool_of(bobbin_config_single())};
    EXPECT_OK(bobbin_execute(set.pool, exit_at_gate, &set.first));
    bobbin_future *queued = launch(&set, (bobbin_task){.run = task_nothing});
    machine_set_shortage((shortage){THREADS, 0, FOR_GOOD});
    gate_open(&set.first);
    EXPECT_STATUS(finish(queued), BOBBIN_NO_RESOURCES);
    stage_strike(&set);
}

static int pass_gate_in_loop(void *door, size_t begin, size_t end, unsigned slot)
{
    (void)begin, (void)end, (void)slot;
    return task_pass_gate(door);
}

static int loop_at_first_gate(void *arg)
{
    stage *set = arg;
    return bobbin_for(set->pool, 0, 2, 1, pass_gate_in_loop, &set->first);
}

/* The submit may count on a worker that then joins the loop, or that fails to start for it. */
RACY_SCENE(a_task_gets_a_thread_although_a_loop_wanted_the_same_one)
{
    bool is_refused = scheduler_choose(2) == 0;
    stage set = {.pool = pool_of(config_of(2, 3, 0, BOBBIN_POLICY_BLOCK))};
    outsider leader;
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    EXPECT_OK(bobbin_prestart(set.pool, !is_refused));
    machine_set_shortage((shortage){THREADS, 0, is_refused});
    outsider_start(&leader, loop_at_first_gate, &set);
    for (unsigned steps = scheduler_choose(200); steps > 0; steps--)
        scheduler_step(STEP_YIELD);
    /* If it is this submit's own thread that is refused, it can only wait for room. */
    bobbin_task task = {open_gate, .arg = &set.first};
    if (bobbin_submit_within(set.pool, &task, BOBBIN_SEC(1), NULL) != BOBBIN_OK) {
        EXPECT(is_refused);
        gate_open(&set.first);
    }
    outsider_join(&leader);
    machine_set_shortage(NO_SHORTAGE);
    stage_strike(&set);
}

/* The second submit may count on a worker that then joins the loop. */
RACY_SCENE(a_queue_that_is_left_over_full_gets_a_thread)
{
    stage set = {.pool = pool_of(config_of(2, 3, 1, BOBBIN_POLICY_BLOCK))};
    outsider leader;
    EXPECT_OK(bobbin_execute(set.pool, task_pass_gate, &set.last));
    EXPECT_OK(bobbin_prestart(set.pool, 1));
    outsider_start(&leader, loop_at_first_gate, &set);
    for (unsigned steps = scheduler_choose(200); steps > 0; steps--)
        scheduler_step(STEP_YIELD);
    for (unsigned i = 0; i < 2; i++)
        EXPECT_OK(bobbin_execute(set.pool, open_gate, &set.first));
    outsider_join(&leader);
    stage_strike(&set);
}

static int leave_a_spare_and_await_a_task(void *pool)
{
    gate door = {0};
    bobbin_block_begin();
    EXPECT_OK(bobbin_prestart(pool, 2));
    await_rest();
    bobbin_block_end();
    EXPECT_OK(bobbin_execute(pool, open_gate, &door));
    return task_pass_gate(&door);
}

SCENE(a_spare_hands_on_its_work_and_hears_of_a_shorter_keep_alive)
{
    bobbin_config config = bobbin_config_fixed(2);
    config.spare_threads = 1;
    config.keep_alive = BOBBIN_FOREVER;
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_invoke(pool, leave_a_spare_and_await_a_task, pool, NULL));
    await_rest();
    config.keep_alive = BOBBIN_SEC(1);
    EXPECT_OK(bobbin_configure(pool, &config));
    await_rest();
    EXPECT(scheduler_next_deadline() != BOBBIN_FOREVER);
    bobbin_destroy(pool);
}

/* The second item meets the first, so each needs a thread. */
static int meet_in_stage(void *arrivals, void *item)
{
    (void)item;
    meet(arrivals);
    return BOBBIN_PIPELINE_END;
}

static int begin_item(void *unused, void *item)
{
    (void)unused, (void)item;
    return 0;
}

static int meet_in_a_pipeline_once_the_joiner_sleeps(void *taken)
{
    static const bobbin_stage stages[] = {{.run = begin_item},
                                          {.run = meet_in_stage, .parallel = true}};
    latch arrivals = {0};
    gate_open(taken);
    await_rest();
    latch_raise(&arrivals);
    latch_raise(&arrivals);
    bobbin_pipeline pipeline = {stages, COUNT_OF(stages), &arrivals, .item_size = 1};
    return (int)bobbin_pipeline_run(bobbin_current_pool(), &pipeline, NULL);
}

static int fork_a_pipeline(void *taken)
{
    return fork_for_a_thief(meet_in_a_pipeline_once_the_joiner_sleeps, taken);
}

SCENE(a_sleeping_joiner_hears_of_its_thiefs_pipeline)
{
    machine_keep_fence_mode();
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    EXPECT_OK(bobbin_invoke(pool, fork_a_pipeline, &(gate){0}, NULL));
    bobbin_destroy(pool);
}

/* The timer may fire after the queue has stopped, and before the timers are swept. */
RACY_SCENE(a_stop_counts_a_timer_that_comes_due_meanwhile)
{
    stage set = {.pool = pool_of(bobbin_config_single())};
    bobbin_future *timer = launch(&set, (bobbin_task){.run = task_nothing, .delay = BOBBIN_US(1)});
    scheduler_sleep(NULL, scheduler_now() + BOBBIN_US(1));
    size_t dropped = bobbin_shutdown_now(set.pool, NULL, NULL);
    EXPECT_STATUS(finish(timer), dropped == 1 ? BOBBIN_SHUTDOWN : BOBBIN_OK);
    stage_strike(&set);
}
