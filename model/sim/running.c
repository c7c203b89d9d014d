#include "model/sim/running.h"

#include <math.h>

void running_free(running_set *set)
{
    heap_free(&set->starting);
    heap_free(&set->computing);
    heap_free(&set->finishing);
}

void running_share_cpus(running_set *set, unsigned cpus)
{
    set->cpus = cpus;
}

/* If every task computed first, equal tasks would crowd the CPUs together and then leave them idle
 * together, as real ones do not. Multiples of the golden ratio spread them evenly. */
static int64_t blocked_before_computing(const sim_task *task)
{
    uint32_t share = task->id * UINT32_C(0x9E3779B9);
    return (int64_t)((double)(task->duration - task->computing) * share * 0x1p-32);
}

bool running_add(running_set *set, sim_thread *thread, int64_t now)
{
    const sim_task *task = &thread->task;
    if (set->cpus > 0 && task->computing > 0)
        return heap_push(&set->starting, now + blocked_before_computing(task), thread);
    return heap_push(&set->finishing, now + task->duration, thread);
}

bool running_cut_short(running_set *set, uint32_t task, int64_t now)
{
    return heap_bring_forward(&set->finishing, task, now);
}

static bool is_crowded(const running_set *set)
{
    return set->computing.length > set->cpus;
}

static double slowdown(const running_set *set)
{
    return (double)set->computing.length / set->cpus;
}

void running_pass_time(running_set *set, int64_t span)
{
    if (set->computing.length > 0)
        set->cpu_clock += is_crowded(set) ? (int64_t)((double)span / slowdown(set)) : span;
}

static int64_t computing_due(const running_set *set, int64_t now)
{
    if (set->computing.length == 0)
        return BOBBIN_FOREVER;
    int64_t left = heap_first_due(&set->computing) - set->cpu_clock;
    if (left <= 0)
        return now;
    if (!is_crowded(set))
        return now + left;
    double span = ceil((double)left * slowdown(set));
    return span < (double)(HORIZON - now) ? now + (int64_t)span : HORIZON + 1;
}

int64_t running_phase_due(const running_set *set, int64_t now)
{
    int64_t computed = computing_due(set, now), started = heap_first_due(&set->starting);
    return computed < started ? computed : started;
}

bool running_change_phase(running_set *set, int64_t now)
{
    if (heap_first_due(&set->starting) <= now && computing_due(set, now) > now) {
        sim_thread *thread = heap_pop(&set->starting);
        return heap_push(&set->computing, set->cpu_clock + thread->task.computing, thread);
    }
    sim_thread *thread = heap_pop(&set->computing);
    const sim_task *task = &thread->task;
    int64_t blocked_after = task->duration - task->computing - blocked_before_computing(task);
    return heap_push(&set->finishing, now + blocked_after, thread);
}

sim_thread *running_finish(running_set *set)
{
    return heap_pop(&set->finishing);
}
