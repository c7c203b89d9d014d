/* Calls that nest inside the library, as deep as a chain is long, with no recursion of the user's.
 */
#include "support/support.h"

enum {
    LINKS = UNDER_TOOL ? 4000 : 100000,
    SMALL_STACK = 256 << 10
};

static bobbin_pool *pool;
static bobbin_future *futures[LINKS + 1];
static bobbin_group *groups[LINKS + 1];
static atomic_size_t links_done;

static void start_paused(bobbin_order order)
{
    bobbin_config config = bobbin_config_single();
    config.order = order;
    config.stack_size = SMALL_STACK;
    pool = pool_of(config);
    bobbin_pause(pool);
}

static void finish_chain(void)
{
    pool_finish(pool);
    EXPECT_EQ(links_done, LINKS);
    for (size_t i = 0; i < LINKS; i++) {
        bobbin_future_release(futures[i]);
        bobbin_group_destroy(groups[i]);
    }
}

/* LIFO takes the last first, so there each link waits for the one before. */
static size_t next_link(size_t link, bobbin_order order)
{
    return order != BOBBIN_LIFO ? link + 1 : link > 0 ? link - 1 : LINKS;
}

static int await_future(void *place)
{
    bobbin_future *future = *(bobbin_future **)place;
    EXPECT(bobbin_current_pool() == pool && bobbin_worker_index() == 0);
    if (future)
        EXPECT_OK(bobbin_future_wait(future, BOBBIN_FOREVER, NULL));
    links_done++;
    return 0;
}

TEST_EACH(a_chain_of_waits_for_futures_finishes, ORDERS)
{
    start_paused((bobbin_order)variant);
    for (size_t i = 0; i < LINKS; i++) {
        bobbin_task task = {await_future, .arg = &futures[next_link(i, (bobbin_order)variant)]};
        EXPECT_OK(bobbin_submit(pool, &task, &futures[i]));
    }
    finish_chain();
}

static int await_group(void *group)
{
    if (group)
        EXPECT_OK(bobbin_group_wait(group, BOBBIN_FOREVER, NULL));
    links_done++;
    return 0;
}

TEST_EACH(a_chain_of_waits_for_groups_finishes, 2 * ORDERS)
{
    bobbin_order order = (bobbin_order)(variant % ORDERS);
    bobbin_group_config config = {.limit = (unsigned)(variant / ORDERS)};
    start_paused(order);
    for (size_t i = 0; i < LINKS; i++)
        EXPECT_OK(bobbin_group_create(&groups[i], pool, &config));
    for (size_t i = 0; i < LINKS; i++) {
        bobbin_task task = {await_group, groups[next_link(i, order)], .group = groups[i]};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
    finish_chain();
}

static void cancel_next(void *link, bobbin_status status, int result)
{
    (void)status, (void)result;
    links_done++;
    bobbin_future_cancel(futures[(uintptr_t)link + 1]);
}

static void cancel_next_group(void *link, bobbin_status status, int result)
{
    (void)status, (void)result;
    links_done++;
    bobbin_group_cancel(groups[(uintptr_t)link + 1]);
}

static void stop_pool(void *link, bobbin_status status, int result)
{
    (void)link, (void)status, (void)result;
    links_done++;
    bobbin_shutdown_now(pool, NULL, NULL);
}

static void await_next(void *link, bobbin_status status, int result)
{
    (void)status, (void)result;
    bobbin_future *next = futures[(uintptr_t)link + 1];
    links_done++;
    bobbin_shutdown_now(pool, NULL, NULL);
    if (next)
        EXPECT_STATUS(bobbin_future_wait(next, BOBBIN_FOREVER, NULL), BOBBIN_SHUTDOWN);
}

TEST_EACH(a_chain_of_dones_that_drop_tasks_finishes, 4)
{
    void (*const dones[])(void *, bobbin_status, int) = {cancel_next, cancel_next_group, stop_pool,
                                                         await_next};
    start_paused(BOBBIN_FIFO);
    for (uintptr_t i = 0; i < LINKS; i++) {
        EXPECT_OK(bobbin_group_create(&groups[i], pool, NULL));
        bobbin_task task = {task_nothing, (void *)i, .done = dones[variant], .group = groups[i]};
        EXPECT_OK(bobbin_submit(pool, &task, &futures[i]));
    }
    EXPECT_OK(bobbin_future_cancel(futures[0]));
    EXPECT_EQ(links_done, LINKS);
    EXPECT_STAT(pool, dropped, LINKS);
    finish_chain();
}

static void release_previous(void *previous)
{
    links_done++;
    bobbin_future_release(previous);
}

TEST(a_chain_of_releases_finishes)
{
    start_paused(BOBBIN_FIFO);
    bobbin_future *last = NULL;
    for (size_t i = 0; i < LINKS; i++) {
        bobbin_task task = {task_nothing, last, .release = release_previous};
        EXPECT_OK(bobbin_submit(pool, &task, &last));
    }
    pool_finish(pool);
    bobbin_future_release(last);
    EXPECT_EQ(links_done, LINKS);
}

static void submit_next(void *unused, bobbin_status status, int result)
{
    (void)unused, (void)status, (void)result;
    if (++links_done < LINKS)
        EXPECT_OK(bobbin_submit(pool, &(bobbin_task){task_nothing, .done = submit_next}, NULL));
}

TEST_EACH(a_chain_of_follow_ups_on_a_saturated_pool_finishes, 3)
{
    const bobbin_policy policies[] = {BOBBIN_POLICY_CALLER_RUNS, BOBBIN_POLICY_DISCARD,
                                      BOBBIN_POLICY_DISCARD_OLDEST};
    busy_pool busy = {0};
    busy_saturate(&busy, 1, policies[variant]);
    pool = busy.pool;
    submit_next(NULL, BOBBIN_OK, 0);
    gate_open(&busy.hold);
    finish_chain();
}

static void destroy_next_pool(void *next)
{
    links_done++;
    bobbin_destroy(next);
}

TEST(a_chain_of_pools_that_destroy_each_other_finishes)
{
    enum {
        POOLS = LINKS / 10
    };
    bobbin_config config = bobbin_config_single();
    config.hooks.terminated = destroy_next_pool;
    for (size_t i = 0; i < POOLS; i++)
        config.hooks.context = pool_of(config);
    config.stack_size = SMALL_STACK;
    bobbin_pool *first = pool_of(config);
    EXPECT_OK(bobbin_prestart(first, 1));
    pool_finish(first);
    EXPECT_EQ(links_done, POOLS + 1);
}

TEST(an_exit_at_the_end_of_a_chain_ends_every_link)
{
    start_paused(BOBBIN_LIFO);
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_exit_thread}, &futures[0]));
    for (size_t i = 1; i < LINKS; i++) {
        bobbin_task task = {.run = task_await_future, .arg = futures[i - 1]};
        EXPECT_OK(bobbin_submit(pool, &task, &futures[i]));
    }
    pool_finish(pool);
    for (size_t i = 0; i < LINKS; i++) {
        EXPECT_STATUS(bobbin_future_wait(futures[i], 0, NULL), BOBBIN_THREAD_EXITED);
        bobbin_future_release(futures[i]);
    }
}

enum {
    LARGE_STACK = 24 << 20,
    LARGE_FRAME = 9 << 20,
    LARGE_LINKS = 6
};

static int await_on_large_frame(void *next)
{
    volatile char frame[LARGE_FRAME];
    for (size_t i = sizeof frame; i > 0; i -= 1024)
        frame[i - 1] = 1;
    return (next ? task_await_future(next) : 0) + frame[sizeof frame - 1] - 1;
}

TEST(each_link_has_half_of_stack_size)
{
    bobbin_config config = bobbin_config_single();
    config.order = BOBBIN_LIFO;
    config.stack_size = LARGE_STACK;
    pool = pool_of(config);
    bobbin_pause(pool);
    for (size_t i = 1; i <= LARGE_LINKS; i++) {
        bobbin_task task = {.run = await_on_large_frame, .arg = futures[i - 1]};
        EXPECT_OK(bobbin_submit(pool, &task, &futures[i]));
    }
    pool_finish(pool);
    EXPECT_OK(bobbin_future_wait(futures[LARGE_LINKS], 0, NULL));
    for (size_t i = 1; i <= LARGE_LINKS; i++)
        bobbin_future_release(futures[i]);
}
