/* A thread's name, CPUs and priority, on Linux. */
#include "os/unix/scheduling.h"

#include "os/linux/affinity.h"
#include "os/linux/priority.h"
#include "os/linux/starter.h"
#include "os/thread_name.h"

#include <sys/prctl.h>

enum {
    LONGEST_THREAD_NAME = 15
};

struct scheduling {
    struct priority priority;
    struct starter_client client;
    int timer_slack;
    struct affinity affinity;
};

struct scheduling *scheduling_capture(const bobbin_config *config)
{
    struct scheduling *scheduling = os_allocate(sizeof *scheduling);
    if (!scheduling)
        return NULL;
    struct priority creators = priority_inherited();
    scheduling->priority = priority_nicer(creators, config->nice);
    scheduling->timer_slack = prctl(PR_GET_TIMERSLACK);
    affinity_capture(&scheduling->affinity, config);
    if (starter_add_client(&scheduling->client, priority_rank(scheduling->priority),
                           priority_rank(creators)))
        return scheduling;
    os_free(scheduling);
    return NULL;
}

void scheduling_free(struct scheduling *scheduling)
{
    starter_remove_client(&scheduling->client);
    os_free(scheduling);
}

unsigned scheduling_cpus(const struct scheduling *scheduling)
{
    return affinity_cpus(&scheduling->affinity);
}

bool scheduling_spawn(struct scheduling *scheduling, const struct spawn *spawn)
{
    return starter_spawn(&scheduling->client, priority_rank(priority_inherited()), spawn);
}

void scheduling_adopt(const struct scheduling *scheduling, bool timer_thread)
{
    affinity_adopt(&scheduling->affinity);
    priority_adopt(scheduling->priority);

    /* By default the kernel may add 50 us to a timed wait, to batch wake-ups. */
    int slack = timer_thread ? 1 : scheduling->timer_slack;
    if (slack > 0 && slack != prctl(PR_GET_TIMERSLACK))
        prctl(PR_SET_TIMERSLACK, (unsigned long)slack);
}

void os_name_thread(const char *name, const char *suffix)
{
    char full[LONGEST_THREAD_NAME + 1];
    if (thread_name_join(full, sizeof full, name, suffix))
        prctl(PR_SET_NAME, full);
}
