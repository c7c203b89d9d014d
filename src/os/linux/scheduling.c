/* A thread's name, CPUs and priority, on Linux. */
#include "os/scheduling.h"

#include "os/linux/cpu_count.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_CPUS = 8192, /* the kernel's own limit */
    LONGEST_THREAD_NAME = 15,
    LEAST_NICE = -20,
    MOST_NICE = 19
};

struct priority {
    int policy;
    int realtime; /* its priority under SCHED_FIFO or SCHED_RR, and otherwise 0 */
    int nice;
};

struct scheduling {
    struct priority priority;
    int timer_slack;
    cpu_set_t cpus[MOST_CPUS / CPU_SETSIZE];
};

/* What a thread that the caller starts would have. It asks the kernel itself, to which 0 names the
 * calling thread: glibc answers from a cache that goes stale, and musl has no sched_getscheduler.
 */
static struct priority priority_inherited(void)
{
    struct priority own = {.policy = (int)syscall(SYS_sched_getscheduler, 0),
                           .nice = getpriority(PRIO_PROCESS, 0)};
    if (own.policy == SCHED_FIFO || own.policy == SCHED_RR)
        syscall(SYS_sched_getparam, 0, &own.realtime);
    if (own.policy < 0 || !(own.policy & SCHED_RESET_ON_FORK))
        return own;
    own.policy &= ~SCHED_RESET_ON_FORK;
    if (own.policy != SCHED_OTHER && own.policy != SCHED_BATCH && own.policy != SCHED_IDLE)
        return (struct priority){.policy = SCHED_OTHER};
    own.nice = own.nice < 0 ? 0 : own.nice;
    return own;
}

static void priority_adopt(struct priority wanted)
{
    struct priority own = priority_inherited();
    if (own.policy != wanted.policy || own.realtime != wanted.realtime)
        syscall(SYS_sched_setscheduler, 0, wanted.policy, &wanted.realtime);
    if (own.nice != wanted.nice)
        setpriority(PRIO_PROCESS, 0, wanted.nice);
}

static int nice_plus(int nice, int step)
{
    int64_t sum = (int64_t)nice + step;
    return sum < LEAST_NICE ? LEAST_NICE : sum > MOST_NICE ? MOST_NICE : (int)sum;
}

struct scheduling *scheduling_capture(const bobbin_config *config)
{
    struct scheduling *scheduling = os_allocate(sizeof *scheduling);
    if (!scheduling)
        return NULL;
    *scheduling = (struct scheduling){.priority = priority_inherited(),
                                      .timer_slack = prctl(PR_GET_TIMERSLACK)};
    scheduling->priority.nice = nice_plus(scheduling->priority.nice, config->nice);
    if (!config->cpus)
        sched_getaffinity(0, sizeof scheduling->cpus, scheduling->cpus);
    for (size_t i = 0; config->cpus && i < config->ncpus; i++)
        CPU_SET_S((size_t)config->cpus[i], sizeof scheduling->cpus, scheduling->cpus);
    return scheduling;
}

void scheduling_free(struct scheduling *scheduling)
{
    os_free(scheduling);
}

unsigned scheduling_cpus(const struct scheduling *scheduling)
{
    unsigned allowed = (unsigned)CPU_COUNT_S(sizeof scheduling->cpus, scheduling->cpus);
    if (allowed == 0) /* a sandbox hides the mask */
        return bobbin_cpu_count();
    unsigned quota = recent_cpu_quota();
    return quota < allowed ? quota : allowed;
}

void scheduling_adopt(const struct scheduling *scheduling, bool timer_thread)
{
    cpu_set_t own[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof own, own) == 0 &&
        !CPU_EQUAL_S(sizeof own, own, scheduling->cpus))
        sched_setaffinity(0, sizeof scheduling->cpus, scheduling->cpus);
    priority_adopt(scheduling->priority);

    /* By default the kernel may add 50 us to a timed wait, to batch wake-ups. */
    int slack = timer_thread ? 1 : scheduling->timer_slack;
    if (slack > 0 && slack != prctl(PR_GET_TIMERSLACK))
        prctl(PR_SET_TIMERSLACK, (unsigned long)slack);
}

bool os_cpu_exists(int cpu)
{
    if (cpu < 0 || cpu >= MOST_CPUS)
        return false;
        /* musl counts only the caller's own CPUs, so its figure rules nothing out. */
#ifdef __GLIBC__
    return cpu < sysconf(_SC_NPROCESSORS_CONF);
#else
    return true;
#endif
}

static bool continues_utf8_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

void os_name_thread(const char *name, const char *suffix)
{
    size_t length = strnlen(name, LONGEST_THREAD_NAME - 1 - strlen(suffix));
    while (length > 0 && continues_utf8_character(name[length]))
        length--;

    char full[LONGEST_THREAD_NAME + 1];
    if (snprintf(full, sizeof full, "%.*s-%s", (int)length, name, suffix) > 0)
        prctl(PR_SET_NAME, full);
}
