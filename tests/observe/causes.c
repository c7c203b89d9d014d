/* Each drop and refusal has its cause in the metrics, in Prometheus's text and in a trace. */
#include "output.h"

#include <stdio.h>

static const bobbin_task victim = {.run = task_nothing, .name = "victim"};

static void cancel(bobbin_pool *pool)
{
    EXPECT_OK(bobbin_submit(pool, &victim, NULL));
    EXPECT_EQ(bobbin_remove_if(pool, match_arg, NULL), 1);
}

static void expire(bobbin_pool *pool)
{
    bobbin_task task = victim;
    task.timeout = BOBBIN_US(1);
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    AWAIT_STAT(pool, dropped, 1);
}

static void skip(bobbin_pool *pool)
{
    bobbin_promise *promise;
    bobbin_future *failed;
    EXPECT_OK(bobbin_promise_create(&promise, &failed));
    bobbin_task task = victim;
    task.after = &failed;
    task.after_count = 1;
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    EXPECT_LINE(scrape(&pool, 1), "bobbin_waiting_tasks{pool=\"bobbin\"} 1");
    bobbin_promise_end(promise, 1);
    bobbin_future_release(failed);
}

static void stop(bobbin_pool *pool)
{
    EXPECT_OK(bobbin_submit(pool, &victim, NULL));
    EXPECT_EQ(bobbin_shutdown_now(pool, NULL, NULL), 1);
}

static bobbin_status overflow(bobbin_pool *pool, bobbin_policy policy)
{
    RECONFIGURE(pool, queue_capacity, 0);
    *(bobbin_policy *)bobbin_get_config(pool).hooks.context = policy;
    return bobbin_submit(pool, &victim, NULL);
}

static void discard(bobbin_pool *pool)
{
    EXPECT_OK(overflow(pool, BOBBIN_POLICY_DISCARD));
}

static void reject(bobbin_pool *pool)
{
    EXPECT_STATUS(overflow(pool, BOBBIN_POLICY_ABORT), BOBBIN_REJECTED);
}

static void pick_no_policy(bobbin_pool *pool)
{
    EXPECT_STATUS(overflow(pool, (bobbin_policy)(BOBBIN_POLICY_DISCARD_OLDEST + 1)),
                  BOBBIN_INVALID);
}

static void time_out(bobbin_pool *pool)
{
    RECONFIGURE(pool, queue_capacity, 0);
    EXPECT_STATUS(bobbin_submit_within(pool, &victim, 0, NULL), BOBBIN_TIMEOUT);
}

static void come_late(bobbin_pool *pool)
{
    bobbin_shutdown(pool);
    EXPECT_STATUS(bobbin_submit(pool, &victim, NULL), BOBBIN_SHUTDOWN);
}

static const struct loss {
    void (*provoke)(bobbin_pool *pool);
    const char *word;
    bobbin_status cause;
    bool dropped;
} losses[] = {
    {cancel, "cancelled", BOBBIN_CANCELLED, true},
    {expire, "expired", BOBBIN_EXPIRED, true},
    {skip, "skipped", BOBBIN_SKIPPED, true},
    {stop, "shutdown", BOBBIN_SHUTDOWN, true},
    {discard, "discarded", BOBBIN_DISCARDED, true},
    {reject, "rejected", BOBBIN_REJECTED, false},
    {pick_no_policy, "invalid", BOBBIN_INVALID, false},
    {time_out, "timeout", BOBBIN_TIMEOUT, false},
    {come_late, "shutdown", BOBBIN_SHUTDOWN, false},
};

static bobbin_policy policy_in_context(void *policy, const bobbin_task *task)
{
    (void)task;
    return *(bobbin_policy *)policy;
}

static void expect_counted(bobbin_pool *pool, const struct loss *loss)
{
    bobbin_metrics metrics;
    EXPECT_OK(bobbin_get_metrics(pool, &metrics));
    for (size_t cause = 0; cause < BOBBIN_STATUS_COUNT; cause++) {
        EXPECT_EQ(metrics.dropped[cause], cause == loss->cause && loss->dropped);
        EXPECT_EQ(metrics.refused[cause], cause == loss->cause && !loss->dropped);
    }
    char line[100];
    (void)snprintf(line, sizeof line, "bobbin_%s_total{pool=\"bobbin\",cause=\"%s\"} 1",
                   loss->dropped ? "tasks_dropped" : "submits_refused", loss->word);
    EXPECT_LINE(scrape(&pool, 1), line);
}

TEST_EACH(a_loss_has_its_cause, COUNT_OF(losses))
{
    const struct loss *loss = &losses[variant];
    bobbin_policy policy = BOBBIN_POLICY_BLOCK;
    bobbin_config config = bobbin_config_single();
    config.hooks = (bobbin_hooks){.context = &policy, .saturated = policy_in_context};
    busy_pool busy = {0};
    busy_start(&busy, config, 0);
    EXPECT_OK(bobbin_trace_start(busy.pool, trace_path(), 0));
    loss->provoke(busy.pool);
    expect_counted(busy.pool, loss);
    busy_finish(&busy);

    trace_parse();
    json_t *args = args_of(only_event(loss->dropped ? "drop" : "refuse"));
    EXPECT_STR(string_at(args, "status"), loss->word);
    EXPECT_STR(string_at(args, "task"), "victim");
    EXPECT_EQ(integer_at(args, "id"), integer_at(args_of(only_event("submit")), "id"));
}
