/* real_load KIND: a program that knows nothing of tracing, with a pool of one thread.
 *
 *   loops    calls bobbin_for, and submits nothing
 *   forks    runs tasks that fork
 *   server   runs named tasks, cancels one, and then goes on once its input has a line or ends
 *   long     the same with 10,000 tasks, in a trace that holds 100, to long.json */
#include <bobbin/bobbin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

static int compute(void *unused)
{
    (void)unused;
    for (volatile int turn = 0; turn < 100000; turn++)
        continue;
    return 0;
}

static int compute_range(void *unused, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    for (; begin < end; begin++)
        compute(unused);
    return 0;
}

static int fork_once(void *unused)
{
    bobbin_subtask subtask;
    bobbin_fork(&subtask, compute, unused);
    return compute(unused) | bobbin_join(&subtask);
}

static int do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

static void serve(bobbin_pool *pool, int tasks)
{
    for (int left = tasks; left > 0; left--) {
        bobbin_task task = {.run = do_nothing, .name = left > 10 ? "early" : "late \"one\""};
        require(bobbin_submit(pool, &task, NULL) == BOBBIN_OK);
    }
    require(bobbin_wait_idle(pool, BOBBIN_FOREVER) == BOBBIN_OK);
    bobbin_future *future = NULL;
    bobbin_task never = {.run = do_nothing, .delay = BOBBIN_SEC(3600)};
    require(bobbin_submit(pool, &never, &future) == BOBBIN_OK);
    bobbin_future_cancel(future);
    bobbin_future_release(future);
    (void)getchar();
}

int main(int argc, char **argv)
{
    require(argc == 2);
    bobbin_pool *pool = NULL;
    bobbin_config config = bobbin_config_single();
    require(bobbin_create(&pool, &config) == BOBBIN_OK);
    for (int round = 0; round < 20; round++) {
        if (strcmp(argv[1], "loops") == 0)
            require(bobbin_for(pool, 0, 4, 1, compute_range, NULL) == 0);
        else if (strcmp(argv[1], "forks") == 0)
            require(bobbin_invoke(pool, fork_once, NULL, NULL) == BOBBIN_OK);
    }
    if (strcmp(argv[1], "server") == 0)
        serve(pool, 50);
    if (strcmp(argv[1], "long") == 0) {
        require(bobbin_trace_start(pool, "long.json", 100) == BOBBIN_OK);
        serve(pool, 10000);
    }
    bobbin_destroy(pool);
    return EXIT_SUCCESS;
}
