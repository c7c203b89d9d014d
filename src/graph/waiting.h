/* How a pool's tasks begin and stop waiting for their sources.
 *
 * The pool keeps no list of them, which every worker would have to write. It counts them, so that
 * it does not terminate before they have ended. A shutdown finds them as the heap's tracked
 * objects, of which only those that are waiting can be in PLACE_WAITING, whether allocated or not.
 *
 * A submitter checks the pool's state, and makes its task wait, under one of the gates. A shutdown
 * changes the state and then passes through them all. So it finds the task, or the submitter finds
 * the new state. */
#ifndef BOBBIN_GRAPH_WAITING_H
#define BOBBIN_GRAPH_WAITING_H

#include "timer/timers.h"

enum {
    GATES = 16
};

/* Start from zero. */
struct gates {
    struct {
        OWN_LINE struct lock lock;
    } stripes[GATES];
};

/* Returns the lock that it has taken. */
INTERNAL struct lock *gates_enter(struct gates *gates, unsigned stripe);
INTERNAL void gates_pass(struct gates *gates);

/* With task_lock and a gate, for a task that has just been accepted. It may move on at once. */
INTERNAL void waiting_begin(struct timers *timers, bobbin_future *dependent,
                            struct effects *effects);

/* With task_lock: a decided task enters as a due timer does. One that is not to run is dropped if
 * the caller `may_drop` it, and is otherwise queued with its `drop_status`, for a worker to end. */
INTERNAL void waiting_end(struct timers *timers, bobbin_future *dependent, bool may_drop,
                          struct effects *effects);

/* With no lock: moves a decided task to PLACE_TAKEN, for the caller to run. False if it is not to
 * run, or has a timer or a limit to pass first. */
INTERNAL bool waiting_take(struct timers *timers, bobbin_future *dependent,
                           struct effects *effects);

/* With the timers' lock, once they are closed: drops the waiting tasks that they would, or `all`.
 */
INTERNAL void waiting_sweep(struct heap *heap, struct timers *timers, bool all,
                            struct effects *effects);

#endif
