/* Timing, for whoever asks. */
#ifndef BOBBIN_OBSERVE_METRICS_H
#define BOBBIN_OBSERVE_METRICS_H

#include "engine/pool.h"

/* Timing is on while either wants it. */
enum timing_user {
    TIMING_FOR_PROGRAM = 1,
    TIMING_FOR_WATCHER = 2
};

/* False if out of memory. */
INTERNAL bool pool_measure(bobbin_pool *pool, enum timing_user user, bool on);

/* The figures of one row of names.h. */
struct named_times {
    const char *name;
    bobbin_histogram wait, run;
};

/* False if no task of that row has been timed. */
INTERNAL bool pool_read_row(bobbin_pool *pool, unsigned row, struct named_times *times);

#endif
