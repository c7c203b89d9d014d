/* virtual_load THREADS QUEUE ORDER TRACE [retry|limit]: traces the real library, on the virtual
 * clock, under one random load of sleeping tasks. A full queue refuses. With `retry` a refused
 * submit is tried again every millisecond, and with `limit` the tasks are in a group that runs 8 at
 * once. */
#include "model/settings.h"
#include "os/os.h"
#include "timers/clock.h"

#include <bobbin/bobbin.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    TASKS = 1000
};

struct os_usage __wrap_os_thread_usage(void);

/* The kernel's counts would be of real time. In virtual time, a task sleeps and never computes. */
struct os_usage __wrap_os_thread_usage(void)
{
    static _Thread_local uint32_t sleeps;
    return (struct os_usage){.sleeps = sleeps++};
}

static int sleep_for(void *length)
{
    clock_spend(*(const int64_t *)length);
    return 0;
}

static void submit_all(bobbin_pool *pool, source load, bobbin_group *group, bool retries)
{
    static arrival tasks[TASKS];
    bool ranked = bobbin_get_config(pool).order == BOBBIN_PRIORITY;
    for (size_t i = 0; i < TASKS && load.next(load.context, &tasks[i]); i++) {
        clock_run_to(tasks[i].at > clock_now() ? tasks[i].at : clock_now());
        bobbin_task task = {.run = sleep_for,
                            .arg = &tasks[i].duration,
                            .group = group,
                            .priority = ranked ? 1000 * (tasks[i].priority - 1) : 0};
        bobbin_status status = bobbin_submit(pool, &task, NULL);
        for (; retries && status == BOBBIN_REJECTED; status = bobbin_submit(pool, &task, NULL))
            clock_run_to(clock_now() + BOBBIN_MS(1));
        if (status != BOBBIN_OK && status != BOBBIN_REJECTED)
            errx(EXIT_FAILURE, "%s", bobbin_strerror(status));
    }
    clock_run_to(clock_now() + BOBBIN_SEC(30));
}

static settings settings_of(char **argv)
{
    settings all = settings_default();
    sentence list = sentence_of("core=%s,max=%s,queue=%s,order=%s,rate=400,service=20ms,tasks=%d",
                                argv[1], argv[1], argv[2], argv[3], TASKS);
    sentence error;
    if (!settings_set_list(&all, list.text, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    return all;
}

int main(int argc, char **argv)
{
    if (argc != 5 && argc != 6)
        errx(EXIT_FAILURE, "usage: virtual_load THREADS QUEUE ORDER TRACE [retry|limit]");
    const char *manner = argc == 6 ? argv[5] : "";
    settings all = settings_of(argv);
    bobbin_pool *pool;
    if (bobbin_create(&pool, &all.pool) != BOBBIN_OK ||
        bobbin_trace_start(pool, argv[4], 20 * (size_t)TASKS) != BOBBIN_OK)
        errx(EXIT_FAILURE, "cannot make a traced pool");
    bobbin_group *group = NULL;
    if (strcmp(manner, "limit") == 0 &&
        bobbin_group_create(&group, pool, &(bobbin_group_config){.limit = 8}) != BOBBIN_OK)
        errx(EXIT_FAILURE, "cannot make a group");
    generator maker;
    submit_all(pool, generator_start(&maker, &all.load), group, strcmp(manner, "retry") == 0);
    bobbin_group_destroy(group);
    bobbin_status written = bobbin_trace_stop(pool);
    bobbin_destroy(pool);
    return written == BOBBIN_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
