#include "futex.h"

#include "cores.h"

#include <errno.h>
#include <sys/queue.h>

static const picoseconds SECOND = US(1000000);

/* On the sleeper's stack. */
struct sleeper {
    TAILQ_ENTRY(sleeper) link;
    const void *word;
    struct core *core;
    bool woken;
};

static TAILQ_HEAD(, sleeper) sleepers = TAILQ_HEAD_INITIALIZER(sleepers);

picoseconds from_timespec(const struct timespec *time)
{
    if (!time || time->tv_sec >= NEVER / SECOND / 2)
        return NEVER;
    return time->tv_sec * SECOND + NS(time->tv_nsec);
}

int futex_wait(const void *word, uint32_t expected, picoseconds deadline)
{
    spend(COST.system_call);
    if (*(const uint32_t *)word != expected)
        return EAGAIN;
    struct sleeper sleeper = {.word = word, .core = running};
    TAILQ_INSERT_TAIL(&sleepers, &sleeper, link);
    core_sleep(later(deadline, running->time) + COST.timer_slack + COST.wake_delay);
    TAILQ_REMOVE(&sleepers, &sleeper, link);
    return sleeper.woken ? 0 : ETIMEDOUT;
}

int futex_wake(const void *word, int most)
{
    spend(COST.system_call);
    int count = 0;
    for (struct sleeper *sleeper = TAILQ_FIRST(&sleepers); sleeper && count < most;
         sleeper = TAILQ_NEXT(sleeper, link)) {
        if (sleeper->word != word || sleeper->woken)
            continue;
        sleeper->woken = true;
        core_wake(sleeper->core, running->time + COST.wake_delay);
        running->time += COST.wake_sent;
        count++;
    }
    return count;
}
