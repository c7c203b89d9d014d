/* A saturated pool: engine/room.h, and the count of free workers in workers/idle.h. */
#include "model.h"

MODEL(blocked_submitter_gets_room_and_idleness_shows_every_effect, 700)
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

MODEL(worker_is_room_once_its_future_ends_and_not_before, 1200)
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

static void *submit_two(void *pool)
{
    for (int task = 0; task < 2; task++)
        CHECK(bobbin_invoke(pool, increment, &(int){0}, NULL) == BOBBIN_OK);
    return NULL;
}

MODEL(blocked_submitters_each_get_their_turn, 700)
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

MODEL(displaced_task_is_either_run_or_dropped, 600)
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

struct stream {
    bobbin_pool *pool;
    int runs[4];
    int accepted;
};

static void *submit_stream(void *subject)
{
    struct stream *stream = subject;
    for (size_t task = 0; task < COUNT_OF(stream->runs); task++)
        stream->accepted +=
            bobbin_execute(stream->pool, increment, &stream->runs[task]) == BOBBIN_OK;
    return NULL;
}

MODEL(termination_waits_for_tasks_that_their_submitter_runs, 500)
{
    bobbin_config config = bobbin_config_fixed(1);
    config.queue_capacity = either();
    config.policy = BOBBIN_POLICY_CALLER_RUNS;
    struct stream stream = {.pool = warm_pool(config)};
    os_thread submitter = model_start(submit_stream, &stream);
    dawdle();
    dawdle();
    CHECK(bobbin_drain(stream.pool, BOBBIN_FOREVER) == BOBBIN_OK);
    int runs = 0;
    for (size_t task = 0; task < COUNT_OF(stream.runs); task++)
        runs += stream.runs[task];
    os_thread_join(submitter);
    CHECK(runs == stream.accepted);
    bobbin_destroy(stream.pool);
}

/* The worker takes a task and stays in it, so that take is all that can tell of the room. */
MODEL(submitter_learns_of_the_place_that_a_take_leaves, 1200)
{
    bobbin_config config = in_any_of_the_orders(bobbin_config_fixed(1));
    config.queue_capacity = 1;
    config.policy = BOBBIN_POLICY_BLOCK;
    bobbin_pool *pool = warm_pool(config);
    os_word gate = 0;
    int runs[2] = {0};
    if (config.order != BOBBIN_LIFO && either())
        CHECK(bobbin_execute(pool, increment, &runs[0]) == BOBBIN_OK);
    CHECK(bobbin_execute(pool, pass_gate, &gate) == BOBBIN_OK);
    dawdle();
    CHECK(bobbin_execute(pool, increment, &runs[1]) == BOBBIN_OK);
    gate_open(&gate);
    bobbin_destroy(pool);
}

static int take_a_while(void *unused)
{
    (void)unused;
    for (int spell = 0; spell < 4; spell++)
        dawdle();
    return 0;
}

/* The same, where the head is open already, and so the take comes to no lock. */
MODEL(submitter_learns_of_the_place_that_a_ticket_leaves, 1000)
{
    bobbin_config config = bobbin_config_fixed(1);
    config.queue_capacity = 2;
    config.policy = BOBBIN_POLICY_ABORT;
    bobbin_pool *pool = pool_from(config);
    os_word gate = 0;
    bobbin_pause(pool);
    CHECK(bobbin_execute(pool, take_a_while, NULL) == BOBBIN_OK);
    CHECK(bobbin_execute(pool, pass_gate, &gate) == BOBBIN_OK);
    bobbin_resume(pool);
    /* Refusals follow the last count for as long as its mark stands. */
    for (int accepted = 0; accepted < 2; checker_yield())
        accepted += bobbin_execute(pool, take_a_while, NULL) == BOBBIN_OK;
    gate_open(&gate);
    bobbin_destroy(pool);
}

/* With no queue, only the worker's becoming free can. */
MODEL(submitter_learns_of_a_worker_that_becomes_free, 1200)
{
    bobbin_config config = bobbin_config_fixed(1);
    config.queue_capacity = 0;
    config.policy = BOBBIN_POLICY_BLOCK;
    bobbin_pool *pool = warm_pool(config);
    int runs = 0;
    for (int task = 0; task < 3; task++) {
        bobbin_future *future = NULL;
        bobbin_task next = {.run = increment, .arg = &runs};
        CHECK(bobbin_submit(pool, &next, either() ? &future : NULL) == BOBBIN_OK);
        dawdle();
        bobbin_future_release(future);
    }
    bobbin_destroy(pool);
    CHECK(runs == 3);
}
