/* Tells the child of a fork() from its parent without a system call. */
#include "os/os.h"
#include "os/unix/at_fork.h"

/* Written only in a new child, which has one thread. */
static unsigned process_generation;

static void enter_child(void)
{
    process_generation++;
}

bool os_watch_forks(void)
{
    static ATOMIC(bool) watching;
    return at_fork_once(&watching, enter_child);
}

unsigned os_process_generation(void)
{
    return process_generation;
}
