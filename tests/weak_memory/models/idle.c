/* The idle protocol of workers/idle.h, in a whole pool. A worker that waits for work has no
 * timeout, unless a model gives it one, so a lost wake-up is a deadlock. */
#include "model.h"

MODEL(no_task_is_stranded_behind_one_that_waits_for_it, 6000)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(2)));
    os_word gate = 0;
    bobbin_future *waiter = submitted(pool, (bobbin_task){.run = pass_gate, .arg = &gate});
    CHECK(bobbin_execute(pool, open_gate, &gate) == BOBBIN_OK);
    CHECK(outcome_of(waiter) == BOBBIN_OK);
    bobbin_destroy(pool);
}

MODEL(blocked_submitter_gets_room_and_idleness_shows_every_effect, 3000)
{
    bobbin_config config = bobbin_config_fixed(1 + either());
    config.queue_capacity = checker_choose(3);
    config.policy = BOBBIN_POLICY_BLOCK;
    bobbin_pool *pool = warm_pool(config);
    int runs[5] = {0};
    for (size_t task = 0; task < COUNT_OF(runs); task++)
        CHECK(bobbin_execute(pool, increment, &runs[task]) == BOBBIN_OK);
    CHECK(bobbin_wait_idle(pool, BOBBIN_FOREVER) == BOBBIN_OK);
    for (size_t task = 0; task < COUNT_OF(runs); task++)
        CHECK(runs[task] == 1);
    bobbin_destroy(pool);
}

MODEL(worker_is_room_once_its_future_ends_and_not_before, 3000)
{
    bobbin_config config = bobbin_config_fixed(1);
    config.queue_capacity = 0;
    config.policy = BOBBIN_POLICY_ABORT;
    bobbin_pool *pool = warm_pool(config);
    os_word gate = 0;
    bobbin_future *waiter = submitted(pool, (bobbin_task){.run = pass_gate, .arg = &gate});
    CHECK(bobbin_execute(pool, open_gate, &gate) == BOBBIN_REJECTED);
    gate_open(&gate);
    CHECK(outcome_of(waiter) == BOBBIN_OK);
    CHECK(bobbin_execute(pool, open_gate, &gate) == BOBBIN_OK);
    bobbin_destroy(pool);
}

MODEL(task_that_races_a_retirement_runs, 3000)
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

static void *submit_two(void *pool)
{
    for (int task = 0; task < 2; task++)
        CHECK(bobbin_invoke(pool, increment, &(int){0}, NULL) == BOBBIN_OK);
    return NULL;
}

MODEL(blocked_submitters_each_get_their_turn, 3000)
{
    bobbin_config config = bobbin_config_fixed(1);
    config.queue_capacity = either();
    config.policy = BOBBIN_POLICY_BLOCK;
    bobbin_pool *pool = warm_pool(config);
    os_thread other = model_start(submit_two, pool);
    submit_two(pool);
    os_thread_join(other);
    bobbin_destroy(pool);
}

static void count_end(void *ends, bobbin_status status, int result)
{
    CHECK(result == 0 && (status == BOBBIN_OK || status == BOBBIN_DISCARDED));
    increment(ends);
}

MODEL(displaced_task_is_either_run_or_dropped, 2000)
{
    bobbin_config config = bobbin_config_fixed(1 + either());
    config.queue_capacity = 2;
    config = in_any_of_the_orders(config);
    config.policy = BOBBIN_POLICY_DISCARD_OLDEST;
    bobbin_pool *pool = warm_pool(config);
    int calls[6] = {0};
    for (size_t index = 0; index < COUNT_OF(calls); index++) {
        bobbin_task task = {.run = increment, .arg = &calls[index], .done = count_end};
        CHECK(bobbin_submit(pool, &task, NULL) == BOBBIN_OK);
    }
    CHECK(bobbin_wait_idle(pool, BOBBIN_FOREVER) == BOBBIN_OK);
    uint64_t dropped = 0;
    for (size_t index = 0; index < COUNT_OF(calls); index++) {
        CHECK(calls[index] == 1 || calls[index] == 2);
        dropped += calls[index] == 1;
    }
    CHECK(bobbin_get_stats(pool).dropped == dropped);
    bobbin_destroy(pool);
}

static void *shut_down(void *pool)
{
    bobbin_shutdown(pool);
    return NULL;
}

MODEL(task_accepted_during_a_shutdown_runs, 3000)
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

MODEL(detached_pool_runs_its_tasks_and_frees_itself, 2000)
{
    bobbin_pool *pool = warm_pool(bobbin_config_fixed(2));
    int runs = 0;
    bobbin_future *future = submitted(pool, (bobbin_task){.run = increment, .arg = &runs});
    bobbin_detach(pool);
    CHECK(outcome_of(future) == BOBBIN_OK && runs == 1);
}
