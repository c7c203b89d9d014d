/* A thread's stack, floating-point mode and handling of faults. */
#include "support/support.h"

#include <fenv.h>
#include <signal.h>

/* Not static, so that the compiler keeps it. */
extern _Thread_local char large_thread_local[];
_Thread_local char large_thread_local[200 << 10];

static int measure_free_stack(void *bytes)
{
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    EXPECT_EQ(pthread_getattr_np(pthread_self(), &attributes), 0);
    EXPECT_EQ(pthread_attr_getstack(&attributes, &lowest, &size), 0);
    pthread_attr_destroy(&attributes);
    *(size_t *)bytes = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return 0;
}

TEST_EACH(a_task_has_all_of_stack_size_to_itself, 3)
{
    static const size_t sizes[] = {16 << 10, 64 << 10, 1 << 20};
    bobbin_config config = bobbin_config_single();
    config.stack_size = sizes[variant];
    bobbin_pool *pool = pool_of(config);
    size_t free_bytes = 0;
    EXPECT_OK(bobbin_invoke(pool, measure_free_stack, &free_bytes, NULL));
    EXPECT(free_bytes >= sizes[variant]);
    pool_finish(pool);
}

typedef struct {
    int (*run)(void *);
    int result;
    gate called;
} expiry;

static void run_on_expiry(void *arg, bobbin_status status, int result)
{
    (void)result;
    expiry *call = arg;
    EXPECT_STATUS(status, BOBBIN_EXPIRED);
    call->result = call->run(NULL);
    gate_open(&call->called);
}

/* What `run` returns on a new worker, or else on the timer thread. */
static int result_on_new_thread(bobbin_pool *pool, bobbin_fn *run, bool timer_thread)
{
    expiry call = {.run = run};
    if (timer_thread) {
        bobbin_pause(pool);
        bobbin_task task = {.run = task_nothing, .arg = &call, .done = run_on_expiry, .timeout = 1};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
        gate_pass(&call.called);
    } else {
        bobbin_invoke(pool, run, NULL, &call.result);
    }
    pool_finish(pool);
    return call.result;
}

static int rounds_upward(void *unused)
{
    (void)unused;
    return fegetround() == FE_UPWARD;
}

TEST_EACH(threads_round_as_the_creator_did, 2)
{
    EXPECT_EQ(fesetround(FE_UPWARD), 0);
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_EQ(fesetround(FE_DOWNWARD), 0);
    EXPECT(result_on_new_thread(pool, rounds_upward, variant == 1));
}

static int blocks_no_fault(void *unused)
{
    (void)unused;
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t blocked;
    EXPECT_EQ(pthread_sigmask(SIG_BLOCK, NULL, &blocked), 0);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        EXPECT_EQ(sigismember(&blocked, faults[i]), 0);
    return true;
}

/* The kernel ends a process at once for a fault whose signal is blocked. */
TEST_EACH(a_fault_on_any_thread_can_reach_a_handler, 4)
{
    bobbin_config config = bobbin_config_single();
    config.block_signals = variant >= 2;
    bobbin_pool *pool = pool_of(config);
    sigset_t all;
    sigfillset(&all);
    EXPECT_EQ(pthread_sigmask(SIG_SETMASK, &all, NULL), 0);
    EXPECT(result_on_new_thread(pool, blocks_no_fault, variant % 2 == 1));
}
