/* POSIX does not show a process its ancestors. */
#include "os/os.h"

uint64_t os_run_id(const char *name, const char *value)
{
    (void)name;
    (void)value;
    return 0;
}
