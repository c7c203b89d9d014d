/* Workers that block, and the spares that stand in for them. */
#include "stage.h"

enum {
    CHAIN = 3
};

static bobbin_pool *any_pool_with_spares(unsigned size)
{
    static const size_t capacities[] = {0, 1, BOBBIN_UNBOUNDED};
    static const int64_t keep_alives[] = {0, BOBBIN_US(20), BOBBIN_FOREVER};
    bobbin_config config = bobbin_config_fixed(size);
    config.core_threads = scheduler_choose(size + 1);
    config.queue_capacity = capacities[scheduler_choose(COUNT_OF(capacities))];
    config.keep_alive = keep_alives[scheduler_choose(COUNT_OF(keep_alives))];
    config.order = (bobbin_order)scheduler_choose(BOBBIN_ANY_ORDER + 1);
    config.spare_threads = 2 * CHAIN;
    return pool_of(config);
}

static int await_whole_chain(void *arrivals)
{
    EXPECT(bobbin_worker_index() < 2 + 2 * CHAIN);
    latch_raise(arrivals);
    bobbin_block_begin();
    latch_await(arrivals, CHAIN);
    if (scheduler_choose(2) == 0)
        bobbin_block_end();
    return 0;
}

SCENE(blocked_tasks_meet_in_a_smaller_pool_and_it_shrinks_again)
{
    latch arrivals[2] = {0};
    unsigned size = 1 + scheduler_choose(2);
    bobbin_pool *pool = any_pool_with_spares(size);
    for (size_t round = 0; round < COUNT_OF(arrivals); round++) {
        for (unsigned i = 0; i < CHAIN; i++)
            EXPECT_OK(bobbin_execute(pool, await_whole_chain, &arrivals[round]));
        if (scheduler_choose(2) == 0)
            EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    }
    if (scheduler_choose(2) == 0) {
        EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
        await_rest();
        EXPECT(bobbin_get_stats(pool).threads <= size);
    }
    bobbin_destroy(pool);
}

static int take_a_moment(void *unused)
{
    (void)unused;
    spin_for(BOBBIN_US(scheduler_choose(40)));
    return 0;
}

static int compute_alone(void *is_computing)
{
    EXPECT(!*(bool *)is_computing);
    *(bool *)is_computing = true;
    take_a_moment(NULL);
    *(bool *)is_computing = false;
    return 0;
}

SCENE(a_pool_of_one_computes_on_one_thread_among_blocks)
{
    bool is_computing = false;
    bobbin_pool *pool = any_pool_with_spares(1);
    for (int i = 0; i < 4; i++) {
        EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = take_a_moment, .blocks = true}, NULL));
        EXPECT_OK(bobbin_execute(pool, compute_alone, &is_computing));
    }
    if (scheduler_choose(3) == 0)
        bobbin_shutdown_now(pool, NULL, NULL);
    else if (scheduler_choose(2) == 0)
        RECONFIGURE(pool, spare_threads, 0);
    bobbin_destroy(pool);
}

typedef struct {
    bobbin_pool *pool;
    gate blocked;
    bool is_computing;
} handover;

/* What it submits is queued, for this worker to take, while another thread may be starting. */
static int block_then_submit(void *arg)
{
    handover *both = arg;
    bobbin_block_begin();
    gate_open(&both->blocked);
    bobbin_block_end();
    return (int)bobbin_execute(both->pool, compute_alone, &both->is_computing);
}

SCENE(a_thread_that_starts_as_a_block_ends_is_given_no_task)
{
    bobbin_config config = bobbin_config_single();
    config.spare_threads = 1;
    handover both = {.pool = pool_of(config)};
    EXPECT_OK(bobbin_execute(both.pool, block_then_submit, &both));
    gate_pass(&both.blocked);
    EXPECT_OK(bobbin_execute(both.pool, compute_alone, &both.is_computing));
    bobbin_destroy(both.pool);
}
