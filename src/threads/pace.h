/* Keeping a worker whose tasks are shorter than a cache line's transfer from getting in the way.
 *
 * One that polls on the heels of a fast submitter takes the submitter's lines after every few
 * tasks, and both crawl; it lets a batch build up instead. Several that share a lane spend their
 * time passing its lines between them; all but one step back, for as long as that one keeps up the
 * pace. One that keeps running dry naps as a searcher, which spares the submitter a wake-up. One
 * that is fed through a short queue leaves such tasks to their callers, if that is the policy. All
 * go by the last few microseconds alone. */
#ifndef BOBBIN_THREADS_PACE_H
#define BOBBIN_THREADS_PACE_H

#include "engine/pool.h"

enum {
    TASKS_BETWEEN_PACE_CHECKS = 16
};

/* For a searcher that ran `streak` tasks before it found none. */
INTERNAL void pace_before_parking(struct worker *worker, unsigned streak);

/* Both are called between tasks. */
INTERNAL void pace_at_end_of_window(struct worker *worker);
INTERNAL void pace_submitting_worker(struct worker *worker);

#endif
