/* The threads that stand in for blocked workers. */
#include "blocking.h"

enum {
    SIZE = 2,
    SPARES = 5
};

TEST(only_the_default_and_stealing_presets_have_spares)
{
    EXPECT_EQ(bobbin_config_default().spare_threads, 256);
    EXPECT_EQ(bobbin_config_stealing().spare_threads, 256);
    EXPECT_EQ(bobbin_config_fixed(2).spare_threads, 0);
    EXPECT_EQ(bobbin_config_single().spare_threads, 0);
    EXPECT_EQ(bobbin_config_cached().spare_threads, 0);
}

static void await_runs(probe *subjects, size_t count)
{
    for (size_t i = 0; i < count; i++)
        latch_await(&subjects[i].runs, 1);
}

TEST_EACH(spares_start_for_queued_work_up_to_their_limit, BOBBIN_ANY_ORDER + 1)
{
    gate hold = {0};
    probe tasks[SIZE + SPARES + 3] = {0};
    bobbin_config config = config_with_spares(SIZE, SPARES);
    config.order = (bobbin_order)variant;
    bobbin_pool *pool = pool_of(config);
    bobbin_pause(pool);
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        probe_submit_blocking(pool, &tasks[i], &hold);
    bobbin_resume(pool);
    AWAIT_STAT(pool, queued, 3);
    RECONFIGURE(pool, spare_threads, SPARES + 1);
    AWAIT_STAT(pool, queued, 2);
    gate_open(&hold);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    AWAIT_STAT(pool, threads, SIZE);
    EXPECT_STAT(pool, largest, SIZE + SPARES + 1);
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        EXPECT(tasks[i].worker < SIZE + SPARES + 1);
    pool_finish(pool);
}

TEST_EACH(no_thread_starts_without_work_or_without_spares, 2)
{
    gate hold = {0};
    probe tasks[2] = {0};
    bobbin_pool *pool = pool_of(config_with_spares(1, variant == 0 ? SPARES : 0));
    probe_submit_blocking(pool, &tasks[0], &hold);
    await_runs(tasks, 1);
    if (variant == 1)
        EXPECT_OK(probe_submit(pool, &tasks[1]));
    gate_open(&hold);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    EXPECT_STAT(pool, largest, 1);
    pool_finish(pool);
}

static const struct {
    unsigned core;
    size_t capacity;
} shapes[] = {{0, 0}, {0, 4}, {0, BOBBIN_UNBOUNDED}, {1, 0}, {1, 4}, {1, BOBBIN_UNBOUNDED}};

TEST_EACH(a_new_task_runs_while_the_only_worker_is_blocked, COUNT_OF(shapes))
{
    gate hold = {0};
    probe blocked = {0};
    bobbin_pool *pool =
        pool_of(config_of(shapes[variant].core, 1, shapes[variant].capacity, BOBBIN_POLICY_ABORT));
    probe_submit_blocking(pool, &blocked, &hold);
    await_runs(&blocked, 1);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    gate_open(&hold);
    pool_finish(pool);
}

typedef struct {
    gate begin, end;
} block_gates;

static int block_between_gates(void *arg)
{
    block_gates *gates = arg;
    gate_pass(&gates->begin);
    bobbin_block_begin();
    gate_pass(&gates->end);
    return 0;
}

TEST(a_block_lets_a_waiting_submitter_in)
{
    block_gates gates = {0};
    submitter waiting = {0};
    bobbin_pool *pool = pool_of(config_of(1, 1, 0, BOBBIN_POLICY_BLOCK));
    EXPECT_OK(bobbin_execute(pool, block_between_gates, &gates));
    submitter_block(&waiting, pool);
    gate_open(&gates.begin);
    EXPECT_OK(submitter_join(&waiting));
    await_runs(&waiting.task, 1);
    gate_open(&gates.end);
    pool_finish(pool);
}

static void count_thread(void *counts, unsigned worker)
{
    (void)worker;
    latch_raise(counts);
}

static int block_often(void *pool)
{
    for (int call = 0; call < 200; call++) {
        latch ran = {0};
        bobbin_block_begin();
        EXPECT_OK(bobbin_execute(pool, task_raise_latch, &ran));
        latch_await(&ran, 1);
        bobbin_block_end();
        AWAIT_STAT(pool, threads, 1);
    }
    return 0;
}

TEST(one_spare_thread_serves_many_blocks)
{
    latch starts = {0};
    bobbin_config config = config_with_spares(1, SPARES);
    config.hooks = (bobbin_hooks){.context = &starts, .thread_start = count_thread};
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_invoke(pool, block_often, pool, NULL));
    pool_finish(pool);
    EXPECT_EQ(latch_count(&starts), 2);
}

/* Leaves SPARES threads that have stood down. */
static bobbin_pool *pool_with_idle_spares(latch *exits)
{
    static probe tasks[SIZE + SPARES];
    static gate hold;
    bobbin_config config = config_with_spares(SIZE, SPARES);
    config.keep_alive = BOBBIN_FOREVER;
    config.hooks = (bobbin_hooks){.context = exits, .thread_exit = count_thread};
    bobbin_pool *pool = pool_of(config);
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        probe_submit_blocking(pool, &tasks[i], &hold);
    await_runs(tasks, COUNT_OF(tasks));
    gate_open(&hold);
    AWAIT_STAT(pool, threads, SIZE);
    EXPECT_EQ(latch_count(exits), 0);
    return pool;
}

TEST_EACH(idle_spares_exit_when_they_are_no_longer_wanted, 4)
{
    latch exits = {0};
    bobbin_pool *pool = pool_with_idle_spares(&exits);
    if (variant == 0)
        RECONFIGURE(pool, keep_alive, BOBBIN_MS(1));
    else if (variant == 1)
        RECONFIGURE(pool, spare_threads, 0);
    else if (variant == 2)
        bobbin_shutdown(pool);
    else
        bobbin_shutdown_now(pool, NULL, NULL);
    latch_await(&exits, SPARES);
    pool_finish(pool);
    EXPECT_EQ(latch_count(&exits), SIZE + SPARES);
}

static int compute(void *computing)
{
    EXPECT(atomic_fetch_add((atomic_uint *)computing, 1) < SIZE);
    spin_for(BOBBIN_US(20));
    atomic_fetch_sub((atomic_uint *)computing, 1);
    return 0;
}

static int sleep_briefly(void *unused)
{
    (void)unused;
    return (int)bobbin_sleep(BOBBIN_US(200));
}

TEST_EACH(computing_never_uses_more_threads_than_the_size, 2)
{
    atomic_uint computing = 0;
    bobbin_config config = config_with_spares(SIZE, SPARES);
    config.order = variant == 0 ? BOBBIN_FIFO : BOBBIN_ANY_ORDER;
    bobbin_pool *pool = pool_of(config);
    for (int i = 0; i < 1000; i++) {
        EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = sleep_briefly, .blocks = true}, NULL));
        EXPECT_OK(bobbin_execute(pool, compute, &computing));
        EXPECT_OK(bobbin_execute(pool, compute, &computing));
    }
    pool_finish(pool);
}

static int block_in_range(void *unused, size_t begin, size_t end, unsigned slot)
{
    (void)begin, (void)end;
    EXPECT(slot < SIZE);
    bobbin_block_begin();
    sleep_briefly(unused);
    bobbin_block_end();
    return 0;
}

TEST(loops_stay_as_wide_as_they_were)
{
    bobbin_pool *pool = pool_of(config_with_spares(SIZE, SPARES));
    EXPECT_EQ(bobbin_for(pool, 0, 100, 1, block_in_range, NULL), 0);
    EXPECT_EQ(bobbin_parallelism(pool), SIZE);
    pool_finish(pool);
}
