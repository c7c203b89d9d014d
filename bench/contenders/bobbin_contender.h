/* What the parts of Bobbin's runner share. */
#ifndef BENCH_BOBBIN_CONTENDER_H
#define BENCH_BOBBIN_CONTENDER_H

#include "contender.h"

#include <bobbin/bobbin.h>

extern bobbin_pool *pool;
extern const struct groups pool_groups;
extern const struct timers pool_timers;

void pool_pipeline(struct stages *stages);
void pool_run_grid(const struct grid *grid);

static inline void check(bobbin_status status)
{
    if (status != BOBBIN_OK)
        fail(bobbin_strerror(status));
}

/* Waits for a task that must succeed, and lets go of its future. NULL is fine. */
static inline void collect(bobbin_future *future)
{
    if (!future)
        return;
    check(bobbin_future_wait(future, BOBBIN_FOREVER, NULL));
    bobbin_future_release(future);
}

#endif
