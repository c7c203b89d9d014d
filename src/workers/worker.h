/* One worker, laid out by who writes what. */
#ifndef BOBBIN_WORKERS_WORKER_H
#define BOBBIN_WORKERS_WORKER_H

#include "core/event.h"
#include "os/fp.h"
#include "probe/probe.h"
#include "queue/take.h"

#include <limits.h>

/* idle.h says what these are for. */
enum activity {
    ACTIVITY_BUSY,
    ACTIVITY_FREE,      /* it has no task, but is not counted as searching */
    ACTIVITY_CHANGING,  /* for a few instructions, between two of the others */
    ACTIVITY_SEARCHING, /* or parked: either way, it is counted */
    ACTIVITY_FINISHING  /* counted as searching, but the end of its last task has yet to show */
};

/* In `owed`, while the worker is telling the group. */
#define OWED_IS_BEING_PAID UINT_MAX

/* How far a lane had got, in blocks. */
struct lane_sample {
    int64_t at;
    unsigned begun, passed;
};

/* threads/pace.h: where the worker was when it last came to the end of a window. */
struct pace {
    int64_t since;
    unsigned streak;
    bool has_paused, has_napped;
    int64_t ran_dry_at;
    uint64_t submitted_when_dry;
    struct spin_state nap_spin;
    struct lane_sample sample;
    uint64_t submitted;
};

struct worker {
    /* Only the worker writes these, but for one bit of `activity`. */
    OWN_LINE ATOMIC(unsigned) activity;
    struct entry task;
    struct taker taker;
    bool has_next_task; /* in `task` */
    bool is_exiting;    /* in pthread_exit, so it can take no next task */
    unsigned streak;    /* tasks since it last found none */
    /* Members that it has run and not yet told their group of. See group/plain.h. */
    ATOMIC(bobbin_group *) owed_to;
    ATOMIC(unsigned) owed;
    enum {
        SHARED_NOTHING,
        SHARED_FORK,
        SHARED_LOOP
    } last_shared;           /* since it last parked */
    unsigned blocked_frames; /* engine/blocking.h */
    struct pace pace;
    struct spin_state search_spin, batch_spin;
    os_fp_mode fp_mode; /* of its tasks */
    struct counters counters;
    struct worker_probe probe;

    /* Constant once it has been activated. */
    OWN_LINE bobbin_pool *pool;
    struct caller caller;
    unsigned index;
    bool starts_free;

    /* Under the pool's lock. */
    struct link in_roster, in_spares;
    bool is_retired;

    /* Under the idle workers' lock. */
    int64_t idle_since, parked_until; /* while it is parked; otherwise its own */
    struct link in_parked;            /* `next` is NULL while it is not */
    struct link in_uncounted;
    struct event wake; /* first signalled when it is activated */
};

#endif
