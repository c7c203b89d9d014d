/* Starting and stopping a trace, and files that fail or are slow. */
#include "output.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

TEST(a_bad_path_is_refused_and_leaves_the_pool_traceable)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_STATUS(bobbin_trace_start(pool, "/dev/null/trace.json", 0), BOBBIN_INVALID);
    EXPECT_EQ(errno, ENOTDIR);
    EXPECT_STATUS(bobbin_trace_start(pool, NULL, 0), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_trace_start(pool, trace_path(), SIZE_MAX), BOBBIN_NO_RESOURCES);
    EXPECT_STATUS(bobbin_trace_stop(pool), BOBBIN_EMPTY);
    EXPECT_OK(bobbin_trace_start(pool, trace_path(), 0));
    EXPECT_STATUS(bobbin_trace_start(pool, trace_path(), 0), BOBBIN_BUSY);
    EXPECT_OK(bobbin_trace_stop(pool));
    EXPECT_STATUS(bobbin_trace_stop(pool), BOBBIN_EMPTY);
    EXPECT_OK(bobbin_drain(pool, BOBBIN_FOREVER));
    EXPECT_STATUS(bobbin_trace_start(pool, trace_path(), 0), BOBBIN_SHUTDOWN);
    pool_finish(pool);
    trace_parse();
}

/* Written by the stop, or by the pool's termination. */
TEST_EACH(a_full_disk_is_reported, 2)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_trace_start(pool, "/dev/full", 0));
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    if (variant)
        EXPECT_OK(bobbin_drain(pool, BOBBIN_FOREVER));
    errno = 0;
    EXPECT_STATUS(bobbin_trace_stop(pool), BOBBIN_NO_RESOURCES);
    EXPECT_EQ(errno, ENOSPC);
    pool_finish(pool);
}

/* Gives the pool a trace that is too long for the pipe it goes to. Returns the end to read. */
static int overfill_pipe(bobbin_pool *pool)
{
    int file = trace_to_pipe(pool);
    for (int i = 0; i < 10000; i++)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    return file;
}

static void await_writer(int file)
{
    EXPECT_EQ(poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, -1), 1);
}

static void read_to_end(int file)
{
    char bytes[4096];
    while (read(file, bytes, sizeof bytes) > 0)
        continue;
    EXPECT_EQ(close(file), 0);
}

static int stop_trace(void *pool)
{
    return (int)bobbin_trace_stop(pool);
}

TEST(a_stop_waits_for_the_trace_that_termination_writes_but_not_for_its_hook)
{
    gate stopped = {0};
    bobbin_config config = bobbin_config_single();
    config.hooks = (bobbin_hooks){.context = &stopped, .terminated = callback_pass_gate};
    bobbin_pool *pool = pool_of(config);
    int file = overfill_pipe(pool);
    bobbin_shutdown(pool);
    await_writer(file);
    outsider stopper = {0};
    outsider_start_blocked(&stopper, stop_trace, pool);
    read_to_end(file);
    EXPECT_OK((bobbin_status)outsider_join(&stopper));
    gate_open(&stopped);
    pool_finish(pool);
}

TEST(a_trace_that_is_being_written_holds_off_another_and_termination)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    int file = overfill_pipe(pool);
    outsider stopper = {0};
    outsider_start(&stopper, stop_trace, pool);
    await_writer(file);
    EXPECT_STATUS(bobbin_trace_start(pool, trace_path(), 0), BOBBIN_BUSY);
    bobbin_shutdown(pool);
    AWAIT_STAT(pool, threads, 0);
    EXPECT_STAT(pool, state, BOBBIN_STATE_SHUTDOWN);
    read_to_end(file);
    EXPECT_OK((bobbin_status)outsider_join(&stopper));
    pool_finish(pool);
}

static int observe_inherited(void *pool)
{
    bobbin_metrics metrics;
    EXPECT_STATUS(bobbin_measure(pool, true), BOBBIN_WRONG_PROCESS);
    EXPECT_STATUS(bobbin_get_metrics(pool, &metrics), BOBBIN_WRONG_PROCESS);
    EXPECT_EQ(bobbin_get_workers(pool, NULL, 0), 0);
    EXPECT_STATUS(bobbin_trace_start(pool, trace_path(), 0), BOBBIN_WRONG_PROCESS);
    EXPECT_STATUS(bobbin_trace_stop(pool), BOBBIN_WRONG_PROCESS);
    return 0;
}

TEST(a_forked_child_leaves_the_trace_alone)
{
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    EXPECT_EQ(run_in_child(observe_inherited, pool), 0);
    pool_finish(pool);
    trace_parse();
    EXPECT_EQ(count_events("task"), 1);
}
