/* Running a task, from its hooks to its end. */
#ifndef BOBBIN_ENGINE_RUN_H
#define BOBBIN_ENGINE_RUN_H

#include "engine/frame.h"

/* Runs and ends `worker->task`, in the worker's own frame. False if the task forked and this is the
 * child. */
INTERNAL bool run_own_task(struct worker *worker, struct frame *frame);

/* Finishes what the frame was doing when its thread began to exit. */
INTERNAL void run_recover(struct frame *frame);

/* Ends a task that such a thread had yet to begin. */
INTERNAL void run_abandon(struct frame *frame, struct entry *task);

/* Runs a task that the caller has taken, on top of what it is doing. Unless it is a worker, the
 * caller has entered the pool's `tasks_in_calls`; this leaves it, and may free the pool. */
INTERNAL void run_nested(bobbin_pool *pool, struct entry *task, enum runner runner);

#endif
