/* The threads that are in a task, and when each will finish it.
 *
 * Where they share CPUs, a task is blocked, then computes, then is blocked again. Otherwise all of
 * it is like that last phase, whose end is known when it begins. */
#ifndef MODEL_SIM_RUNNING_H
#define MODEL_SIM_RUNNING_H

#include "model/sim/heap.h"

/* No time is later, so a duration can be added to any. */
#define HORIZON (BOBBIN_FOREVER / 2)

/* Zeroed, it is empty, and each thread has a CPU of its own. */
typedef struct {
    unsigned cpus;
    event_heap starting, computing, finishing;
    /* All who compute advance at one pace, so one clock serves them, and `computing` is on it: the
     * CPU time that a task would have had if it had always been computing. */
    int64_t cpu_clock;
} running_set;

void running_free(running_set *set);
void running_share_cpus(running_set *set, unsigned cpus);

/* For a thread that begins its task now. False if there is no memory. */
bool running_add(running_set *set, sim_thread *thread, int64_t now);
/* False unless that task is in its last phase. */
bool running_cut_short(running_set *set, uint32_t task, int64_t now);
void running_pass_time(running_set *set, int64_t span);

/* When a task next moves to another phase, or BOBBIN_FOREVER. It may be just past the horizon. */
int64_t running_phase_due(const running_set *set, int64_t now);
/* Moves that task on. False if there is no memory. */
bool running_change_phase(running_set *set, int64_t now);

/* When a task next finishes, or BOBBIN_FOREVER. */
static inline int64_t running_finish_due(const running_set *set)
{
    return heap_first_due(&set->finishing);
}
/* Removes the thread of that task. */
sim_thread *running_finish(running_set *set);

static inline size_t running_count(const running_set *set)
{
    return set->starting.length + set->computing.length + set->finishing.length;
}

static inline size_t running_spare_cpus(const running_set *set)
{
    return set->computing.length < set->cpus ? set->cpus - set->computing.length : 0;
}

#endif
