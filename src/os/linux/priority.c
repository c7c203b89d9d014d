/* This asks the kernel itself, to which 0 names the calling thread. glibc answers from a cache that
 * goes stale, and musl has no sched_getscheduler. */
#include "os/linux/priority.h"

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LEAST_NICE = -20,
    MOST_NICE = 19
};

static bool policy_is_realtime(int policy)
{
    return policy == SCHED_FIFO || policy == SCHED_RR;
}

/* As SCHED_RESET_ON_FORK leaves it: with nothing that takes a privilege. */
static struct priority priority_reset(struct priority own)
{
    int policy = own.policy & ~SCHED_RESET_ON_FORK;
    if (policy != SCHED_OTHER && policy != SCHED_BATCH && policy != SCHED_IDLE)
        return (struct priority){.policy = SCHED_OTHER};
    return (struct priority){.policy = policy, .nice = own.nice < 0 ? 0 : own.nice};
}

struct priority priority_inherited(void)
{
    struct priority own = {.policy = (int)syscall(SYS_sched_getscheduler, 0),
                           .nice = getpriority(PRIO_PROCESS, 0)};
    if (policy_is_realtime(own.policy))
        syscall(SYS_sched_getparam, 0, &own.realtime);
    return own.policy >= 0 && (own.policy & SCHED_RESET_ON_FORK) ? priority_reset(own) : own;
}

struct priority priority_nicer(struct priority priority, int step)
{
    int64_t sum = (int64_t)priority.nice + step;
    priority.nice = sum < LEAST_NICE ? LEAST_NICE : sum > MOST_NICE ? MOST_NICE : (int)sum;
    return priority;
}

void priority_adopt(struct priority wanted)
{
    struct priority own = priority_inherited();
    /* First, as the right to leave SCHED_IDLE depends on it. */
    if (own.nice != wanted.nice)
        setpriority(PRIO_PROCESS, 0, wanted.nice);
    if (own.policy != wanted.policy || own.realtime != wanted.realtime)
        syscall(SYS_sched_setscheduler, 0, wanted.policy, &wanted.realtime);
}

int priority_rank(struct priority priority)
{
    if (policy_is_realtime(priority.policy))
        return 0;
    return priority.policy == SCHED_IDLE ? PRIORITY_RANKS - 1 : 1 + priority.nice - LEAST_NICE;
}
