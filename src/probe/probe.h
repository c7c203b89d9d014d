/* Taking the measurements that observe/ reports.
 *
 * Each worker has a meter that it alone writes, so timing a task writes no shared line. Readers add
 * the meters up under the pool's lock, which keeps them from being freed. All else here is under
 * the probes' own lock, which is taken last of all. */
#ifndef BOBBIN_PROBE_PROBE_H
#define BOBBIN_PROBE_PROBE_H

#include "core/histogram.h"
#include "probe/names.h"
#include "probe/trace_buffer.h"
#include "task/counters.h"
#include "task/entry.h"

enum observing {
    OBSERVING_TIMES = 1,
    OBSERVING_TRACE = 2
};

struct meter {
    /* What the worker is doing. `since` is 0 between tasks, and is written last: a reader that
     * finds it unchanged after reading the rest has a consistent view. */
    ATOMIC(int64_t) since;
    ATOMIC(bobbin_fn *) run;
    ATOMIC(const char *) name;

    ATOMIC(int64_t) last_start; /* `since`, but never cleared */
    ATOMIC(int64_t) busy_time;
    struct histogram wait, run_time;
};

/* What is kept for each worker. */
struct worker_probe {
    ATOMIC(struct meter *) meter; /* NULL until it first times a task */
    uint64_t untimed_task;        /* which of its tasks it was running when timing began, if any */
    uint32_t track;               /* in a trace */
};

/* The pool's part, made when it is first observed. */
struct gauges {
    int64_t switched_at; /* when timing went on or off */
    int64_t threads_counted_until, untimed_counted_until;
    double thread_seconds;
    /* What the live meters get wrong: it adds departed workers and untimed tasks, and takes off the
     * part of timed tasks for which timing was off. */
    double busy_adjustment;
    double busy_seconds_shown;
    bobbin_histogram departed_wait, departed_run;
    struct meter callers; /* of tasks that no worker ran */
    struct names names;
};

/* Start from zero. */
struct probes {
    ATOMIC(unsigned) observing; /* also read with no lock */
    struct gauges *gauges;      /* set before `observing` first is */

    OWN_LINE struct lock lock;
    size_t threads;
    struct trace_buffer *trace;
};

/* One run of a task, or one spell of help with a fork or a loop. */
struct probe {
    unsigned observing; /* as it began; if 0, the rest is not set */
    bool outermost;
    struct worker_probe *worker;
    struct trace_event event;
};

static ALWAYS_INLINE unsigned probes_observing(struct probes *probes)
{
    return load_relaxed(&probes->observing);
}

/* With no lock. */

/* A copy of the name that lasts as long as the pool, or NULL if nothing is being observed. */
INTERNAL const char *probes_keep_name(struct probes *probes, const char *name);

/* `task` is NULL for help. `worker` is the caller's, or NULL if it is not one. */
INTERNAL void probe_begin(struct probe *probe, struct probes *probes, struct worker_probe *worker,
                          const struct entry *task, bool outermost);
INTERNAL void probe_end(struct probe *probe, struct probes *probes, bobbin_status status);

/* Counts a drop or a refusal. `task` may be NULL. */
INTERNAL void probe_drop(struct probes *probes, struct caller caller, const struct entry *task,
                         bobbin_status why);
INTERNAL void probe_refusal(struct probes *probes, struct caller caller, const struct entry *task,
                            bobbin_status why);

INTERNAL void probe_trace_edge(struct probes *probes, const bobbin_future *dependent);
INTERNAL void probe_trace_block(struct probes *probes, struct worker_probe *worker, bool begins);

/* Call as a task or promise ends, on the thread that ends it, for each task that was waiting for
 * it, and before that one can start. `probes` are the dependent's, of which only the address is
 * used. */
static ALWAYS_INLINE void probe_edge(struct probes *probes, const bobbin_future *dependent)
{
    if (UNLIKELY(probes_observing(probes) & OBSERVING_TRACE))
        probe_trace_edge(probes, dependent);
}

/* A worker calls it as its outermost block begins, and as that ends. */
static ALWAYS_INLINE void probe_block(struct probes *probes, struct worker_probe *worker,
                                      bool begins)
{
    if (UNLIKELY(probes_observing(probes) & OBSERVING_TRACE))
        probe_trace_block(probes, worker, begins);
}

/* A worker has started or stopped counting as one of the pool's threads. */
INTERNAL void probe_thread(struct probes *probes, struct worker_probe *worker,
                           enum trace_event_kind kind);
/* Adds a departing worker's meter to the pool's figures, and frees it. */
INTERNAL void probe_retire_meter(struct probes *probes, struct worker_probe *worker);

/* False if out of memory. It must have succeeded before anything is switched on. */
INTERNAL bool probes_prepare(struct probes *probes);
INTERNAL void probes_free(struct probes *probes);

/* Starts (or with NULL, stops) recording. Returns the buffer that was in use, or NULL. */
INTERNAL struct trace_buffer *probes_change_trace(struct probes *probes,
                                                  struct trace_buffer *trace);

/* With the probes' lock. */

INTERNAL void probes_switch(struct probes *probes, enum observing what, bool on);
/* Call before the number of threads changes, or timing is switched. */
INTERNAL void probes_count_thread_time(struct probes *probes);
/* Timing is off, and a timed task has been running from `since` until `now`. */
INTERNAL void gauges_discount_time_off(struct gauges *gauges, int64_t since, int64_t now);

#endif
