/* Ending tasks, and carrying out effects (task/effects.h). All of it is called with no lock.
 *
 * Whatever became of a task, it ends in this order: its `done` is called, its worker counts as
 * free, it is counted, its future and its group see the end together, and it is released.
 *
 * Ending one task can drop others. They join a list in the frame, so the stack does not grow. A
 * `done` may block on something that waits for a task further down that list. So before a thread
 * sleeps in any wait of the library's, it makes those tasks orphans, and whoever waits for one of
 * them ends it.
 *
 * The tasks that come after it are moved on before any other callback, and those that are skipped
 * join the same list. That list is of one pool. A skipped task of another is queued there, and the
 * worker that takes it ends it. So a chain takes no stack however often it changes pool. */
#ifndef BOBBIN_ENGINE_END_H
#define BOBBIN_ENGINE_END_H

#include "engine/frame.h"

/* Ends the frame's task, which has a header, and leaves the rest in the frame's effects. */
INTERNAL void end_task(struct frame *frame, bobbin_status status, int result);
/* The same for a task with no header, which the frame has run. */
INTERNAL void end_bare_task(struct frame *frame, bobbin_status status, int result);
/* And for one that is dropped. A task with a header goes to the effects. */
INTERNAL void drop_entry(bobbin_pool *pool, struct entry *task, bobbin_status why,
                         struct effects *effects);

/* Tells a group of the plain members that the worker has run. */
INTERNAL void worker_pay_group(struct worker *worker);

/* Drops each queued task that `match` picks, or all if it is NULL. Returns how many. */
INTERNAL size_t drop_queued(bobbin_pool *pool, bool (*match)(void *, const bobbin_task *),
                            void *context, bobbin_status why, struct effects *effects);

/* Carries out the frame's effects until none is left. */
INTERNAL void frame_finish(struct frame *frame);
/* The same, for a frame whose thread may be exiting from a `done` or a `release`. */
INTERNAL void frame_recover(struct frame *frame);

/* A call that may take tasks from where they are must be between these two, so that the pool is
 * not seen to be idle. The second carries out the effects, and may free the pool. */
INTERNAL struct effects effects_begin(bobbin_pool *pool);
INTERNAL void effects_end(bobbin_pool *pool, struct effects *effects);

/* Calls `release`, and frees a header that nobody owns. It may free a destroyed pool. */
INTERNAL void header_dispose(bobbin_future *header);

/* Ends a promise, unless it was cancelled, and lets go of it. */
INTERNAL void promise_keep(bobbin_promise *promise, bobbin_status status, int result);
/* False if it is too late. */
INTERNAL bool promise_cancel(bobbin_promise *promise);

/* For a thread that is about to sleep. */
INTERNAL void orphan_dropped_tasks(void);

#endif
