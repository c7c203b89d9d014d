/* Leading a loop. The caller deals the range into shares, opens a team on it, and starts at once.
 * A helper keeps to the same slot where it can, so a loop that is run again falls to the same
 * caches. */
#ifndef BOBBIN_PARALLEL_LOOP_H
#define BOBBIN_PARALLEL_LOOP_H

#include "parallel/ranges.h"

/* bobbin_for_with, on a range that is not empty. `pool` may be NULL. */
INTERNAL int loop_run(bobbin_pool *pool, size_t begin, size_t end, const bobbin_loop_limits *limits,
                      loop_body *body, void *arg);

#endif
