/* A program that knows nothing of watching. Its pool "web" runs a "tick" every millisecond, and
 * "disk" has one thread. It prints a line when it is ready, and after each of these on its input:
 *
 *   s   gives "disk" a task that never ends, and two that wait behind it
 *   f   forks a child with a pool of its own; the line is the child's PID
 *
 * It exits at the end of its input. */
#include "support/process.h"

#include <bobbin/bobbin.h>

#include <stdio.h>
#include <stdlib.h>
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

static int never_end(void *unused)
{
    (void)unused;
    return (int)bobbin_sleep(BOBBIN_FOREVER);
}

static bobbin_pool *named_pool(const char *name)
{
    bobbin_pool *pool = NULL;
    bobbin_config config = bobbin_config_single();
    config.name = name;
    require(bobbin_create(&pool, &config) == BOBBIN_OK);
    return pool;
}

static void say_pid(void)
{
    require(printf("%d\n", (int)getpid()) > 0 && fflush(stdout) == 0);
}

static void fork_child(void)
{
    if (process_fork() != 0)
        return;
    named_pool("child");
    say_pid();
    while (getchar() != EOF)
        continue;
    _exit(EXIT_SUCCESS);
}

int main(void)
{
    bobbin_pool *web = named_pool("web"), *disk = named_pool("disk\033[2J");
    bobbin_task tick = {.run = do_nothing, .name = "tick", .period = BOBBIN_MS(1)};
    bobbin_task hang = {.run = never_end, .name = "hang"};
    require(bobbin_submit(web, &tick, NULL) == BOBBIN_OK);
    say_pid();
    for (int order = getchar(); order != EOF; order = getchar()) {
        for (int i = 0; i < 3 && order == 's'; i++)
            require(bobbin_submit(disk, &hang, NULL) == BOBBIN_OK);
        if (order == 's')
            say_pid();
        if (order == 'f')
            fork_child();
    }
    return EXIT_SUCCESS;
}
