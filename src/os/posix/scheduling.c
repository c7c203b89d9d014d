/* POSIX gives a thread a scheduling policy. It has no name, CPUs or timer slack, and a nice value
 * is the whole process's, so those settings have no effect. */
#include "os/unix/scheduling.h"

#include <sched.h>
#include <unistd.h>

#ifdef __APPLE__
#include <pthread/qos.h>

/* macOS schedules by quality of service, and setting a policy takes a thread out of that for good.
 */
struct scheduling {
    qos_class_t quality;
    int offset;
};

static struct scheduling scheduling_of_caller(void)
{
    struct scheduling own = {QOS_CLASS_UNSPECIFIED, 0};
    pthread_get_qos_class_np(pthread_self(), &own.quality, &own.offset);
    return own;
}

static void scheduling_change(struct scheduling own, struct scheduling wanted)
{
    if (wanted.quality != QOS_CLASS_UNSPECIFIED &&
        (own.quality != wanted.quality || own.offset != wanted.offset))
        pthread_set_qos_class_self_np(wanted.quality, wanted.offset);
}

#else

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

static void scheduling_change(struct scheduling own, struct scheduling wanted)
{
    if (own.policy != wanted.policy ||
        own.parameters.sched_priority != wanted.parameters.sched_priority)
        pthread_setschedparam(pthread_self(), wanted.policy, &wanted.parameters);
}

#endif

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
    scheduling_change(scheduling_of_caller(), *scheduling);
}

bool os_cpu_exists(int cpu)
{
    return cpu >= 0 && cpu < sysconf(_SC_NPROCESSORS_CONF);
}

void os_name_thread(const char *name, const char *suffix)
{
    (void)name, (void)suffix;
}
