/* Calls that nest although the user wrote no recursion: a task that is run by a waiter or its
 * submitter, a callback that drops another task, a `release` that releases the next future.
 *
 * Such a chain can be of any length. So when half the stack is used, the next call goes on in a new
 * thread, while this one waits for it. That thread takes over the caller's frames and its place as
 * a worker, and if it exits, so does the caller.
 *
 * A timer thread must not exit, as nothing would replace it, and nor must a thread that is exiting
 * already. So a task that one of those runs always gets a new thread, which exits alone. */
#ifndef BOBBIN_ENGINE_STACK_H
#define BOBBIN_ENGINE_STACK_H

#include "engine/frame.h"

/* For a thread that the library has started, with that much stack. */
INTERNAL void stack_begin(size_t size);

INTERNAL bool stack_is_low(void);

/* Calls `body(arg)`, and then `finish(arg)` even if the thread exits inside `body`. */
INTERNAL void call_finally(void (*body)(void *), void (*finish)(void *), void *arg);

/* The same, with stack to spare. `may_exit` says that `body` itself runs a task. */
INTERNAL void call_nested(void (*body)(void *), void (*finish)(void *), void *arg, bool may_exit);

#endif
