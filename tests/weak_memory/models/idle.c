/* The idle protocol of workers/idle.h, in a whole pool. A worker that waits for work has no
 * timeout, unless a model gives it one, so a lost wake-up is a deadlock. */
#include "model.h"

MODEL(no_task_is_stranded_behind_one_that_waits_for_it, 2500)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(2)));
    os_word gate = 0;
    bobbin_future *waiter = submitted(pool, (bobbin_task){.run = pass_gate, .arg = &gate});
    CHECK(bobbin_execute(pool, open_gate, &gate) == BOBBIN_OK);
    CHECK(outcome_of(waiter) == BOBBIN_OK);
    bobbin_destroy(pool);
}

static void ignore_task(void *context, const bobbin_task *task)
{
    (void)context, (void)task;
}

MODEL(no_task_is_stranded_by_a_look_at_the_queue, 1200)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(2)));
    os_word gate = 0;
    bobbin_pause(pool);
    bobbin_future *waiter = submitted(pool, (bobbin_task){.run = pass_gate, .arg = &gate});
    CHECK(bobbin_execute(pool, open_gate, &gate) == BOBBIN_OK);
    dawdle();
    bobbin_resume(pool);
    for (int look = 0; look < 3; look++) {
        dawdle();
        bobbin_each_queued(pool, ignore_task, NULL);
    }
    CHECK(outcome_of(waiter) == BOBBIN_OK);
    bobbin_destroy(pool);
}

MODEL(pool_is_not_idle_with_a_task_behind_a_tombstone, 1000)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(1)));
    int runs = 0;
    bobbin_pause(pool);
    bobbin_future *cancelled = submitted(pool, (bobbin_task){.run = increment, .arg = &runs});
    CHECK(bobbin_execute(pool, increment, &runs) == BOBBIN_OK);
    CHECK(bobbin_future_cancel(cancelled) == BOBBIN_OK);
    bobbin_resume(pool);
    while (bobbin_wait_idle(pool, 0) != BOBBIN_OK)
        checker_yield();
    CHECK(runs == 1);
    bobbin_future_release(cancelled);
    bobbin_destroy(pool);
}

MODEL(resume_reaches_a_worker_that_is_parking, 1500)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    bobbin_pause(pool);
    bobbin_future *future = submitted(pool, (bobbin_task){.run = increment, .arg = &(int){0}});
    dawdle();
    bobbin_resume(pool);
    CHECK(outcome_of(future) == BOBBIN_OK);
    bobbin_destroy(pool);
}

static int block_at_gate(void *gate)
{
    bobbin_block_begin();
    return pass_gate(gate);
}

MODEL(task_behind_a_blocked_worker_gets_a_spare, 600)
{
    bobbin_config config = in_any_of_the_orders(bobbin_config_fixed(1));
    config.spare_threads = 1;
    bobbin_pool *pool = warm_pool(config);
    os_word gate = 0;
    bobbin_future *blocked = submitted(pool, (bobbin_task){.run = block_at_gate, .arg = &gate});
    dawdle();
    CHECK(bobbin_execute(pool, open_gate, &gate) == BOBBIN_OK);
    CHECK(outcome_of(blocked) == BOBBIN_OK);
    CHECK(bobbin_invoke(pool, increment, &(int){0}, NULL) == BOBBIN_OK);
    bobbin_destroy(pool);
}

MODEL(idle_waiter_hears_of_the_last_worker, 1000)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(1 + either())));
    int runs = 0;
    for (int task = 1; task <= 2; task++) {
        CHECK(bobbin_execute(pool, increment, &runs) == BOBBIN_OK);
        dawdle();
        CHECK(bobbin_wait_idle(pool, BOBBIN_FOREVER) == BOBBIN_OK && runs == task);
    }
    bobbin_destroy(pool);
}

MODEL(task_that_races_a_retirement_runs, 700)
{
    bobbin_config config = bobbin_config_fixed(1);
    config.core_threads = 0;
    config.keep_alive = BOBBIN_MS(1);
    bobbin_pool *pool = pool_from(config);
    int runs = 0;
    for (int task = 1; task <= 2; task++)
        CHECK(bobbin_invoke(pool, increment, &runs, NULL) == BOBBIN_OK && runs == task);
    bobbin_destroy(pool);
}

static void *shut_down(void *pool)
{
    bobbin_shutdown(pool);
    return NULL;
}

MODEL(task_accepted_during_a_shutdown_runs, 700)
{
    bobbin_pool *pool = warm_pool(bobbin_config_fixed(1));
    os_thread closer = model_start(shut_down, pool);
    int runs = 0;
    int accepted = 0;
    for (int task = 0; task < 2; task++)
        accepted += bobbin_execute(pool, increment, &runs) == BOBBIN_OK;
    CHECK(bobbin_wait_terminated(pool, BOBBIN_FOREVER) == BOBBIN_OK && runs == accepted);
    os_thread_join(closer);
    bobbin_destroy(pool);
}

MODEL(detached_pool_runs_its_tasks_and_frees_itself, 500)
{
    bobbin_pool *pool = warm_pool(bobbin_config_fixed(2));
    int runs = 0;
    bobbin_future *future = submitted(pool, (bobbin_task){.run = increment, .arg = &runs});
    bobbin_detach(pool);
    CHECK(outcome_of(future) == BOBBIN_OK && runs == 1);
}

static void open_on_thread_exit(void *gate, unsigned index)
{
    (void)index;
    gate_open(gate);
}

MODEL(worker_that_is_parking_learns_that_it_must_retire, 1000)
{
    os_word gate = 0;
    bobbin_config config = bobbin_config_fixed(1 + either());
    config.hooks = (bobbin_hooks){.context = &gate, .thread_exit = open_on_thread_exit};
    bobbin_pool *pool = warm_pool(config);
    config.core_timeout = true;
    config.keep_alive = BOBBIN_MS(1);
    CHECK(bobbin_configure(pool, &config) == BOBBIN_OK);
    gate_pass(&gate);
    bobbin_destroy(pool);
}

struct handshake {
    void (*make_work)(void);
    ATOMIC(unsigned) parked;
    bool saw_parker;
};

static void *make_work_and_look(void *subject)
{
    struct handshake *handshake = subject;
    handshake->make_work();
    handshake->saw_parker = load_seq_cst(&handshake->parked) != 0;
    return NULL;
}

void check_parker_is_seen_or_sees(void (*make_work)(void), bool (*finds_work)(void))
{
    struct handshake handshake = {.make_work = make_work};
    os_thread maker = model_start(make_work_and_look, &handshake);
    dawdle();
    add_seq_cst(&handshake.parked, 1);
    bool found = finds_work();
    os_thread_join(maker);
    CHECK(found || handshake.saw_parker);
}
