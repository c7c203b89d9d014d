/* The one pool of the process. */
#include "support/support.h"

#include <stdlib.h>

/* ThreadSanitizer would otherwise refuse a thread in the child of a fork, and sleep at exit. */
const char *__tsan_default_options(void);
const char *__tsan_default_options(void)
{
    return "die_after_fork=0:atexit_sleep_ms=0";
}

static void expect_it_works(bobbin_pool *pool)
{
    EXPECT(pool == bobbin_shared_pool());
    EXPECT_STAT(pool, state, BOBBIN_STATE_RUNNING);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
}

typedef struct {
    gate *start;
    bobbin_pool *pool;
    outsider thread;
} asker;

static int ask(void *arg)
{
    asker *self = arg;
    gate_pass(self->start);
    self->pool = bobbin_shared_pool();
    return 0;
}

TEST(threads_that_ask_at_once_get_the_same_pool)
{
    gate start = {0};
    asker askers[8];
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        askers[i].start = &start;
        outsider_start(&askers[i].thread, ask, &askers[i]);
    }
    gate_open(&start);
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        outsider_join(&askers[i].thread);
        expect_it_works(askers[i].pool);
    }
}

static const struct {
    const char *text;
    unsigned threads; /* 0 for the default */
} settings[] = {{NULL, 0}, {"1", 1},  {"37", 37}, {"", 0},
                {"0", 0},  {"-3", 0}, {"37x", 0}, {"99999999999999999999", 0}};

TEST_EACH(the_environment_sets_its_size, COUNT_OF(settings))
{
    process_set_variable("BOBBIN_THREADS", settings[variant].text);
    bobbin_config config = bobbin_get_config(bobbin_shared_pool());
    unsigned threads = settings[variant].threads;
    EXPECT_EQ(config.core_threads, threads != 0 ? threads : bobbin_cpu_count());
    EXPECT_EQ(config.max_threads, config.core_threads);
    EXPECT_EQ(config.order, BOBBIN_ANY_ORDER);
}

TEST(nobody_can_stop_it)
{
    bobbin_pool *pool = bobbin_shared_pool();
    bobbin_pause(pool);
    expect_it_works(pool);
    bobbin_shutdown(pool);
    EXPECT_EQ(bobbin_shutdown_now(pool, NULL, NULL), 0);
    EXPECT_STATUS(bobbin_drain(pool, BOBBIN_FOREVER), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_wait_terminated(pool, BOBBIN_FOREVER), BOBBIN_INVALID);
    bobbin_detach(pool);
    bobbin_destroy(pool);
    expect_it_works(pool);
}

TEST(its_threads_retire_and_come_back)
{
    bobbin_pool *pool = bobbin_shared_pool();
    expect_it_works(pool);
    AWAIT_STAT(pool, threads, 0);
    expect_it_works(pool);
}

static int exit_among_tasks(void *unused)
{
    static gate never;
    static probe running;
    probe_occupy(bobbin_shared_pool(), &running, &never);
    bobbin_task later = {.run = task_nothing, .arg = unused, .delay = BOBBIN_SEC(3600)};
    EXPECT_OK(bobbin_submit(bobbin_shared_pool(), &later, NULL));
    exit(STOPPED_RESULT);
}

TEST(exit_waits_for_no_task)
{
    EXPECT_EQ(run_in_child(exit_among_tasks, NULL), STOPPED_RESULT);
}

static int use_a_new_pool(void *inherited)
{
    EXPECT_STATUS(bobbin_execute(inherited, task_nothing, NULL), BOBBIN_WRONG_PROCESS);
    EXPECT(bobbin_shared_pool() != inherited);
    expect_it_works(bobbin_shared_pool());
    return 0;
}

TEST(the_child_of_a_fork_gets_a_new_one)
{
    SKIP_IF(UNDER_EMULATOR, "qemu 7 aborts if the child of a process with threads starts one");
    bobbin_pool *pool = bobbin_shared_pool();
    expect_it_works(pool);
    EXPECT_EQ(run_in_child(use_a_new_pool, pool), 0);
    expect_it_works(pool);
}
