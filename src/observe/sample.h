/* A pool's figures for a watcher, who subtracts an earlier sample to get recent ones. In JSON:
 *
 *     number, name, threads, active, queued
 *     running: [{worker, for, name if it is known}]    for each task that is being timed
 *     tasks:   [{number, name, wait, run}]             for each row of probe/names.h
 *
 * Times are nanoseconds. A histogram is its `longest` and then, for each bucket that is not empty,
 * the bucket's index and its count. */
#ifndef BOBBIN_OBSERVE_SAMPLE_H
#define BOBBIN_OBSERVE_SAMPLE_H

#include "observe/text.h"

INTERNAL void sample_add_pool(struct text *text, bobbin_pool *pool);

#endif
