/* Moving on the tasks that an ending has decided, and letting a worker go straight to its next
 * task. All of it is called with no lock, and none of it calls the user's code. */
#ifndef BOBBIN_ENGINE_READY_H
#define BOBBIN_ENGINE_READY_H

#include "engine/frame.h"

/* A worker that goes from task to task without the queue looks at the other lanes this often. */
enum {
    MOST_TASKS_IN_A_ROW = 64
};

/* For a worker that is between tasks, and has taken this one. */
INTERNAL void worker_run_next(struct worker *worker, bobbin_future *header);

/* For dependents_decide. */
INTERNAL void ready_note_edge(bobbin_future *dependent);

INTERNAL bool ready_are_all_of(const bobbin_pool *pool, const struct task_list *decided);

/* Moves on those of `decided` that are the pool's, and leaves the rest there. `worker` is the
 * caller if it is between tasks, and may then keep one to run; or NULL. `may_drop` is for
 * waiting_end. */
INTERNAL void ready_move_on(bobbin_pool *pool, struct worker *worker, struct task_list *decided,
                            bool may_drop, struct effects *effects);

/* Carries out EFFECT_HELPERS. */
INTERNAL void ready_wake_helpers(bobbin_pool *pool);

#endif
