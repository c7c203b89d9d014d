/* A pool's counters, kept apart for each thread so that counting writes no shared line.
 *
 * Whoever accepts a task counts it before any other thread can see it. A reader adds up the endings
 * first and the acceptances last, so it never finds more ended than accepted. */
#ifndef BOBBIN_TASK_COUNTERS_H
#define BOBBIN_TASK_COUNTERS_H

#include "os/os.h"

#include <bobbin/observe.h>

enum counter {
    COUNT_ACCEPTED,
    COUNT_COMPLETED,
    COUNT_FAILED,
    COUNT_CALLER_RAN,
    COUNT_STEALS,
    COUNT_HELD,                                               /* ever put behind a group's limit */
    COUNT_UNHELD,                                             /* and taken from there */
    COUNT_WAITED,                                             /* ever accepted with an `after` */
    COUNT_UNWAITED,                                           /* and moved on from waiting for it */
    COUNT_DROPPED,                                            /* one for each status */
    COUNT_REFUSED = COUNT_DROPPED + (int)BOBBIN_STATUS_COUNT, /* likewise */
    COUNTERS = COUNT_REFUSED + (int)BOBBIN_STATUS_COUNT
};

struct counters {
    ATOMIC(uint64_t) values[COUNTERS];
};

/* Where the calling thread does its part of a pool's striped work. */
struct caller {
    struct counters *counters;
    unsigned stripe;
    bool shares_counters;
};

/* These releases pair with the acquire below. */
static ALWAYS_INLINE void count_one(struct caller caller, unsigned counter)
{
    ATOMIC(uint64_t) *value = &caller.counters->values[counter];
    if (UNLIKELY(caller.shares_counters))
        add_release(value, 1);
    else
        store_release(value, load_relaxed(value) + 1);
}

static inline uint64_t counters_read(struct counters *counters, unsigned counter)
{
    return load_acquire(&counters->values[counter]);
}

#endif
