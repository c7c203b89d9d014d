/* Windows has no fork(). */
#include "os/os.h"

bool os_watch_forks(void)
{
    return true;
}

unsigned os_process_generation(void)
{
    return 0;
}
