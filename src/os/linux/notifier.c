/* A descriptor that is readable or not, on Linux. */
#include "os/os.h"

#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

/* This goes around libc, whose read and write are cancellation points. Neither can fail on a
 * counter that only moves between 0 and 1. */

int os_notifier_open(void)
{
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void os_notifier_set(int notifier, bool readable)
{
    uint64_t count = 1;
    syscall(readable ? SYS_write : SYS_read, notifier, &count, sizeof count);
}
