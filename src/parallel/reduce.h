/* A reduction. The range is cut into leaves by its length and grain alone. A loop folds each leaf
 * into a value of its own, and the caller combines those from left to right. So threads decide who
 * folds a leaf, and nothing else. */
#ifndef BOBBIN_PARALLEL_REDUCE_H
#define BOBBIN_PARALLEL_REDUCE_H

#include "os/os.h"

/* bobbin_reduce, with valid arguments. */
INTERNAL bobbin_status reduce_range(bobbin_pool *pool, size_t begin, size_t end,
                                    const bobbin_reduction *reduction, void *result);

#endif
