/* What BOBBIN_ANY_ORDER promises, with tasks from several threads and so in several queues. */
#include "support/support.h"

enum {
    SENDERS = 5,
    EACH = 300,
    TASKS = SENDERS * EACH
};

static bobbin_config any_order(unsigned threads, size_t capacity, bobbin_policy policy)
{
    bobbin_config config = config_of(threads, threads, capacity, policy);
    config.order = BOBBIN_ANY_ORDER;
    return config;
}

TEST(the_stealing_preset_is_the_default_in_any_order)
{
    bobbin_config stealing = bobbin_config_stealing();
    bobbin_config usual = bobbin_config_default();
    EXPECT_EQ(stealing.order, BOBBIN_ANY_ORDER);
    EXPECT_EQ(stealing.core_threads, usual.core_threads);
    EXPECT_EQ(stealing.max_threads, usual.max_threads);
    EXPECT_EQ(stealing.queue_capacity, usual.queue_capacity);
    EXPECT_EQ(stealing.policy, usual.policy);
}

static struct {
    bobbin_pool *pool;
    atomic_uint next, accepted;
    latch runs[TASKS];
    unsigned visits[TASKS];
} load;

static int send_share(void *unused)
{
    (void)unused;
    for (unsigned i = 0; i < EACH; i++) {
        bobbin_status status = bobbin_execute(load.pool, task_raise_latch, &load.runs[load.next++]);
        EXPECT(status == BOBBIN_OK || status == BOBBIN_REJECTED);
        load.accepted += status == BOBBIN_OK;
    }
    return 0;
}

static void send_from_many_threads(bobbin_pool *pool)
{
    outsider senders[SENDERS];
    load.pool = pool;
    for (size_t i = 0; i < SENDERS; i++)
        outsider_start(&senders[i], send_share, NULL);
    for (size_t i = 0; i < SENDERS; i++)
        outsider_join(&senders[i]);
}

static unsigned total_runs(void)
{
    unsigned total = 0;
    for (size_t i = 0; i < TASKS; i++) {
        EXPECT(latch_count(&load.runs[i]) <= 1);
        total += latch_count(&load.runs[i]);
    }
    return total;
}

static const size_t capacities[] = {0, 1, 127, 1000};

TEST_EACH(the_capacity_is_exact_over_all_threads, 2 * COUNT_OF(capacities))
{
    size_t capacity = capacities[variant / 2];
    bobbin_policy policy = variant % 2 ? BOBBIN_POLICY_DISCARD_OLDEST : BOBBIN_POLICY_ABORT;
    busy_pool busy = {0};
    busy_start(&busy, any_order(1, capacity, policy), 0);
    send_from_many_threads(busy.pool);
    EXPECT_EQ(load.accepted, variant % 2 ? TASKS : capacity);
    EXPECT_STAT(busy.pool, queued, capacity);
    busy_finish(&busy);
    EXPECT_EQ(total_runs(), capacity);
}

static void count_visit(void *unused, const bobbin_task *task)
{
    (void)unused;
    load.visits[(latch *)task->arg - load.runs]++;
}

static bool is_odd(void *unused, const bobbin_task *task)
{
    (void)unused;
    return ((latch *)task->arg - load.runs) % 2 == 1;
}

TEST_EACH(a_pause_inspection_and_removal_cover_every_threads_tasks, 2)
{
    bobbin_pool *pool = pool_of(any_order(3, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK));
    EXPECT_OK(bobbin_prestart(pool, 3));
    bobbin_pause(pool);
    send_from_many_threads(pool);
    EXPECT_EQ(bobbin_remove_if(pool, is_odd, NULL), TASKS / 2);
    bobbin_each_queued(pool, count_visit, NULL);
    for (size_t i = 0; i < TASKS; i++)
        EXPECT_EQ(load.visits[i], i % 2 == 0);
    EXPECT_STAT(pool, queued, TASKS / 2);
    EXPECT_EQ(total_runs(), 0);
    if (variant == 1)
        EXPECT_EQ(bobbin_shutdown_now(pool, NULL, NULL), TASKS / 2);
    pool_finish(pool);
    EXPECT_EQ(total_runs(), variant == 1 ? 0 : TASKS / 2);
}

static int resubmit_until_all_have_run(void *unused)
{
    if (total_runs() < TASKS)
        EXPECT_OK(bobbin_execute(bobbin_current_pool(), resubmit_until_all_have_run, unused));
    return 0;
}

TEST_EACH(workers_that_keep_feeding_themselves_starve_no_task, 3)
{
    unsigned threads = 1 + (unsigned)variant;
    bobbin_pool *pool = pool_of(any_order(threads, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK));
    for (unsigned i = 0; i < 4 * threads; i++)
        EXPECT_OK(bobbin_execute(pool, resubmit_until_all_have_run, NULL));
    send_from_many_threads(pool);
    pool_finish(pool);
    EXPECT_EQ(total_runs(), TASKS);
}

static int send_and_stay(void *unused)
{
    load.pool = bobbin_current_pool();
    send_share(unused);
    for (size_t i = 0; i < EACH; i++)
        latch_await(&load.runs[i], 1);
    return 0;
}

/* The other worker is idle, or has endless work of its own. */
TEST_EACH(no_task_waits_behind_the_long_one_that_submitted_it, 2)
{
    bobbin_pool *pool = pool_of(any_order(2, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK));
    gate over = {0};
    EXPECT_OK(bobbin_prestart(pool, 2));
    if (variant == 1)
        EXPECT_OK(bobbin_execute(pool, task_resubmit_until_open, &over));
    EXPECT_OK(bobbin_invoke(pool, send_and_stay, NULL, NULL));
    gate_open(&over);
    pool_finish(pool);
}

/* Whichever tasks a worker takes together with the long one. */
TEST_EACH(no_task_waits_behind_a_long_one_that_was_queued_with_it, 4)
{
    const size_t long_task = (size_t[]){0, 1, 60, 130}[variant];
    bobbin_pool *pool = pool_of(any_order(2, BOBBIN_UNBOUNDED, BOBBIN_POLICY_BLOCK));
    gate hold = {0};
    latch ran = {0};
    bobbin_pause(pool);
    for (size_t i = 0; i < EACH; i++)
        EXPECT_OK(i == long_task ? bobbin_execute(pool, task_pass_gate, &hold)
                                 : bobbin_execute(pool, task_raise_latch, &ran));
    bobbin_resume(pool);
    latch_await(&ran, EACH - 1);
    gate_open(&hold);
    pool_finish(pool);
}
