/* usage: traced_program ENDING POOLS TASKS
 * A program that knows nothing of tracing. It gives each pool that many tasks, then ends. */
#include "support/process.h"

#include <bobbin/bobbin.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(bool holds)
{
    if (!holds)
        abort();
}

static int do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

static int exit_program(void *unused)
{
    (void)unused;
    exit(EXIT_SUCCESS);
}

static bobbin_pool *used_pool(long tasks)
{
    bobbin_pool *pool = NULL;
    bobbin_config config = bobbin_config_single();
    require(bobbin_create(&pool, &config) == BOBBIN_OK);
    for (; tasks > 0; tasks--)
        require(bobbin_execute(pool, do_nothing, NULL) == BOBBIN_OK);
    require(bobbin_wait_idle(pool, BOBBIN_FOREVER) == BOBBIN_OK);
    return pool;
}

static void let_child_exit(void)
{
    pid_t child = process_fork();
    if (child == 0)
        exit(EXIT_SUCCESS);
    require(waitpid(child, NULL, 0) == child);
}

static void let_child_trace_one_task(void)
{
    pid_t child = process_fork();
    if (child == 0)
        _exit(execl("/proc/self/exe", "child", "destroy", "1", "1", NULL));
    require(waitpid(child, NULL, 0) == child);
}

static void exit_in_visitor(void *unused, const bobbin_task *task)
{
    (void)task;
    exit_program(unused);
}

static void exit_while_visiting(bobbin_pool *pool)
{
    bobbin_pause(pool);
    require(bobbin_execute(pool, do_nothing, NULL) == BOBBIN_OK);
    bobbin_each_queued(pool, exit_in_visitor, NULL);
    abort();
}

static void exit_in_handler(int number)
{
    (void)number;
    exit_program(NULL);
}

ssize_t interrupted_write(int file, const void *bytes, size_t size) __asm__("__wrap_write");
ssize_t real_write(int file, const void *bytes, size_t size) __asm__("__real_write");

static bool interrupts_writes;

ssize_t interrupted_write(int file, const void *bytes, size_t size)
{
    require(!interrupts_writes || raise(SIGUSR1) == 0);
    return real_write(file, bytes, size);
}

/* With no worker, the caller writes the trace. */
static void exit_while_writing(bobbin_pool *pool)
{
    require(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = exit_in_handler}, NULL) == 0);
    interrupts_writes = true;
    bobbin_destroy(pool);
    abort();
}

static void exit_while_tidying(bobbin_pool *pool)
{
    bobbin_shutdown(pool);
    while (bobbin_get_stats(pool).state < BOBBIN_STATE_TIDYING)
        continue;
    exit(EXIT_SUCCESS);
}

static void end_pool(bobbin_pool *pool, const char *ending)
{
    if (strcmp(ending, "fork") == 0)
        let_child_exit();
    if (strcmp(ending, "child") == 0)
        let_child_trace_one_task();
    if (strcmp(ending, "exit") == 0)
        return;
    if (strcmp(ending, "detach") == 0)
        bobbin_detach(pool);
    else if (strcmp(ending, "exit-in-task") == 0)
        bobbin_invoke(pool, exit_program, NULL, NULL);
    else if (strcmp(ending, "exit-while-tidying") == 0)
        exit_while_tidying(pool);
    else if (strcmp(ending, "exit-while-visiting") == 0)
        exit_while_visiting(pool);
    else if (strcmp(ending, "exit-while-writing") == 0)
        exit_while_writing(pool);
    else
        bobbin_destroy(pool);
}

static bool is_watchable(void)
{
    char name[32], line[256];
    (void)snprintf(name, sizeof name, "@bobbin-watch-%d-", (int)getpid());
    FILE *sockets = fopen("/proc/net/unix", "r");
    bool found = false;
    while (sockets && !found && fgets(line, sizeof line, sockets))
        found = strstr(line, name) != NULL;
    require(sockets && fclose(sockets) == 0);
    return found;
}

int main(int argc, char **argv)
{
    require(argc == 4);
    /* As setuid programs often do, and after which only the kernel knows what this one is. */
    require(setreuid(geteuid(), geteuid()) == 0);
    for (long pools = strtol(argv[2], NULL, 10); pools > 0; pools--)
        end_pool(used_pool(strtol(argv[3], NULL, 10)), argv[1]);
    require(!is_watchable() || mkdir("watchable", 0700) == 0);
    if (getauxval(AT_SECURE) == 0)
        return EXIT_SUCCESS;
    /* It shows that it could have written here. A leak check cannot run in a setuid program. */
    _exit(mkdir("privileged", 0700));
}
