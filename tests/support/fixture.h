/* Pools and tasks that many tests need. */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "support/sync.h"

#include <bobbin/bobbin.h>

/* AWAIT_STAT(pool, queued, 3) waits until that counter has that value. */
#define AWAIT_STAT(pool, field, value) AWAIT(bobbin_get_stats(pool).field == (value))
#define EXPECT_STAT(pool, field, value) EXPECT_EQ(bobbin_get_stats(pool).field, value)

/* The default configuration, with these four fields changed. */
bobbin_config config_of(unsigned core, unsigned max, size_t capacity, bobbin_policy policy);
/* bobbin_create, which must succeed. */
bobbin_pool *pool_of(bobbin_config config);
/* RECONFIGURE(pool, max_threads, 4) changes that field, which must succeed. */
#define RECONFIGURE(pool, field, value)                  \
    do {                                                 \
        bobbin_config changed = bobbin_get_config(pool); \
        changed.field = (value);                         \
        EXPECT_OK(bobbin_configure(pool, &changed));     \
    } while (0)
/* Drains the pool, checks that its counters add up, and destroys it. */
void pool_finish(bobbin_pool *pool);

/* For bobbin_remove_if. The first picks the task whose `arg` is the context. */
bool match_arg(void *arg, const bobbin_task *task);
bool match_every_task(void *unused, const bobbin_task *task);

int task_nothing(void *unused);
int task_raise_latch(void *counter);
int task_pass_gate(void *door);
/* On Windows it skips the test. */
int task_exit_thread(void *unused);
/* Keeps submitting itself to its pool until the gate is open. */
int task_resubmit_until_open(void *door);
/* These return the status of their call. */
int task_drain(void *pool);
int task_cancel_future(void *future);
int task_await_future(void *future);
/* Sleeps until it is asked to stop, then returns STOPPED_RESULT. */
int task_sleep_until_cancelled(void *unused);

/* For `release`, hooks and bobbin_on_cancel. */
void callback_open_gate(void *door);
void callback_pass_gate(void *door);

enum {
    POLICIES = BOBBIN_POLICY_DISCARD_OLDEST + 1,
    ORDERS = BOBBIN_ANY_ORDER + 1,
    STOPPED_RESULT = 125
};

#endif
