/* When a worker counts as blocked. */
#include "blocking.h"

#include <errno.h>

/* For the only task of a pool of one. A submit starts a second thread only if that task is blocked.
 */
static void expect_blocked(bool is_blocked)
{
    bobbin_pool *pool = bobbin_current_pool();
    AWAIT(is_blocked || bobbin_get_stats(pool).threads == 1);
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing}, &future));
    EXPECT_STAT(pool, threads, is_blocked ? 2 : 1);
    if (is_blocked)
        EXPECT_OK(bobbin_future_wait(future, BOBBIN_SEC(TEST_DEADLINE_SECONDS), NULL));
    else
        EXPECT_OK(bobbin_future_cancel(future));
    bobbin_future_release(future);
}

static int task_expect_unblocked(void *unused)
{
    (void)unused;
    expect_blocked(false);
    return 0;
}

/* Runs it as that only task, and checks that it leaves no block behind. */
static void run_alone(bobbin_task task, bobbin_status ending)
{
    bobbin_pool *pool = pool_of(config_with_spares(1, 4));
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &task, &future));
    EXPECT_STATUS(bobbin_future_wait(future, BOBBIN_FOREVER, NULL), ending);
    bobbin_future_release(future);
    EXPECT_OK(bobbin_invoke(pool, task_expect_unblocked, NULL, NULL));
    pool_finish(pool);
}

static int nest_blocks(void *unused)
{
    bobbin_block_end();
    expect_blocked(false);
    bobbin_block_begin();
    bobbin_block_begin();
    expect_blocked(true);
    bobbin_block_end();
    expect_blocked(true);
    bobbin_block_end();
    return task_expect_unblocked(unused);
}

TEST(blocks_nest_and_a_stray_end_does_nothing)
{
    run_alone((bobbin_task){.run = nest_blocks}, BOBBIN_OK);
}

static int leave_blocks_open(void *exits)
{
    bobbin_block_begin();
    bobbin_block_begin();
    expect_blocked(true);
    return exits ? task_exit_thread(NULL) : 0;
}

TEST(blocks_end_with_their_task)
{
    run_alone((bobbin_task){.run = leave_blocks_open}, BOBBIN_OK);
    run_alone((bobbin_task){.run = leave_blocks_open, .arg = &(bool){true}}, BOBBIN_THREAD_EXITED);
}

static int task_expect_blocked(void *unused)
{
    (void)unused;
    expect_blocked(true);
    return 0;
}

static int expect_blocked_three_times(void *runs)
{
    expect_blocked(true);
    return ++*(int *)runs == 3;
}

static void done_unblocked(void *unused, bobbin_status status, int result)
{
    (void)status, (void)result;
    bobbin_block_begin();
    task_expect_unblocked(unused);
}

TEST(a_task_that_blocks_is_blocked_for_each_run_and_no_longer)
{
    bobbin_task task = {.run = task_expect_blocked, .done = done_unblocked, .blocks = true};
    run_alone(task, BOBBIN_OK);
    task = (bobbin_task){
        .run = expect_blocked_three_times, .arg = &(int){0}, .period = 1, .blocks = true};
    run_alone(task, BOBBIN_FAILED);
}

static int allow_spares_and_expect_unblocked(void *unused)
{
    RECONFIGURE(bobbin_current_pool(), spare_threads, 4);
    return task_expect_unblocked(unused);
}

/* With no spares allowed, only this worker can run the task that it waits for. */
static int wait_inside_a_block(void *unused)
{
    bobbin_pool *pool = bobbin_current_pool();
    RECONFIGURE(pool, spare_threads, 0);
    bobbin_block_begin();
    EXPECT_OK(bobbin_invoke(pool, allow_spares_and_expect_unblocked, NULL, NULL));
    return task_expect_blocked(unused);
}

TEST(a_task_that_a_blocked_waiter_runs_is_not_blocked)
{
    run_alone((bobbin_task){.run = wait_inside_a_block}, BOBBIN_OK);
}

static int block_in_range(void *unused, size_t begin, size_t end, unsigned slot)
{
    (void)unused, (void)begin, (void)end, (void)slot;
    EXPECT_EQ(bobbin_parallelism(bobbin_current_pool()), 1);
    return leave_blocks_open(NULL);
}

static int loop_and_block(void *unused)
{
    EXPECT_EQ(bobbin_for(bobbin_current_pool(), 0, 1, 1, block_in_range, NULL), 0);
    return task_expect_unblocked(unused);
}

TEST(blocks_end_with_their_loop)
{
    run_alone((bobbin_task){.run = loop_and_block}, BOBBIN_OK);
}

static int block_and_await_fork(void *unused)
{
    latch stolen = {0};
    bobbin_subtask subtask;
    (void)unused;
    bobbin_fork(&subtask, task_raise_latch, &stolen);
    bobbin_block_begin();
    latch_await(&stolen, 1);
    bobbin_block_end();
    return bobbin_join(&subtask);
}

TEST(a_spare_takes_the_forks_of_a_blocked_task)
{
    run_alone((bobbin_task){.run = block_and_await_fork}, BOBBIN_OK);
}

static int keep_errno(void *unused)
{
    (void)unused;
    errno = EDOM;
    bobbin_block_begin();
    EXPECT_EQ(errno, EDOM);
    expect_blocked(true);
    errno = ERANGE;
    bobbin_block_end();
    EXPECT_EQ(errno, ERANGE);
    return 0;
}

TEST(blocks_leave_errno_alone)
{
    run_alone((bobbin_task){.run = keep_errno}, BOBBIN_OK);
}

static int block_and_count_threads(void *pool)
{
    bobbin_block_begin();
    EXPECT_STAT(pool, threads, 1);
    bobbin_block_end();
    return 0;
}

TEST(a_block_does_nothing_outside_a_worker)
{
    busy_pool busy = {0};
    bobbin_config config = config_of(1, 1, 1, BOBBIN_POLICY_CALLER_RUNS);
    busy_start(&busy, config, 1);
    block_and_count_threads(busy.pool);
    bobbin_task task = {.run = block_and_count_threads, .arg = busy.pool, .blocks = true};
    EXPECT_OK(bobbin_submit(busy.pool, &task, NULL));
    EXPECT_STAT(busy.pool, caller_ran, 1);
    busy_finish(&busy);
}

static void expect_shown_as_blocking(void *unused, const bobbin_task *task)
{
    (void)unused;
    EXPECT(task->blocks);
}

TEST(a_visitor_is_shown_that_a_task_blocks)
{
    bobbin_pool *pool = pool_of(config_with_spares(1, 1));
    bobbin_pause(pool);
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .blocks = true}, NULL));
    EXPECT_EQ(bobbin_shutdown_now(pool, expect_shown_as_blocking, NULL), 1);
    pool_finish(pool);
}
