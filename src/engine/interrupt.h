/* Telling running tasks that they have been asked to stop.
 *
 * A request is a flag, in the task's header, its group or its pool. The requester sets it and then
 * takes the listeners' lock. A task that wants to be woken puts a listener on the list under that
 * lock, unless the flag is already set. So either the task sees the flag or the requester sees the
 * listener.
 *
 * The requester calls a listener with the lock released. Meanwhile the listener is FIRING, and its
 * task waits before taking it off the list, which keeps the listener alive. */
#ifndef BOBBIN_ENGINE_INTERRUPT_H
#define BOBBIN_ENGINE_INTERRUPT_H

#include "engine/frame.h"

INTERNAL bool frame_is_cancelled(const struct frame *frame);

/* Calls `wake` at once if the frame's task has already been asked to stop. */
INTERNAL void listener_start(struct listener *listener, struct frame *frame, void (*wake)(void *),
                             void *arg);

/* On return `wake` is not running, and will not run. It need not have been started. */
INTERNAL void listener_stop(struct listener *listener);

/* With no lock: calls every listener whose task has been asked to stop. */
INTERNAL void interrupt_cancelled_tasks(bobbin_pool *pool);

/* True if the calling task was asked to stop, and false if the deadline came first. */
INTERNAL bool sleep_until_cancelled(int64_t deadline);

#endif
