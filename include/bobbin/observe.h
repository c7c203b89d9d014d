/* Measuring a live pool: histograms, what each worker is doing, Prometheus text and traces.
 *
 * All of it is off until asked for. While it is off, it costs a task two untaken branches. */
#ifndef BOBBIN_OBSERVE_H
#define BOBBIN_OBSERVE_H

#include <bobbin/pool.h>

/** Starts or stops timing tasks, at any moment. The figures add up over all the time for which it
 * has been on. */
BOBBIN_API bobbin_status bobbin_measure(bobbin_pool *pool, bool on);

/** Sixteen buckets to each doubling, from 1 ns to 2.4 hours. The last also holds what is longer. */
#define BOBBIN_HISTOGRAM_BUCKETS 640

/** Durations, in nanoseconds. Read it with bobbin_percentile. */
typedef struct {
    uint64_t count;  /**< How many there are. */
    uint64_t sum;    /**< Their total, which stops at UINT64_MAX, or 584 years. */
    int64_t longest; /**< The largest of them, exactly. */
    /** How many there are of each length, shortest first. */
    uint64_t buckets[BOBBIN_HISTOGRAM_BUCKETS];
    /** Their total with no such limit: whole seconds, and the nanoseconds left over. */
    uint64_t sum_seconds, sum_nanoseconds;
    uint64_t reserved_[3];
} bobbin_histogram;

/** That percentile (0 to 100) of the durations, to within 4%. 0 if there are none. */
BOBBIN_API int64_t bobbin_percentile(const bobbin_histogram *histogram, double percent);

/** How many statuses these headers have. */
#define BOBBIN_STATUS_COUNT (BOBBIN_SKIPPED + 1)

/** The size of an array that a bobbin_status indexes, with room for those of later versions. */
#define BOBBIN_STATUS_ROOM 32

/** What a pool has measured while bobbin_measure was on. */
typedef struct {
    /** From the call that submitted a task, or from when it was due, until it started. */
    bobbin_histogram wait;
    /** How long `run` took. Each run of a periodic task counts. */
    bobbin_histogram run;
    /** In seconds, added over the workers: how long they existed, and how much of that they spent
     * on tasks, forks and loops. */
    double thread_seconds, busy_seconds;
    /** busy_seconds over thread_seconds, from 0 to 1. */
    double utilization;
    /** The largest `busy_for` of any worker: if it only grows, a task is stuck. */
    int64_t longest_running;
    /** These two count whether or not timing is on: tasks that were dropped, by how they ended, and
     * submits that the pool turned away, by what they returned. */
    uint64_t dropped[BOBBIN_STATUS_ROOM], refused[BOBBIN_STATUS_ROOM];
    uint64_t reserved_[16];
} bobbin_metrics;

/** Fills `*metrics` with a snapshot. A task is in it by the time its future is ready. */
BOBBIN_API bobbin_status bobbin_get_metrics(bobbin_pool *pool, bobbin_metrics *metrics);

/** What one worker is doing. */
typedef struct {
    unsigned index; /**< As bobbin_worker_index. */
    bool busy;      /**< Whether it has a task, a fork or a loop. */
    /** The task, or NULL if it is not known: timing was off when it began, or the worker is helping
     * with a fork or a loop. */
    bobbin_fn *run;
    /** The task's name. NULL if it has none, or if `run` is NULL. */
    const char *name;
    /** How long it has been at it, or 0 while timing is off. For a task that was already running,
     * it counts from when timing was switched on. */
    int64_t busy_for;
    uint64_t reserved_[4];
} bobbin_worker_info;

/** Describes up to `capacity` workers, by index, and returns how many there are. */
BOBBIN_API size_t bobbin_get_workers(bobbin_pool *pool, bobbin_worker_info *workers,
                                     size_t capacity);

/** Sets `*text` to the pools' figures in Prometheus's text format, for the caller to free(); on
 * failure it is NULL. Each pool is labelled with its name, and one that repeats an earlier name
 * gets "#2" and so on after it. */
BOBBIN_API bobbin_status bobbin_prometheus(bobbin_pool *const *pools, size_t count, char **text);

/** Starts recording a trace to `path`, which is created now. It keeps the latest `capacity`
 * entries, one for each task; 0 means 2,097,152. bobbin_trace_stop, or else the pool's termination,
 * finishes it as Chrome's trace-event JSON. Until then a regular file is kept up to date, in a form
 * that the `bobbin` command reads, so a crash loses at most the last second.
 *
 * BOBBIN_BUSY if the pool is being traced, BOBBIN_SHUTDOWN if it has terminated, or
 * BOBBIN_NO_RESOURCES. BOBBIN_INVALID, with errno set, if the file cannot be created: EBUSY if
 * another pool, of any process, is recording to it.
 *
 * With BOBBIN_TRACE=file in the environment, every pool is traced from its creation, except in a
 * setuid program. `exit` also finishes those traces. */
BOBBIN_API bobbin_status bobbin_trace_start(bobbin_pool *pool, const char *path, size_t capacity);

/** Stops the trace and writes it. Tasks that have not yet ended are not in it. BOBBIN_NO_RESOURCES,
 * with errno set, if it could not all be written; it raises no SIGPIPE or SIGXFSZ. With no trace
 * running it is BOBBIN_EMPTY, unless the pool's termination wrote one, whose outcome it then
 * returns. */
BOBBIN_API bobbin_status bobbin_trace_stop(bobbin_pool *pool);

/** Lets `bobbin top` and `bobbin record`, run by the same user, see every pool of this process.
 * Switching it off finishes any recording. It takes a thread and a Unix socket, and costs tasks
 * nothing until someone looks. The child of a fork() starts with it off.
 *
 * BOBBIN_NO_RESOURCES if the thread or socket cannot be made, and BOBBIN_INVALID on any system but
 * Linux.
 *
 * If this has not been called, BOBBIN_WATCH=1 in the environment switches it on at the first
 * bobbin_create, except in a setuid program. */
BOBBIN_API bobbin_status bobbin_watch(bool on);

#endif
