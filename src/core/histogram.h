/* Counts of durations, in buckets of equal relative width. One thread at a time adds to it, and any
 * may read it meanwhile. */
#ifndef BOBBIN_CORE_HISTOGRAM_H
#define BOBBIN_CORE_HISTOGRAM_H

#include "os/os.h"

#include <bobbin/observe.h>

/* Start from zero. */
struct histogram {
    /* The sum has 96 bits. These overlap in the middle 32, from which a reader that has them from
     * different moments can tell how far apart those were. */
    ATOMIC(uint64_t) sum_low;  /* bits 0 to 63 */
    ATOMIC(uint64_t) sum_high; /* bits 32 to 95 */
    ATOMIC(int64_t) longest;
    ATOMIC(uint64_t) buckets[BOBBIN_HISTOGRAM_BUCKETS];
};

INTERNAL void histogram_add(struct histogram *histogram, int64_t duration);
INTERNAL void histogram_add_to(struct histogram *histogram, bobbin_histogram *total);

/* The shortest duration that falls in that bucket. */
INTERNAL int64_t histogram_bucket_floor(size_t bucket);

#endif
