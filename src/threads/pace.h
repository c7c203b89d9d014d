/* Keeping a worker whose tasks are shorter than a cache line's transfer from getting in the way.
 *
 * One that polls on the heels of a fast submitter takes the submitter's lines after every few
 * tasks, and both crawl; it lets a batch build up instead. Two that share a head spend their time
 * passing its line between them; one steps back. Both go by the last few microseconds alone. */
#ifndef BOBBIN_THREADS_PACE_H
#define BOBBIN_THREADS_PACE_H

#include "engine/pool.h"

/* For a worker that has come to the end of a window. */
INTERNAL void pace_worker(struct worker *worker);

#endif
