/* Each way of starting and ending a pool's threads takes steps in proportion to their number. */
#include "steps.h"

#include "support/support.h"

#include <string.h>

enum {
    COUNT_PER_THREAD = 4
};

typedef struct {
    const char *name;
    /* The pool's threads have all started, and are idle. It is destroyed afterwards. */
    void (*act)(bobbin_pool *pool, unsigned threads);
} ending;

static void do_nothing_more(bobbin_pool *pool, unsigned threads)
{
    (void)pool, (void)threads;
}

static void shut_down(bobbin_pool *pool, unsigned threads)
{
    (void)threads;
    bobbin_shutdown(pool);
}

static void stop(bobbin_pool *pool, unsigned threads)
{
    (void)threads;
    bobbin_shutdown_now(pool, NULL, NULL);
}

static void shrink(bobbin_pool *pool, unsigned threads)
{
    (void)threads;
    bobbin_config config = bobbin_get_config(pool);
    config.core_threads = config.max_threads = 1;
    EXPECT_OK(bobbin_configure(pool, &config));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
}

static struct {
    latch arrived, left;
    gate door;
} crowd;

static int join_crowd(void *unused)
{
    (void)unused;
    latch_raise(&crowd.arrived);
    gate_pass(&crowd.door);
    latch_raise(&crowd.left);
    return 0;
}

static void occupy_all(bobbin_pool *pool, unsigned threads, bool blocks)
{
    memset(&crowd, 0, sizeof crowd);
    for (unsigned i = 0; i < threads; i++)
        EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = join_crowd, .blocks = blocks}, NULL));
    latch_await(&crowd.arrived, threads);
}

static void release_all(unsigned threads)
{
    gate_open(&crowd.door);
    latch_await(&crowd.left, threads);
}

static void shut_down_while_busy(bobbin_pool *pool, unsigned threads)
{
    occupy_all(pool, threads, false);
    bobbin_shutdown(pool);
    release_all(threads);
}

static void block_and_wait(bobbin_pool *pool, unsigned threads)
{
    occupy_all(pool, threads, true);
    gate_open(&crowd.door);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
}

/* Each worker runs dry while a task has yet to start. */
static void shut_down_before_a_timer(bobbin_pool *pool, unsigned threads)
{
    bobbin_task last = {.run = task_nothing, .delay = BOBBIN_SEC(3600)};
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &last, &future));
    shut_down_while_busy(pool, threads);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    EXPECT_OK(bobbin_future_cancel(future));
    bobbin_future_release(future);
}

static const ending endings[] = {{"destroy", do_nothing_more},
                                 {"shut down", shut_down},
                                 {"stop", stop},
                                 {"shrink", shrink},
                                 {"shut down while busy", shut_down_while_busy},
                                 {"block and wait", block_and_wait},
                                 {"shut down before a timer", shut_down_before_a_timer}};

static const ending *chosen;

static void run_trial(size_t count)
{
    unsigned threads = (unsigned)(count / COUNT_PER_THREAD);
    bobbin_pool *pool = pool_of(bobbin_config_fixed(threads));
    EXPECT_OK(bobbin_prestart(pool, threads));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    chosen->act(pool, threads);
    bobbin_destroy(pool);
}

TEST_EACH(ten_times_the_threads_take_ten_times_the_steps, COUNT_OF(endings))
{
    chosen = &endings[variant];
    expect_linear(chosen->name, run_trial);
}
