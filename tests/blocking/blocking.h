/* What the tests of tasks that block have in common. */
#ifndef TESTS_BLOCKING_BLOCKING_H
#define TESTS_BLOCKING_BLOCKING_H

#include "support/support.h"

static inline bobbin_config config_with_spares(unsigned threads, unsigned spares)
{
    bobbin_config config = bobbin_config_fixed(threads);
    config.spare_threads = spares;
    return config;
}

/* Submits a probe that is blocked until `hold` opens. */
static inline void probe_submit_blocking(bobbin_pool *pool, probe *subject, gate *hold)
{
    subject->hold = hold;
    bobbin_task task = probe_task(subject);
    task.blocks = true;
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
}

#endif
