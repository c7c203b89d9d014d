#include "cli/live/activity.h"

#include <bobbin/observe.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bobbin_histogram wait, run;
} task_times;

/* The item of `object`'s array that has the same number as `like`, or NULL. */
static yajl_val counterpart(yajl_val object, const char *key, yajl_val like)
{
    yajl_val item = answer_item(object, key, 0);
    for (size_t next = 1; item && answer_integer(item, "number") != answer_integer(like, "number");)
        item = answer_item(object, key, next++);
    return item;
}

static uint64_t count_at(yajl_val task, const char *key, size_t index)
{
    yajl_val number = answer_item(task, key, index);
    return YAJL_IS_INTEGER(number) ? (uint64_t)number->u.number.i : 0;
}

/* With a `factor` of UINT64_MAX it subtracts. */
static void add_counts(bobbin_histogram *histogram, yajl_val task, const char *key, uint64_t factor)
{
    if ((int64_t)count_at(task, key, 0) > histogram->longest)
        histogram->longest = (int64_t)count_at(task, key, 0);
    for (size_t i = 1; answer_item(task, key, i); i += 2) {
        uint64_t count = factor * count_at(task, key, i + 1);
        histogram->buckets[count_at(task, key, i) % BOBBIN_HISTOGRAM_BUCKETS] += count;
        histogram->count += count;
    }
}

static void add_difference(task_times *times, yajl_val earlier, yajl_val later)
{
    add_counts(&times->wait, later, "wait", 1);
    add_counts(&times->run, later, "run", 1);
    add_counts(&times->wait, earlier, "wait", UINT64_MAX);
    add_counts(&times->run, earlier, "run", UINT64_MAX);
}

static double percentile_s(const bobbin_histogram *histogram, double percent)
{
    return histogram->count > 0 ? seconds_of((double)bobbin_percentile(histogram, percent))
                                : (double)NAN;
}

static task_activity activity_from(const char *name, const task_times *times, double elapsed_s)
{
    return (task_activity){.name = name,
                           .tasks_per_s = elapsed_s > 0 ? (double)times->run.count / elapsed_s : 0,
                           .p50_wait_s = percentile_s(&times->wait, 50),
                           .p99_wait_s = percentile_s(&times->wait, 99),
                           .p50_run_s = percentile_s(&times->run, 50),
                           .p99_run_s = percentile_s(&times->run, 99)};
}

static int by_name(const void *one, const void *other)
{
    return strcmp(((const task_activity *)one)->name, ((const task_activity *)other)->name);
}

bool activity_of(yajl_val earlier, yajl_val later, size_t index, pool_activity *pool)
{
    yajl_val now = answer_item(later, "pools", index);
    if (!now)
        return false;
    yajl_val before = counterpart(earlier, "pools", now);
    double elapsed_s =
        seconds_of((double)(answer_integer(later, "now") - answer_integer(earlier, "now")));
    *pool = (pool_activity){.sample = now,
                            .threads = (uint64_t)answer_integer(now, "threads"),
                            .active = (uint64_t)answer_integer(now, "active"),
                            .queued = (uint64_t)answer_integer(now, "queued")};
    task_times all = {0};
    for (size_t i = 0; i < MOST_NAMES_SHOWN && answer_item(now, "tasks", i); i++) {
        yajl_val task = answer_item(now, "tasks", i);
        task_times own = {0};
        add_difference(&own, counterpart(before, "tasks", task), task);
        add_difference(&all, counterpart(before, "tasks", task), task);
        pool->by_name[pool->name_count++] =
            activity_from(answer_text(task, "name"), &own, elapsed_s);
    }
    /* So that a row stays where it is. */
    qsort(pool->by_name, pool->name_count, sizeof *pool->by_name, by_name);
    pool->all = activity_from(answer_text(now, "name"), &all, elapsed_s);
    return true;
}

bool activity_next_stuck(const pool_activity *pool, size_t *cursor, stuck_task *task)
{
    while (answer_item(pool->sample, "running", *cursor)) {
        yajl_val running = answer_item(pool->sample, "running", (*cursor)++);
        const char *name = answer_text(running, "name");
        *task = (stuck_task){.name = *name != '\0' ? name : NULL,
                             .worker = (uint64_t)answer_integer(running, "worker"),
                             .running_s = seconds_of((double)answer_integer(running, "for"))};
        if (answer_integer(running, "for") >= STUCK_AFTER)
            return true;
    }
    return false;
}
