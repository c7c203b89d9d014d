/* Pools that feed or wait for each other. None of these has a cycle in the user's own waits. */
#include "support/support.h"

enum {
    MOST_POOLS = 5
};

/* A pool's only worker, which does `action` to the next pool once `go` opens. */
typedef struct station {
    bobbin_pool *pool;
    bobbin_group *group;
    struct station *next;
    bobbin_fn *action;
    gate go;
    probe running, backlog;
    latch served;
} station;

static bobbin_task errand(station *to)
{
    return (bobbin_task){.run = task_raise_latch, .arg = &to->served};
}

static int submit_to_queue(void *self)
{
    station *to = ((station *)self)->next;
    return (int)bobbin_execute(to->pool, task_raise_latch, &to->served);
}

static int submit_to_window(void *self)
{
    station *to = ((station *)self)->next;
    bobbin_task task = errand(to);
    task.group = to->group;
    return (int)bobbin_submit(to->pool, &task, NULL);
}

static int submit_and_wait(station *to, int64_t delay)
{
    bobbin_task task = errand(to);
    task.delay = delay;
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(to->pool, &task, &future));
    bobbin_status status = bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
    bobbin_future_release(future);
    return (int)status;
}

static int wait_for_task(void *self)
{
    return submit_and_wait(((station *)self)->next, 0);
}

static int wait_for_timer(void *self)
{
    return submit_and_wait(((station *)self)->next, BOBBIN_MS(20));
}

static int wait_for_group(void *self)
{
    station *to = ((station *)self)->next;
    bobbin_task task = errand(to);
    EXPECT_OK(bobbin_group_create(&task.group, to->pool, NULL));
    EXPECT_OK(bobbin_submit(to->pool, &task, NULL));
    bobbin_status status = bobbin_group_wait(task.group, BOBBIN_FOREVER, NULL);
    bobbin_group_destroy(task.group);
    return (int)status;
}

static int body_wait_for_task(void *self, size_t begin, size_t end, unsigned slot)
{
    (void)begin, (void)end, (void)slot;
    return wait_for_task(self);
}

static int wait_inside_loop(void *self)
{
    return bobbin_for(((station *)self)->next->pool, 0, 1, 1, body_wait_for_task, self);
}

static bobbin_fn *const actions[] = {submit_to_queue, submit_to_window, wait_for_task,
                                     wait_for_timer,  wait_for_group,   wait_inside_loop};

/* What `incoming` will meet is full. */
static void station_start(station *self, bobbin_fn *incoming)
{
    size_t capacity = incoming == submit_to_queue ? 1 : BOBBIN_UNBOUNDED;
    self->pool = pool_of(config_of(1, 1, capacity, BOBBIN_POLICY_BLOCK));
    EXPECT_OK(bobbin_group_create(&self->group, self->pool, &(bobbin_group_config){.window = 1}));
    self->running = (probe){.body = self->action, .context = self};
    probe_occupy(self->pool, &self->running, &self->go);
    bobbin_task task = probe_task(&self->backlog);
    task.group = self->group;
    EXPECT_OK(bobbin_submit(self->pool, &task, NULL));
}

static void run_ring(size_t size, rng *random)
{
    station ring[MOST_POOLS] = {0};
    for (size_t i = 0; i < size; i++) {
        ring[i].next = &ring[(i + 1) % size];
        ring[i].action = actions[rng_below(random, COUNT_OF(actions))];
    }
    for (size_t i = 0; i < size; i++)
        station_start(ring[i].next, ring[i].action);
    for (size_t i = 0; i < size; i++)
        gate_open(&ring[i].go);
    for (size_t i = 0; i < size; i++) {
        latch_await(&ring[i].served, 1);
        latch_await(&ring[i].running.dones, 1);
        EXPECT_ENDED(&ring[i].running, BOBBIN_OK);
    }
    for (size_t i = 0; i < size; i++) {
        bobbin_group_destroy(ring[i].group);
        pool_finish(ring[i].pool);
    }
}

static void ring_round(rng *random, int variant)
{
    run_ring(2 + (size_t)variant, random);
}

TEST_EACH(a_ring_of_pools_finishes_whatever_each_waits_for, MOST_POOLS - 1)
{
    for_each_seed(60, ring_round, variant);
}

static int submit_to_queue_noisily(void *self)
{
    latch_raise(&((station *)self)->served);
    return submit_to_queue(self);
}

TEST(pools_keep_their_back_pressure_until_a_cycle_closes)
{
    station ring[3] = {0};
    for (size_t i = 0; i < COUNT_OF(ring); i++) {
        ring[i].next = &ring[(i + 1) % COUNT_OF(ring)];
        ring[i].action = submit_to_queue_noisily;
        station_start(&ring[i], submit_to_queue);
    }
    for (size_t i = 0; i < 2; i++) {
        gate_open(&ring[i].go);
        latch_await(&ring[i].served, 1);
        threads_await_rest(&ring[i].running.thread, 1);
        EXPECT_STAT(ring[i].next->pool, queued, 1);
    }
    gate_open(&ring[2].go);
    for (size_t i = 0; i < COUNT_OF(ring); i++)
        latch_await(&ring[i].running.dones, 1);
    for (size_t i = 0; i < COUNT_OF(ring); i++) {
        bobbin_group_destroy(ring[i].group);
        pool_finish(ring[i].pool);
        EXPECT_EQ(latch_count(&ring[i].served), 2);
    }
}

/* Two pools of one thread, each of whose tasks has its pool to itself except while it waits. */
typedef struct side {
    bobbin_pool *pool;
    struct side *other;
    atomic_bool is_in_use;
} side;

static int use_side(void *subject)
{
    side *self = subject;
    EXPECT(!atomic_exchange(&self->is_in_use, true));
    spin_for(BOBBIN_US(5));
    self->is_in_use = false;
    return 0;
}

static int call_other_side(void *subject)
{
    side *self = subject;
    use_side(self);
    EXPECT_OK(bobbin_invoke(self->other->pool, use_side, self->other, NULL));
    return use_side(self);
}

TEST(two_single_pools_that_call_each_other_still_run_one_task_at_a_time)
{
    side sides[2] = {{pool_of(bobbin_config_single()), &sides[1], false},
                     {pool_of(bobbin_config_single()), &sides[0], false}};
    for (size_t i = 0; i < 2000; i++)
        EXPECT_OK(bobbin_execute(sides[i % 2].pool, call_other_side, &sides[i % 2]));
    EXPECT_OK(bobbin_wait_idle(sides[0].pool, BOBBIN_FOREVER));
    EXPECT_OK(bobbin_wait_idle(sides[1].pool, BOBBIN_FOREVER));
    pool_finish(sides[0].pool);
    pool_finish(sides[1].pool);
}

/* A task of `home` calls out, and what it calls needs another task of `home`. */
typedef struct {
    bobbin_pool *home, *away, *further;
    bobbin_group *group;
    gate forked, go;
    latch called_back;
} call_back;

static int call_home(void *subject)
{
    call_back *call = subject;
    return (int)bobbin_invoke(call->home, task_raise_latch, &call->called_back, NULL);
}

static int call_home_from_further(void *call)
{
    return (int)bobbin_invoke(((call_back *)call)->further, call_home, call, NULL);
}

static int call_out(void *call)
{
    return (int)bobbin_invoke(((call_back *)call)->away, call_home_from_further, call, NULL);
}

static int call_out_and_await_idle(void *call)
{
    EXPECT_OK(bobbin_execute(((call_back *)call)->away, call_home_from_further, call));
    return (int)bobbin_wait_idle(((call_back *)call)->away, BOBBIN_FOREVER);
}

static int call_out_when_stolen(void *call)
{
    gate_open(&((call_back *)call)->forked);
    return call_out(call);
}

static int join_a_fork_that_calls_out(void *call)
{
    bobbin_subtask fork;
    bobbin_fork(&fork, call_out_when_stolen, call);
    gate_pass(&((call_back *)call)->forked);
    return bobbin_join(&fork);
}

TEST_EACH(a_call_through_idle_pools_can_come_back_to_one_with_no_worker_left, 3)
{
    bobbin_fn *const callers[] = {call_out, call_out_and_await_idle, join_a_fork_that_calls_out};
    call_back call = {.home = pool_of(bobbin_config_fixed(variant == 2 ? 2 : 1)),
                      .away = pool_of(bobbin_config_fixed(4)),
                      .further = pool_of(bobbin_config_fixed(4))};
    EXPECT_OK(bobbin_invoke(call.home, callers[variant], &call, NULL));
    EXPECT_EQ(latch_count(&call.called_back), 1);
    pool_finish(call.away);
    pool_finish(call.further);
    pool_finish(call.home);
}

TEST(a_cycle_that_a_retirement_or_a_resume_closes_is_broken)
{
    call_back call = {.home = pool_of(bobbin_config_fixed(2)),
                      .away = pool_of(bobbin_config_single()),
                      .further = pool_of(bobbin_config_single())};
    gate hold = {0};
    probe spare = {0};
    probe caller = {.body = call_out, .context = &call};
    probe_occupy(call.home, &spare, &hold);
    probe_occupy(call.home, &caller, &call.go);
    gate_open(&call.go);
    AWAIT_STAT(call.home, queued, 1);
    RECONFIGURE(call.home, core_threads, 1);
    RECONFIGURE(call.home, max_threads, 1);
    gate_open(&hold);
    latch_await(&caller.dones, 1);

    probe again = {.body = call_out, .context = &call};
    gate go = {0};
    probe_occupy(call.home, &again, &go);
    bobbin_pause(call.home);
    gate_open(&go);
    AWAIT_STAT(call.home, queued, 1);
    EXPECT_EQ(latch_count(&call.called_back), 1);
    bobbin_resume(call.home);
    latch_await(&again.dones, 1);
    pool_finish(call.away);
    pool_finish(call.further);
    pool_finish(call.home);
}

/* The worker of `home` is only slow: what it waits for needs nothing of `home`. */
TEST(no_other_thread_runs_a_task_that_a_worker_will_get_to)
{
    station home = {.pool = pool_of(bobbin_config_single())};
    station away = {.pool = pool_of(bobbin_config_fixed(2)), .next = &home};
    probe slow = {.hold = &away.go};
    EXPECT_OK(probe_submit_with_future(away.pool, &slow));
    probe waiter = {.body = task_await_future, .context = slow.future};
    probe caller = {.body = wait_for_task, .context = &away};
    EXPECT_OK(probe_submit(home.pool, &waiter));
    latch_await(&waiter.runs, 1);
    EXPECT_OK(probe_submit(away.pool, &caller));
    AWAIT_STAT(home.pool, queued, 1);
    latch_await(&caller.runs, 1);
    threads_await_rest((int[]){waiter.thread, caller.thread}, 2);
    EXPECT_EQ(latch_count(&home.served), 0);
    gate_open(&away.go);
    pool_finish(away.pool);
    pool_finish(home.pool);
    EXPECT_OK(probe_finish(&slow));
}

static int await_member(void *subject)
{
    call_back *call = subject;
    gate_open(&call->forked);
    return (int)bobbin_group_wait(call->group, BOBBIN_FOREVER, NULL);
}

static int call_home_once_awaited(void *subject)
{
    call_back *call = subject;
    gate_open(&call->go);
    gate_pass(&call->forked);
    return call_home(call);
}

TEST(a_task_run_by_its_caller_is_not_starved_by_a_worker_that_waits_for_it)
{
    call_back call = {.home = pool_of(config_of(1, 1, 1, BOBBIN_POLICY_CALLER_RUNS))};
    EXPECT_OK(bobbin_group_create(&call.group, call.home, NULL));
    EXPECT_OK(bobbin_execute(call.home, task_pass_gate, &call.go));
    EXPECT_OK(bobbin_execute(call.home, await_member, &call));
    bobbin_task task = {.run = call_home_once_awaited, .arg = &call, .group = call.group};
    EXPECT_OK(bobbin_submit(call.home, &task, NULL));
    EXPECT_EQ(latch_count(&call.called_back), 1);
    EXPECT_OK(bobbin_wait_idle(call.home, BOBBIN_FOREVER));
    bobbin_group_destroy(call.group);
    pool_finish(call.home);
}

static void destroy_group(void *group)
{
    bobbin_group_destroy(group);
}

/* The member waits for a timer that the same call drops after the task whose `done` waits. */
TEST(shutdown_now_survives_a_done_that_waits_through_another_thread_for_a_later_drop)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_task timer = {.run = task_nothing, .delay = BOBBIN_SEC(3600)};
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &timer, &future));
    probe member = {.body = task_await_future, .context = future};
    bobbin_task task = probe_task(&member);
    EXPECT_OK(bobbin_group_create(&task.group, pool, NULL));
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    probe closer = {.on_done = destroy_group, .context = task.group};
    EXPECT_OK(probe_submit(pool, &closer));
    latch_await(&member.runs, 1);
    EXPECT_EQ(bobbin_shutdown_now(pool, NULL, NULL), 2);
    EXPECT_EQ(member.result, BOBBIN_SHUTDOWN);
    bobbin_future_release(future);
    pool_finish(pool);
}
