#include "model/demand.h"

#include "model/retries.h"

#include <stdlib.h>

/* Runs with less of the CPU time than this are too few to speak for the others. */
#define LEAST_SAMPLE_SHARE 0.1

/* For a trace that did not measure stalls. A run that never slept was only ever slowed by the want
 * of a CPU, so such runs tell by how much the computing of the others was slowed. */
static double slowdown_of(const recording *past)
{
    double all_cpu_time = 0, cpu_time = 0, duration = 0;
    for (size_t i = 0; i < past->count; i++) {
        const recorded *entry = &past->entries[i];
        if (entry->kind != RECORDED_RUN)
            continue;
        all_cpu_time += (double)entry->cpu_time;
        cpu_time += entry->slept ? 0 : (double)entry->cpu_time;
        duration += entry->slept ? 0 : (double)entry->duration;
    }
    return cpu_time > LEAST_SAMPLE_SHARE * all_cpu_time ? duration / cpu_time : 1;
}

/* Time spent waiting for a CPU must not pass for blocking, or it would call for more threads. */
static int64_t blocked_time(const recorded *entry, double slowdown)
{
    double blocked =
        (double)(entry->duration - entry->stalled) - slowdown * (double)entry->cpu_time;
    return blocked > 0 ? (int64_t)blocked : 0;
}

static void add_runs(const recording *past, const recording_totals *totals, demand_kind kind,
                     const int64_t *arrivals, demand *load)
{
    double slowdown = totals->has_sleeps && totals->stalled_share == 0 ? slowdown_of(past) : 1;
    for (size_t i = 0; i < past->count; i++) {
        const recorded *entry = &past->entries[i];
        /* Where there is no task, loops are the load. */
        if (totals->ran > 0 ? !recorded_is_own_run(entry) : entry->kind != RECORDED_LOOP)
            continue;
        arrival task = {.at = arrivals ? arrivals[i] : recorded_arrival(entry),
                        .duration = entry->duration,
                        .priority = entry->priority,
                        .group = entry->limit != 0 ? entry->group : 0,
                        .limit = entry->limit};
        if (kind != DEMAND_AS_TIMED) {
            bool may_have_slept = entry->slept || !recording_tells_sleep_apart(totals);
            task.computing = entry->cpu_time;
            task.duration = task.computing + (may_have_slept ? blocked_time(entry, slowdown) : 0);
        }
        load->tasks[load->count++] = task;
    }
}

/* They never ran, so each borrows the length of a run. The stride is prime, so that the samples are
 * spread over the whole recording, and none is used twice before all have been. */
static void add_turned_away(const recording *past, const int64_t *arrivals, demand *load)
{
    const size_t stride = 1000000007, runs = load->count;
    size_t sample = 0;
    for (size_t i = 0; i < past->count && runs > 0; i++) {
        const recorded *entry = &past->entries[i];
        load->retries += arrivals[i] == RETRIED;
        if (arrivals[i] == RETRIED ||
            (entry->kind != RECORDED_REFUSAL && entry->kind != RECORDED_LOSS))
            continue;
        sample = (sample + stride) % runs;
        arrival task = load->tasks[sample];
        task.at = arrivals[i];
        task.priority = entry->priority;
        load->tasks[load->count++] = task;
    }
}

static int compare(int64_t one, int64_t other)
{
    return (one > other) - (one < other);
}

static int by_priority(const void *one, const void *other)
{
    return compare(((const arrival *)one)->priority, ((const arrival *)other)->priority);
}

static int by_group(const void *first, const void *second)
{
    const arrival *one = first, *other = second;
    return one->limit != other->limit ? compare(one->limit, other->limit)
                                      : compare(one->group, other->group);
}

/* Ties are broken in full, so that the result does not depend on qsort's. */
static int by_time(const void *first, const void *second)
{
    const arrival *one = first, *other = second;
    if (one->at != other->at)
        return compare(one->at, other->at);
    if (one->duration != other->duration)
        return compare(one->duration, other->duration);
    if (one->computing != other->computing)
        return compare(one->computing, other->computing);
    return one->priority != other->priority ? by_priority(one, other) : by_group(one, other);
}

/* Keeps their order. With more priorities than levels, neighbours share one. */
static void rank_priorities(demand *load)
{
    arrival *tasks = load->tasks;
    qsort(tasks, load->count, sizeof *tasks, by_priority);
    size_t distinct = 1;
    for (size_t i = 1; i < load->count; i++)
        distinct += tasks[i].priority != tasks[i - 1].priority;
    size_t rank = 0;
    for (size_t i = 0; i < load->count; i++) {
        bool is_last_of_rank = i + 1 < load->count && tasks[i + 1].priority != tasks[i].priority;
        tasks[i].priority = (int)(rank * PRIORITY_LEVELS / distinct);
        rank += is_last_of_rank;
    }
}

/* From 0 up, as the simulator wants them. */
static void number_groups(demand *load)
{
    arrival *tasks = load->tasks;
    qsort(tasks, load->count, sizeof *tasks, by_group);
    uint32_t number = 0;
    for (size_t i = 0; i < load->count; i++) {
        bool is_last_of_group = i + 1 < load->count && by_group(&tasks[i], &tasks[i + 1]) != 0;
        tasks[i].group = number;
        number += is_last_of_group;
    }
}

static bool add_tasks(const recording *past, const recording_totals *totals, demand_kind kind,
                      demand *load)
{
    int64_t *arrivals = kind == DEMAND_OFFERED ? first_attempts(past) : NULL;
    if (kind == DEMAND_OFFERED && !arrivals)
        return false;
    add_runs(past, totals, kind, arrivals, load);
    if (arrivals)
        add_turned_away(past, arrivals, load);
    free(arrivals);
    return true;
}

bool demand_of(const recording *past, const recording_totals *totals, demand_kind kind,
               demand *load)
{
    *load = (demand){.tasks = malloc(past->count * sizeof *load->tasks)};
    if (!load->tasks || !add_tasks(past, totals, kind, load))
        return false;
    if (past->settings.pool.order == BOBBIN_PRIORITY)
        rank_priorities(load);
    if (totals->limited > 0)
        number_groups(load);
    qsort(load->tasks, load->count, sizeof *load->tasks, by_time);
    for (size_t i = load->count; i-- > 0;) {
        load->tasks[i].at -= load->tasks[0].at;
        load->busy += (double)load->tasks[i].duration;
        load->computing += (double)load->tasks[i].computing;
    }
    return true;
}

typedef struct {
    const arrival *next, *end;
} cursor;

static bool next_task(void *context, arrival *task)
{
    cursor *place = context;
    if (place->next == place->end)
        return false;
    *task = *place->next++;
    return true;
}

bool demand_replay(const demand *load, const bobbin_config *config, unsigned cpus,
                   figures *measured, sentence *error)
{
    cursor place = {load->tasks, load->tasks + load->count};
    sim *pool =
        sim_create(config, WAKE_MOST_RECENT, (source){next_task, &place}, (sim_observer){0});
    if (!pool)
        return fail(error, "there is no memory to replay the trace");
    sim_limit_cpus(pool, cpus);
    sim_run_until_idle(pool);
    *measured = sim_figures(pool);
    const char *failure = sim_failure(pool);
    sim_destroy(pool);
    return !failure || fail(error, "the trace cannot be replayed: %s", failure);
}
