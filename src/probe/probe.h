/* Taking the measurements that observe/ reports.
 *
 * Each worker has a meter that it alone writes, so timing a task writes no shared line. Tracing has
 * its own locks: see trace_ring.h. All else here is under the probes' lock, which is taken after
 * the pool's others and before those. */
#ifndef BOBBIN_PROBE_PROBE_H
#define BOBBIN_PROBE_PROBE_H

#include "probe/meter.h"
#include "probe/trace_ring.h"
#include "task/counters.h"
#include "task/entry.h"

enum observing {
    OBSERVING_TIMES = 1,
    OBSERVING_TRACE = 2
};

/* What is kept for each worker. */
struct worker_probe {
    ATOMIC(struct meter *) meter; /* NULL until it first times a task */
    uint64_t untimed_task;        /* which of its tasks it was running when timing began, if any */
    int64_t blocked_since;        /* if its last block began in a trace */
    uint32_t track;               /* in a trace */
};

/* The pool's part, made when it is first observed. */
struct gauges {
    unsigned timing_users;
    int64_t switched_at; /* when timing went on or off */
    int64_t threads_counted_until, untimed_counted_until;
    double thread_seconds;
    /* What the meters get wrong: it adds untimed tasks, and takes off the part of timed tasks for
     * which timing was off. */
    double busy_adjustment;
    double busy_seconds_shown;
    struct meter callers; /* of tasks that no worker ran */
    /* All of them, with that one last. What it pointed to may be read with no lock. */
    struct meter *meters;
    struct meter *spare_meters;
    struct names names;
};

/* Start from zero. */
struct probes {
    ATOMIC(unsigned) observing; /* also read with no lock */
    struct gauges *gauges;      /* set before `observing` first is */
    struct trays *trays;        /* and this, before OBSERVING_TRACE */

    OWN_LINE struct lock lock;
    size_t threads;
};

/* One run of a task, one call of a loop, or one spell of help with a fork or a loop. */
struct probe {
    unsigned observing; /* as it began; if 0, the rest is not set */
    struct worker_probe *worker;
    const char *name;
    struct os_usage usage;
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
/* For the thread that calls a loop, which only a trace shows. */
INTERNAL void probe_begin_loop(struct probe *probe, struct worker_probe *worker, bool nested);
/* After it has begun. `limit` is 0 for none. */
INTERNAL void probe_note_group(struct probe *probe, const bobbin_group *group, unsigned limit);
INTERNAL void probe_end(struct probe *probe, struct probes *probes, bobbin_status status,
                        bool has_forked);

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
/* Keeps a departing worker's meter for another. */
INTERNAL void probe_retire_meter(struct probes *probes, struct worker_probe *worker);

/* False if out of memory. It must have succeeded before anything is switched on. */
INTERNAL bool probes_prepare(struct probes *probes);
/* The same, for OBSERVING_TRACE. One thread at a time calls it. */
INTERNAL bool probes_prepare_trace(struct probes *probes, unsigned cpus);
INTERNAL void probes_free(struct probes *probes);

/* Starts (or with NULL, stops) recording. After that, no thread has the ring that was in use. */
INTERNAL void probes_trace_to(struct probes *probes, struct trace_ring *ring);

/* With the probes' lock. */

INTERNAL void probes_switch(struct probes *probes, enum observing what, bool on);
/* Call before the number of threads changes, or timing is switched. */
INTERNAL void probes_count_thread_time(struct probes *probes);
/* Timing is off, and a timed task has been running from `since` until `now`. */
INTERNAL void gauges_discount_time_off(struct gauges *gauges, int64_t since, int64_t now);

#endif
