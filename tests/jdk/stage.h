/* A real pool with the tasks that a scenario has given it, and how its state is read. */
#ifndef TESTS_JDK_STAGE_H
#define TESTS_JDK_STAGE_H

#include "scenario.h"

#include "support/sync.h"

#include <bobbin/bobbin.h>

typedef struct {
    unsigned id;
    gate finish;
    /* Written by the thread that runs it. */
    atomic_bool on_worker, on_caller, interrupted;
    /* Written by the driver. */
    bool pending; /* Accepted, and not known to have ended. */
    int priority;
    bobbin_future *future;
} staged_task;

typedef struct {
    bobbin_pool *pool;
    bool with_futures;
    bool stopped;
    bool is_submitting; /* `submitter` has the newest task, and has not been joined */
    outsider submitter;
    unsigned task_count;
    staged_task tasks[MOST_STEPS]; /* By id, from 1. */
} pool_stage;

/* On a worker it stays until its `finish` opens, even if interrupted. Elsewhere it returns. */
int staged_task_run(void *arg);

/* Waits until the pool is at rest, and reads all of `outcome` but the answer. If `retiring`, it is
 * not at rest while an idle thread may time out. A pool that never rests is a fault. */
void stage_settle(pool_stage *stage, bool retiring, step_outcome *outcome);

#endif
