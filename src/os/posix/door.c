/* POSIX cannot tell who is at the other end of a socket, so there is no door. */
#include "os/os.h"

#include <errno.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)

bool os_door_open(const char *name)
{
    errno = ENOSYS;
    return false;
}

void os_door_interrupt(void)
{
}

void os_door_close(void)
{
}

int os_door_accept(int64_t deadline)
{
    return -1;
}

size_t os_door_receive(int caller, char *bytes, size_t size, int *file, int64_t deadline)
{
    return 0;
}

void os_door_send(int caller, const char *bytes, size_t size, int64_t deadline)
{
}

void os_door_hang_up(int caller)
{
}

// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
#pragma GCC diagnostic pop
