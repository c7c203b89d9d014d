/* How much memory a pool takes, and that it gives it back. */
#include "support/supply.h"

#include "support/support.h"

#if UNDER_TOOL
#define STREAM_LENGTH 300000
#else
#define STREAM_LENGTH 10000000
#endif

enum {
    BYTES_PER_TASK = 64,
    BYTES_PER_SORTED_TASK = 72, /* a cache line, and its share of its page's header */
    BURST = 50000
};

static bobbin_pool *paused_pool(int order)
{
    bobbin_config config = bobbin_config_fixed(2);
    config.order = (bobbin_order)order;
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_prestart(pool, 2));
    bobbin_pause(pool);
    return pool;
}

/* The pool need not be asked: going idle is enough. */
static void expect_burst_returned(bobbin_pool *pool)
{
    EXPECT(memory_peak() > (size_t)BURST * sizeof(void *));
    AWAIT(memory_in_use() < DRAINED_POOL_BYTES);
    pool_finish(pool);
    expect_nothing_left();
}

static void run_dry(bobbin_pool *pool)
{
    bobbin_resume(pool);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
}

static void queue_plain_burst(bobbin_pool *pool)
{
    for (int i = 0; i < BURST; i++)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
}

static bobbin_future *futures[BURST];

static void queue_burst_with_futures(bobbin_pool *pool)
{
    for (int i = 0; i < BURST; i++)
        EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing}, &futures[i]));
}

static void release_futures(bobbin_status ending)
{
    for (int i = 0; i < BURST; i++) {
        EXPECT_STATUS(bobbin_future_wait(futures[i], 0, NULL), ending);
        bobbin_future_release(futures[i]);
    }
}

TEST_EACH(an_empty_pool_is_small, 4)
{
    const bobbin_config presets[] = {bobbin_config_default(), bobbin_config_fixed(1000),
                                     bobbin_config_single(), bobbin_config_cached()};
    bobbin_pool *pool = pool_of(presets[variant]);
    EXPECT(memory_in_use() > 0);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    EXPECT_MEMORY_UNDER(memory_peak(), EMPTY_POOL_BYTES - 1);
    bobbin_destroy(pool);
    expect_nothing_left();
}

/* At every length, so just after the queue has grown too. The first tasks share a fixed cost. */
TEST_EACH(a_queued_plain_task_is_small, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    size_t empty = memory_in_use();
    bool is_sorted = variant == BOBBIN_LIFO || variant == BOBBIN_PRIORITY;
    size_t each = is_sorted ? BYTES_PER_SORTED_TASK : BYTES_PER_TASK;
    for (size_t queued = 1; queued <= 150000; queued++) {
        int priority = variant == BOBBIN_PRIORITY ? (int)(queued % 7) : 0;
        EXPECT_OK(
            bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .priority = priority}, NULL));
        if (queued >= 5000)
            EXPECT_MEMORY_UNDER(memory_in_use() - empty, queued * each);
    }
    pool_finish(pool);
}

TEST(a_long_stream_runs_in_flat_memory)
{
    bobbin_config config = bobbin_config_default();
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_prestart(pool, config.core_threads));
    size_t empty = memory_in_use();
    for (int i = 0; i < STREAM_LENGTH; i++)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    run_dry(pool);
    EXPECT_STAT(pool, completed, STREAM_LENGTH);
    EXPECT_MEMORY_UNDER(memory_peak() - empty, config.queue_capacity * BYTES_PER_TASK);
    pool_finish(pool);
}

/* No worker takes anything meanwhile, so the cancelled places must go some other way. */
TEST_EACH(cancelled_tasks_do_not_pile_up, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    for (int i = 0; i < BURST; i++) {
        EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing}, &futures[0]));
        EXPECT_OK(bobbin_future_cancel(futures[0]));
        bobbin_future_release(futures[0]);
    }
    EXPECT_MEMORY_UNDER(memory_peak(), (size_t)2 * EMPTY_POOL_BYTES);
    pool_finish(pool);
}

TEST_EACH(plain_tasks_give_memory_back, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    queue_plain_burst(pool);
    run_dry(pool);
    expect_burst_returned(pool);
}

TEST_EACH(copied_arguments_give_memory_back, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    char argument[300] = {0};
    for (size_t i = 0; i < BURST; i++) {
        bobbin_task task = {.run = task_nothing, .arg = argument, .arg_size = i % sizeof argument};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
    run_dry(pool);
    expect_burst_returned(pool);
}

TEST_EACH(futures_released_late_give_memory_back, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    queue_burst_with_futures(pool);
    run_dry(pool);
    release_futures(BOBBIN_OK);
    expect_burst_returned(pool);
}

TEST_EACH(cancelled_tasks_give_memory_back, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    queue_burst_with_futures(pool);
    for (int i = 0; i < BURST; i++)
        EXPECT_OK(bobbin_future_cancel(futures[i]));
    release_futures(BOBBIN_CANCELLED);
    run_dry(pool);
    expect_burst_returned(pool);
}

TEST_EACH(removed_tasks_give_memory_back, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    queue_plain_burst(pool);
    EXPECT_EQ(bobbin_remove_if(pool, match_every_task, NULL), BURST);
    run_dry(pool);
    expect_burst_returned(pool);
}

TEST(retired_threads_give_memory_back)
{
    enum {
        THREAD_BURST = 200
    };
    bobbin_config config = bobbin_config_cached();
    config.keep_alive = BOBBIN_MS(1);
    bobbin_pool *pool = pool_of(config);
    gate hold = {0};
    for (int i = 0; i < THREAD_BURST; i++)
        EXPECT_OK(bobbin_execute(pool, task_pass_gate, &hold));
    EXPECT_EQ(threads_unjoined(), THREAD_BURST);
    gate_open(&hold);
    /* An unjoined thread keeps its stack, and the last to leave has nobody to join it. */
    AWAIT(threads_unjoined() <= 1);
    AWAIT(memory_in_use() < DRAINED_POOL_BYTES);
    pool_finish(pool);
    expect_nothing_left();
}

TEST_EACH(futures_that_outlive_the_pool_leave_nothing, ORDERS)
{
    bobbin_pool *pool = paused_pool(variant);
    queue_burst_with_futures(pool);
    EXPECT_EQ(bobbin_shutdown_now(pool, NULL, NULL), BURST);
    bobbin_destroy(pool);
    EXPECT_EQ(threads_unjoined(), 0);
    release_futures(BOBBIN_SHUTDOWN);
    expect_nothing_left();
}

TEST(a_detached_pool_leaves_nothing)
{
    bobbin_pool *pool = paused_pool(BOBBIN_FIFO);
    gate hold = {0};
    EXPECT_OK(bobbin_execute(pool, task_pass_gate, &hold));
    queue_plain_burst(pool);
    bobbin_detach(pool);
    gate_open(&hold);
    AWAIT(memory_in_use() == 0 && threads_unjoined() == 0);
}
