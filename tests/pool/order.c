/* The orders, and looking at and removing what is queued. */
#include "support/support.h"

#include <limits.h>
#include <stdlib.h>

enum {
    TASKS = 3000
};

/* TASKS probes queued behind a held one, and the order in which they should be taken. In any order,
 * one thread's tasks still reach one worker oldest first. */
typedef struct {
    busy_pool busy;
    probe tasks[TASKS];
    probe *expected[TASKS];
    size_t expected_count, visited;
} backlog;

static int by_urgency_then_age(const void *left, const void *right)
{
    const probe *first = *(probe *const *)left;
    const probe *second = *(probe *const *)right;
    if (first->priority != second->priority)
        return first->priority > second->priority ? -1 : 1;
    return first < second ? -1 : 1;
}

static backlog *backlog_start(bobbin_order order)
{
    static const int priorities[] = {INT_MIN, -1, 0, 1, 7, INT_MAX};
    static backlog log;
    bobbin_config config = bobbin_config_single();
    config.order = order;
    busy_start(&log.busy, config, 0);
    rng random = {7};
    for (size_t i = 0; i < TASKS; i++) {
        if (order == BOBBIN_PRIORITY)
            log.tasks[i].priority = priorities[rng_below(&random, COUNT_OF(priorities))];
        EXPECT_OK(probe_submit_with_future(log.busy.pool, &log.tasks[i]));
        log.expected[order == BOBBIN_LIFO ? TASKS - 1 - i : i] = &log.tasks[i];
    }
    if (order == BOBBIN_PRIORITY)
        qsort(log.expected, TASKS, sizeof(probe *), by_urgency_then_age);
    log.expected_count = TASKS;
    return &log;
}

static void visit_next(void *context, const bobbin_task *task)
{
    backlog *log = context;
    EXPECT(log->visited < log->expected_count);
    probe *expected = log->expected[log->visited++];
    EXPECT(task->arg == expected);
    EXPECT(task->run == probe_task(expected).run);
    EXPECT_EQ(task->priority, expected->priority);
}

/* Checks that those not yet ended are shown, and then run, in the expected order. */
static void backlog_finish(backlog *log)
{
    log->expected_count = 0;
    for (size_t i = 0; i < TASKS; i++)
        if (latch_count(&log->expected[i]->dones) == 0)
            log->expected[log->expected_count++] = log->expected[i];
    EXPECT_STAT(log->busy.pool, queued, log->expected_count);
    bobbin_each_queued(log->busy.pool, visit_next, log);
    EXPECT_EQ(log->visited, log->expected_count);

    busy_finish(&log->busy);
    for (size_t i = 0; i < log->expected_count; i++)
        EXPECT_EQ(log->expected[i]->turn, log->busy.running.turn + 1 + i);
    for (size_t i = 0; i < TASKS; i++)
        probe_finish(&log->tasks[i]);
}

TEST_EACH(tasks_are_shown_and_taken_in_order, ORDERS)
{
    backlog *log = backlog_start((bobbin_order)variant);
    backlog_finish(log);
    EXPECT_EQ(log->visited, TASKS);
}

static bool is_every_third(void *context, const bobbin_task *task)
{
    backlog *log = context;
    return ((probe *)task->arg - log->tasks) % 3 == 0;
}

TEST_EACH(removal_cancels_the_matches_and_keeps_the_order, ORDERS)
{
    backlog *log = backlog_start((bobbin_order)variant);
    EXPECT_EQ(bobbin_remove_if(log->busy.pool, is_every_third, log), TASKS / 3);
    for (size_t i = 0; i < TASKS; i += 3)
        EXPECT_ENDED(&log->tasks[i], BOBBIN_CANCELLED);
    EXPECT_EQ(bobbin_remove_if(log->busy.pool, is_every_third, log), 0);
    backlog_finish(log);
}

TEST_EACH(cancelling_most_tasks_keeps_the_order_of_the_rest, ORDERS)
{
    backlog *log = backlog_start((bobbin_order)variant);
    rng random = {11};
    for (int i = 0; i < 2 * TASKS; i++) {
        probe *victim = &log->tasks[rng_below(&random, TASKS)];
        bobbin_status expected = latch_count(&victim->dones) ? BOBBIN_ENDED : BOBBIN_OK;
        EXPECT_STATUS(bobbin_future_cancel(victim->future), expected);
    }
    backlog_finish(log);
}

TEST_EACH(a_plain_task_can_be_removed_but_a_running_one_cannot, ORDERS)
{
    bobbin_config config = config_of(1, 1, 1, BOBBIN_POLICY_ABORT);
    config.order = (bobbin_order)variant;
    busy_pool busy = {0};
    busy_start(&busy, config, 0);
    latch removed = {0};
    latch kept = {0};
    EXPECT_OK(bobbin_execute(busy.pool, task_raise_latch, &removed));
    EXPECT_EQ(bobbin_remove_if(busy.pool, match_arg, &busy.running), 0);
    EXPECT_EQ(bobbin_remove_if(busy.pool, match_arg, &removed), 1);
    EXPECT_OK(bobbin_execute(busy.pool, task_raise_latch, &kept));
    busy_finish(&busy);
    EXPECT_EQ(latch_count(&removed), 0);
    EXPECT_EQ(latch_count(&kept), 1);
}

static void note_name(void *context, const bobbin_task *task)
{
    *(const char **)context = task->name;
}

TEST(a_queued_task_keeps_its_name)
{
    busy_pool busy = {0};
    busy_start(&busy, bobbin_config_single(), 0);
    EXPECT_OK(bobbin_submit(busy.pool, &(bobbin_task){.run = task_nothing, .name = "fetch"}, NULL));
    const char *name = NULL;
    bobbin_each_queued(busy.pool, note_name, &name);
    EXPECT_STR(name, "fetch");
    busy_finish(&busy);
}

enum {
    DISTINCT_PRIORITIES = 50000
};

static int expect_next_lower(void *priority)
{
    static intptr_t expected = DISTINCT_PRIORITIES;
    EXPECT_EQ((intptr_t)priority, --expected);
    return 0;
}

/* Rising, falling and scattered. */
TEST_EACH(a_priority_for_each_task_keeps_them_in_order, 3)
{
    const intptr_t steps[] = {1, DISTINCT_PRIORITIES - 1, 7919};
    bobbin_config config = bobbin_config_single();
    config.order = BOBBIN_PRIORITY;
    bobbin_pool *pool = pool_of(config);
    bobbin_pause(pool);
    for (intptr_t count = 0, priority = 0; count < DISTINCT_PRIORITIES; count++) {
        priority = (priority + steps[variant]) % DISTINCT_PRIORITIES;
        bobbin_task task = {expect_next_lower, (void *)priority, .priority = (int)priority};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
    bobbin_resume(pool);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    EXPECT_STAT(pool, completed, DISTINCT_PRIORITIES);
    pool_finish(pool);
}
