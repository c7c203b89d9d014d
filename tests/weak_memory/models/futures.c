/* A header's word by itself, and then futures in a whole pool. */
#include "model.h"
#include "task/header.h"

enum {
    RESULT = 7
};

static void *run_and_end(void *subject)
{
    bobbin_future *header = subject;
    header->run(header->arg);
    if (header_end(header, BOBBIN_FAILED, RESULT) == REMAINS_HEADER)
        os_free(header);
    return NULL;
}

static void *maybe_wait_then_let_go(void *subject)
{
    bobbin_future *header = subject;
    const int *runs = header->arg;
    int64_t deadline = either() ? BOBBIN_FOREVER : os_now() + BOBBIN_MS(1);
    bool waits = either();
    while (waits && !header_has_ended(header))
        waits = header_sleep(header, header_watch(header), deadline);
    if (waits) {
        int result;
        CHECK(header_outcome(header, &result) == BOBBIN_FAILED && result == RESULT && *runs == 1);
    }
    if (header_drop_handle(header))
        os_free(header);
    return NULL;
}

/* Freeing it stands for disposal: twice is a use after free, and never is a leak. */
MODEL(header_is_disposed_of_once_and_after_every_use, 5000)
{
    int runs = 0;
    bobbin_future *header = os_allocate_lines(sizeof *header);
    header->run = increment;
    header->arg = &runs;
    header_add_handle(header);
    header_add_handle(header);
    os_thread worker = model_start(run_and_end, header);
    os_thread holder = model_start(maybe_wait_then_let_go, header);
    maybe_wait_then_let_go(header);
    os_thread_join(worker);
    os_thread_join(holder);
}

static void *drop_and_orphan(void *subject)
{
    bobbin_future *header = subject;
    header->drop_status = BOBBIN_CANCELLED;
    header_move(header, PLACE_DROPPED);
    header_move(header, PLACE_ORPHANED);
    return NULL;
}

MODEL(adopter_sees_why_its_orphan_was_dropped, 100)
{
    bobbin_future header = {0};
    os_thread dropper = model_start(drop_and_orphan, &header);
    while (!header_adopt(&header))
        checker_yield();
    CHECK(header.drop_status == BOBBIN_CANCELLED);
    os_thread_join(dropper);
}

struct errand {
    os_word started;
    int reason_to_stop;
};

static int run_until_cancelled(void *subject)
{
    struct errand *errand = subject;
    gate_open(&errand->started);
    while (!bobbin_cancelled())
        checker_yield();
    CHECK(errand->reason_to_stop == 1);
    return 0;
}

MODEL(cancelled_task_sees_what_its_canceller_did, 500)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    bobbin_group *group;
    CHECK(bobbin_group_create(&group, pool, NULL) == BOBBIN_OK);
    struct errand errand = {0};
    bobbin_future *future =
        submitted(pool, (bobbin_task){.run = run_until_cancelled, .arg = &errand, .group = group});
    gate_pass(&errand.started);
    errand.reason_to_stop = 1;
    unsigned way = checker_choose(3);
    if (way == 0)
        bobbin_future_cancel(future);
    else if (way == 1)
        bobbin_group_cancel(group);
    else
        bobbin_shutdown_now(pool, NULL, NULL);
    bobbin_group_destroy(group);
    outcome_of(future);
    bobbin_destroy(pool);
}

static void open_on_cancel(void *gate)
{
    gate_open(gate);
}

static int wait_for_cancel(void *unused)
{
    (void)unused;
    os_word *gate = os_allocate_lines(sizeof *gate);
    bobbin_on_cancel(open_on_cancel, gate);
    gate_pass(gate);
    bobbin_on_cancel(NULL, NULL);
    os_free(gate);
    return 0;
}

MODEL(cancel_or_timeout_wakes_a_task_that_listens, 500)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    bobbin_task task = {.run = wait_for_cancel, .timeout = either() ? BOBBIN_MS(1) : 0};
    bobbin_future *future = submitted(pool, task);
    if (task.timeout == 0 || either())
        bobbin_future_cancel(future);
    bobbin_status status = outcome_of(future);
    CHECK(status == BOBBIN_OK || status == BOBBIN_CANCELLED || status == BOBBIN_EXPIRED);
    bobbin_destroy(pool);
}

static int fail_on_third_run(void *runs)
{
    return ++*(int *)runs == 3;
}

MODEL(periodic_task_ends_with_every_run_shown, 300)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    int runs = 0;
    bobbin_task task = {.run = fail_on_third_run, .arg = &runs, .period = BOBBIN_MS(1)};
    bobbin_future *future = submitted(pool, task);
    if (bobbin_future_wait(future, BOBBIN_MS(2), NULL) == BOBBIN_TIMEOUT)
        bobbin_future_cancel(future);
    bobbin_status status = outcome_of(future);
    CHECK(status == BOBBIN_FAILED ? runs == 3 : status == BOBBIN_CANCELLED && runs <= 3);
    bobbin_destroy(pool);
}

static int invoke_another(void *pool)
{
    int runs = 0;
    CHECK(bobbin_invoke(pool, increment, &runs, NULL) == BOBBIN_OK && runs == 1);
    return 0;
}

MODEL(awaited_task_is_run_by_its_waiter_or_by_another_worker, 700)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(2));
    bobbin_future *first = submitted(pool, (bobbin_task){.run = invoke_another, .arg = pool});
    CHECK(bobbin_invoke(pool, invoke_another, pool, NULL) == BOBBIN_OK);
    CHECK(outcome_of(first) == BOBBIN_OK);
    bobbin_destroy(pool);
}

MODEL(headers_are_recycled_whoever_lets_go_last, 700)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1 + either()));
    int runs[5] = {0};
    for (size_t task = 0; task < COUNT_OF(runs); task++) {
        bobbin_future *future =
            submitted(pool, (bobbin_task){.run = increment, .arg = &runs[task]});
        bool cancelled = checker_choose(4) == 0 && bobbin_future_cancel(future) == BOBBIN_OK;
        if (either())
            bobbin_future_release(future);
        else
            CHECK(outcome_of(future) == (cancelled ? BOBBIN_CANCELLED : BOBBIN_OK) &&
                  runs[task] == !cancelled);
    }
    bobbin_destroy(pool);
}

static void *await_success(void *future)
{
    CHECK(outcome_of(future) == BOBBIN_OK);
    return NULL;
}

MODEL(futures_outlive_their_pool, 700)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    int runs = 0;
    bobbin_task task = {.run = increment, .arg = &runs};
    model_start(await_success, submitted(pool, task));
    bobbin_future *kept = submitted(pool, task);
    bobbin_destroy(pool);
    await_success(kept);
    CHECK(runs == 2);
}

static void *cancel_and_release(void *future)
{
    bobbin_future_cancel(future);
    bobbin_future_release(future);
    return NULL;
}

MODEL(cancel_may_race_the_destruction_of_the_pool, 500)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(1)));
    int runs = 0;
    model_start(cancel_and_release, submitted(pool, (bobbin_task){.run = increment, .arg = &runs}));
    bobbin_destroy(pool);
    CHECK(runs <= 1);
}

static int wait_for_a_delayed_task(void *pool)
{
    int runs = 0;
    bobbin_task task = {.run = increment, .arg = &runs, .delay = BOBBIN_MS(1)};
    CHECK(outcome_of(submitted(pool, task)) == BOBBIN_OK && runs == 1);
    return 0;
}

MODEL(waiting_worker_hears_that_its_task_is_due, 300)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    CHECK(bobbin_invoke(pool, wait_for_a_delayed_task, pool, NULL) == BOBBIN_OK);
    bobbin_destroy(pool);
}
