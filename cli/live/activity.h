/* What a pool did between two samples of its process. It points into the later one. */
#ifndef CLI_ACTIVITY_H
#define CLI_ACTIVITY_H

#include "cli/live/watched.h"

/* A task that has run for this long looks stuck. */
#define STUCK_AFTER BOBBIN_SEC(1)

enum {
    MOST_NAMES_SHOWN = 128
};

/* The percentiles are NaN if there was nothing to time. */
typedef struct {
    const char *name;
    double tasks_per_s;
    double p50_wait_s, p99_wait_s, p50_run_s, p99_run_s;
} task_activity;

typedef struct {
    yajl_val sample;
    uint64_t threads, active, queued;
    task_activity all; /* with the pool's name */
    task_activity by_name[MOST_NAMES_SHOWN];
    size_t name_count;
} pool_activity;

/* Of the later sample's pool with that index. False if there is none. */
bool activity_of(yajl_val earlier, yajl_val later, size_t index, pool_activity *pool);

typedef struct {
    const char *name; /* NULL if it is not known */
    uint64_t worker;
    double running_s;
} stuck_task;

/* `*cursor` starts at 0. False when there are no more. */
bool activity_next_stuck(const pool_activity *pool, size_t *cursor, stuck_task *task);

#endif
