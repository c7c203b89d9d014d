/* Wherever a trace goes, neither the program nor another trace suffers for it. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void expect_stop_fails(bobbin_pool *pool, bool after_termination, int error)
{
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    if (after_termination)
        EXPECT_OK(bobbin_drain(pool, BOBBIN_FOREVER));
    EXPECT_STATUS(bobbin_trace_stop(pool), BOBBIN_NO_RESOURCES);
    EXPECT_EQ(errno, error);
    pool_finish(pool);
}

TEST_EACH(a_limit_on_file_size_is_an_error, 2)
{
    EXPECT(signal(SIGXFSZ, SIG_DFL) != SIG_ERR);
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    struct rlimit usual;
    EXPECT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
    EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    expect_stop_fails(pool, variant == 1, EFBIG);
    EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
}

static bobbin_pool *pool_traced_to_closed_pipe(void)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_EQ(close(trace_to_pipe(pool)), 0);
    return pool;
}

TEST_EACH(a_closed_pipe_is_an_error, 2)
{
    EXPECT(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    expect_stop_fails(pool_traced_to_closed_pipe(), variant == 1, EPIPE);
    sigset_t blocked;
    EXPECT_EQ(pthread_sigmask(SIG_BLOCK, NULL, &blocked), 0);
    EXPECT(!sigismember(&blocked, SIGPIPE));
}

TEST_EACH(sigpipe_is_pending_only_if_it_was_before, 2)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    EXPECT_EQ(pthread_sigmask(SIG_BLOCK, &signals, NULL), 0);
    if (variant == 1)
        EXPECT_EQ(raise(SIGPIPE), 0);
    expect_stop_fails(pool_traced_to_closed_pipe(), false, EPIPE);
    EXPECT_EQ(sigpending(&signals), 0);
    EXPECT_EQ(sigismember(&signals, SIGPIPE), variant);
}

static int expect_file_is_taken(void *unused)
{
    (void)unused;
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_STATUS(bobbin_trace_start(pool, trace_path(), 0), BOBBIN_INVALID);
    EXPECT_EQ(errno, EBUSY);
    pool_finish(pool);
    return 0;
}

TEST(a_file_takes_one_trace_at_a_time)
{
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    expect_file_is_taken(NULL);
    EXPECT_EQ(close(open(trace_path(), O_RDONLY)), 0);
    EXPECT_EQ(run_in_child(expect_file_is_taken, NULL), 0);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    pool_finish(pool);
    trace_parse();
    EXPECT_EQ(count_events("task"), 1);
}

TEST(a_child_that_lives_on_does_not_keep_the_file)
{
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0)
        _exit(pause());
    EXPECT_OK(bobbin_trace_stop(pool));
    EXPECT_OK(bobbin_trace_start(pool, trace_path(), 0));
    EXPECT_EQ(kill(child, SIGKILL), 0);
    EXPECT_EQ(waitpid(child, NULL, 0), child);
    pool_finish(pool);
}

TEST(what_is_printed_to_a_closed_stream_stays_out_of_the_trace)
{
    (void)trace_path();
    EXPECT_EQ(close(STDOUT_FILENO), 0);
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    EXPECT_EQ(write(STDOUT_FILENO, "hello", 5), -1);
    pool_finish(pool);
    trace_parse();
}
