/* What timing keeps for a worker. One thread at a time writes a meter, and any may read it. */
#ifndef BOBBIN_PROBE_METER_H
#define BOBBIN_PROBE_METER_H

#include "core/histogram.h"
#include "probe/names.h"

struct meter_row {
    struct histogram wait, run_time;
};

/* Start from zero. It lasts as long as the pool, and goes from a worker that leaves to one that
 * comes. */
struct meter {
    /* What the worker is doing. `since` is 0 between tasks, and is written last: a reader that
     * finds it unchanged after reading the rest has a consistent view. */
    ATOMIC(int64_t) since;
    ATOMIC(bobbin_fn *) run;
    ATOMIC(const char *) name;

    ATOMIC(int64_t) last_start; /* `since`, but never cleared */
    ATOMIC(int64_t) busy_time;

    struct meter *next;       /* of the pool's; constant */
    struct meter *next_spare; /* under the probes' lock */

    ATOMIC(struct meter_row *) named[NAME_ROWS]; /* each is made for its first task */
    struct meter_row unnamed;
};

/* NULL if out of memory. */
INTERNAL struct meter *meter_new(void);
/* Frees what it points to. */
INTERNAL void meter_clear(struct meter *meter);

/* A run, of a task whose name has that row. Out of memory, it counts as having no name. */
INTERNAL void meter_add_run(struct meter *meter, unsigned row, const struct trace_event *run);

/* Adds that row, of this meter and those after it, to the two totals. */
INTERNAL void meters_add_row_to(struct meter *first, unsigned row, bobbin_histogram *wait,
                                bobbin_histogram *run);

#endif
