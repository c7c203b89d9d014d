/* What a real pool did, as its trace tells it. Times count from when the trace began. */
#ifndef MODEL_RECORDING_H
#define MODEL_RECORDING_H

#include "model/settings.h"

enum {
    MOST_RECORDED = 8000000,
    FIRST_CALLER_LANE = 1000001,
    UNKNOWN_WAIT = -1
};

typedef enum {
    RECORDED_RUN,
    RECORDED_STEAL,   /* a fork, or a share of a loop */
    RECORDED_LOOP,    /* on the thread that called it */
    RECORDED_REFUSAL, /* for want of room */
    RECORDED_LOSS,    /* accepted, then discarded or expired */
    RECORDED_UNWANTED /* cancelled, skipped, invalid, or too late for a shutdown */
} recorded_kind;

typedef struct {
    int64_t at;   /* when it started, or was turned away */
    int64_t wait; /* until `at`, or UNKNOWN_WAIT */
    int64_t duration, cpu_time;
    int64_t stalled; /* ready to run, with no CPU; 0 if that was not measured */
    uint32_t lane;   /* a worker's index plus 1, or FIRST_CALLER_LANE and up */
    uint32_t name;
    int priority;
    uint32_t group; /* if `limit` is not 0 */
    uint16_t limit;
    uint8_t kind;
    bool slept, nested, forked;
} recorded;

static inline int64_t recorded_arrival(const recorded *entry)
{
    return entry->at - (entry->wait == UNKNOWN_WAIT ? 0 : entry->wait);
}

/* With any wait for a CPU that the trace did not measure. */
static inline int64_t recorded_blocked(const recorded *entry)
{
    return entry->duration - entry->cpu_time - entry->stalled;
}

/* What a worker ran in the middle of a task is already part of that task's time. */
static inline bool recorded_is_own_run(const recorded *entry)
{
    return entry->kind == RECORDED_RUN && (!entry->nested || entry->lane >= FIRST_CALLER_LANE);
}

static inline bool recorded_is_span(const recorded *entry)
{
    return entry->kind == RECORDED_RUN || entry->kind == RECORDED_STEAL ||
           entry->kind == RECORDED_LOOP;
}

/* Zeroed, it is empty. It owns what it points to. */
typedef struct {
    char *pool_name;
    settings settings;
    unsigned cpus;
    int64_t duration;
    uint64_t lost_events;
    bool lost_earliest; /* and not the latest; times then count from the first entry */
    bool is_unfinished; /* its process is running, or died */
    bool is_cut_short;  /* while it was being finished */

    recorded *entries;
    size_t count, capacity;
    char **names;
    size_t name_count, name_capacity;
} recording;

/* Both are false if there is no memory. The name is copied, and becomes the last. */
bool recording_add(recording *past, const recorded *entry);
bool recording_add_name(recording *past, const char *name);
/* By `at`, as all that reads a recording expects. */
void recording_sort(recording *past);
void recording_free(recording *past);

typedef struct {
    uint64_t ran, steals, loops, refused, dropped, unwanted;
    uint64_t untimed;     /* runs whose wait is unknown */
    uint64_t limited;     /* runs in a group that has a limit */
    uint64_t helped;      /* runs inside another task, which was waiting for them or for room */
    int64_t end;          /* of the last entry */
    unsigned workers;     /* the most there were */
    double cpu_use;       /* the share of the CPUs that tasks used while any ran */
    bool has_sleeps;      /* some run is known to have slept */
    double stalled_share; /* of the runs' time; 0 if it was not measured */
    double split_share;   /* of the same: loops, steals, and runs that forked */
    double mean_wait_s, p99_wait_s;
} recording_totals;

/* False if there is no memory. */
bool recording_add_up(const recording *past, recording_totals *totals);

/* False for a system that reports only CPU time. */
bool recording_tells_sleep_apart(const recording_totals *totals);

#endif
