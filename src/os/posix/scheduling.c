/* POSIX gives a thread a scheduling policy. It has no name, CPUs or timer slack, and a nice value
 * is the whole process's, so those settings have no effect. */
#include "os/scheduling.h"

#include <sched.h>
#include <unistd.h>

struct scheduling {
    int policy;
    struct sched_param parameters;
};

static struct scheduling scheduling_of_caller(void)
{
    struct scheduling own = {0};
    pthread_getschedparam(pthread_self(), &own.policy, &own.parameters);
    return own;
}

struct scheduling *scheduling_capture(const bobbin_config *config)
{
    (void)config;
    struct scheduling *scheduling = os_allocate(sizeof *scheduling);
    if (scheduling)
        *scheduling = scheduling_of_caller();
    return scheduling;
}

void scheduling_free(struct scheduling *scheduling)
{
    os_free(scheduling);
}

unsigned scheduling_cpus(const struct scheduling *scheduling)
{
    (void)scheduling;
    return bobbin_cpu_count();
}

bool scheduling_spawn(struct scheduling *scheduling, const struct spawn *spawn)
{
    (void)scheduling;
    return spawn_without_signals(spawn);
}

void scheduling_adopt(const struct scheduling *scheduling, bool timer_thread)
{
    (void)timer_thread;
    struct scheduling own = scheduling_of_caller();
    if (own.policy != scheduling->policy ||
        own.parameters.sched_priority != scheduling->parameters.sched_priority)
        pthread_setschedparam(pthread_self(), scheduling->policy, &scheduling->parameters);
}

bool os_cpu_exists(int cpu)
{
    return cpu >= 0 && cpu < sysconf(_SC_NPROCESSORS_CONF);
}

void os_name_thread(const char *name, const char *suffix)
{
    (void)name, (void)suffix;
}
