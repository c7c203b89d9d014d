#include "os/os.h"

#include <time.h>

/* macOS's CLOCK_MONOTONIC moves a microsecond at a time. */
#ifdef __APPLE__
#define STEADY_CLOCK CLOCK_UPTIME_RAW
#else
#define STEADY_CLOCK CLOCK_MONOTONIC
#endif

int64_t os_now(void)
{
    return os_stopwatch();
}

int64_t os_stopwatch(void)
{
    struct timespec now;
    clock_gettime(STEADY_CLOCK, &now);
    return now.tv_sec * BOBBIN_SEC(1) + now.tv_nsec;
}
