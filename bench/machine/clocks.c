/* Clocks and sleeps. Every clock but those of CPU time is the calling core's own. */
#include "cores.h"
#include "futex.h"

#include <sched.h>
#include <time.h>

static const int64_t NS_PER_SECOND = 1000000000;

int clock_gettime(clockid_t clock, struct timespec *time)
{
    spend(COST.clock);
    const picoseconds reading = clock == CLOCK_PROCESS_CPUTIME_ID  ? total_cpu_time()
                                : clock == CLOCK_THREAD_CPUTIME_ID ? core_cpu_time(running)
                                                                   : running->time;
    const int64_t nanoseconds = reading / NS(1);
    *time = (struct timespec){nanoseconds / NS_PER_SECOND, nanoseconds % NS_PER_SECOND};
    return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    (void)clock, (void)left;
    const uint32_t unknown_to_others = 0;
    const picoseconds origin = flags & TIMER_ABSTIME ? 0 : running->time;
    futex_wait(&unknown_to_others, 0, origin + from_timespec(time));
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *left)
{
    return clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left);
}

/* No other thread wants the core. */
int sched_yield(void)
{
    spend(COST.system_call);
    return 0;
}
