/* Graphs so big that a quadratic step would pass the deadline, and recursion the stack. */
#include "after.h"

#include <stdlib.h>

static size_t many(void)
{
    return UNDER_TOOL ? 50000 : 1000000;
}

static bobbin_pool *pool_with_small_stacks(void)
{
    bobbin_config config = bobbin_config_single();
    config.stack_size = 256 << 10;
    return pool_of(config);
}

static atomic_size_t endings;

/* The library moves deep calls to new threads, so overflowing is not the only way to use stack. */
static void count_at_level_depth(void *arg, bobbin_status status, int result)
{
    static _Thread_local uintptr_t first;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    (void)arg, (void)status, (void)result;
    first = first != 0 ? first : here;
    EXPECT((first > here ? first - here : here - first) < 32 << 10);
    atomic_fetch_add_explicit(&endings, 1, memory_order_relaxed);
}

static const bobbin_task counted = {.run = task_nothing, .done = count_at_level_depth};

TEST_EACH(a_chain_runs_or_is_skipped, 4)
{
    bobbin_pool *pools[] = {pool_with_small_stacks(), pool_with_small_stacks()};
    bool fails = variant % 2;
    bool changes_pool = variant / 2;
    /* Each change of pool wakes a thread. */
    size_t length = changes_pool ? many() / 50 : many();
    pledge source = pledge_make();
    bobbin_future *last = source.future;
    for (size_t i = 0; i < length; i++)
        last = extend_chain(pools[changes_pool ? i % 2 : 0], counted, last);
    bobbin_promise_end(source.promise, fails);
    EXPECT_STATUS(future_finish(last), fails ? BOBBIN_SKIPPED : BOBBIN_OK);
    EXPECT_EQ(atomic_load(&endings), length);
    pool_finish(pools[0]);
    pool_finish(pools[1]);
}

static void fail_next_promise(void *promise, bobbin_status status, int result)
{
    count_at_level_depth(NULL, status, result);
    bobbin_promise_end(promise, 1);
}

TEST(a_chain_of_skips_may_pass_through_promises)
{
    bobbin_pool *pool = pool_with_small_stacks();
    pledge first = pledge_make();
    bobbin_future *last = first.future;
    for (size_t i = 0; i < many() / 10; i++) {
        pledge next = pledge_make();
        bobbin_task task = {.run = task_nothing, .arg = next.promise, .done = fail_next_promise};
        bobbin_future_release(extend_chain(pool, task, last));
        last = next.future;
    }
    bobbin_promise_end(first.promise, 1);
    EXPECT_STATUS(future_finish(last), BOBBIN_FAILED);
    pool_finish(pool);
}

static int build_and_await_chain(void *pool)
{
    bobbin_future *last;
    EXPECT_OK(bobbin_submit(pool, &counted, &last));
    for (size_t i = 1; i < many(); i++)
        last = extend_chain(pool, counted, last);
    return (int)future_finish(last);
}

TEST(the_only_worker_may_wait_for_the_end_of_a_chain)
{
    bobbin_pool *pool = pool_with_small_stacks();
    on_worker(pool, build_and_await_chain, pool);
    EXPECT_EQ(atomic_load(&endings), many());
    pool_finish(pool);
}

enum fate {
    RUN,
    SKIP,
    CANCEL,
    STOP,
    FATES
};

TEST_EACH(many_may_come_after_one, FATES)
{
    bobbin_pool *pool = pool_with_small_stacks();
    pledge source = pledge_make();
    bobbin_task task = counted;
    task.after = &source.future;
    task.after_count = 1;
    EXPECT_OK(bobbin_group_create(&task.group, pool, NULL));
    for (size_t i = 0; i < many(); i++)
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    if (variant == CANCEL)
        bobbin_group_cancel(task.group);
    if (variant == STOP)
        EXPECT_EQ(bobbin_shutdown_now(pool, NULL, NULL), many());
    pledge_end(source, variant == SKIP);
    const bobbin_status statuses[] = {BOBBIN_OK, BOBBIN_SKIPPED, BOBBIN_CANCELLED, BOBBIN_SHUTDOWN};
    EXPECT_STATUS(bobbin_group_wait(task.group, BOBBIN_FOREVER, NULL), statuses[variant]);
    EXPECT_EQ(atomic_load(&endings), many());
    bobbin_group_destroy(task.group);
    pool_finish(pool);
}

static int build_and_await_funnel(void *mode)
{
    bobbin_pool *pool = bobbin_current_pool();
    bobbin_future **sources = (bobbin_future **)calloc(many(), sizeof(bobbin_future *));
    bobbin_future *last;
    EXPECT(sources != NULL);
    for (size_t i = 0; i < many(); i++)
        EXPECT_OK(bobbin_submit(pool, &counted, &sources[i]));
    bobbin_task task = {.run = task_nothing,
                        .after = sources,
                        .after_count = many(),
                        .after_mode = *(bobbin_after *)mode};
    EXPECT_OK(bobbin_submit(pool, &task, &last));
    for (size_t i = 0; i < many(); i++)
        bobbin_future_release(sources[i]);
    free((void *)sources);
    EXPECT_OK(future_finish(last));
    EXPECT_EQ(atomic_load(&endings), task.after_mode == BOBBIN_AFTER_ANY ? 1 : many());
    return 0;
}

TEST_EACH(one_may_come_after_many, 2)
{
    bobbin_pool *pool = pool_with_small_stacks();
    bobbin_after mode = variant ? BOBBIN_AFTER_ANY : BOBBIN_AFTER_SUCCESS;
    on_worker(pool, build_and_await_funnel, &mode);
    pool_finish(pool);
}
