/* Every pool's code, in the whole process, that is asleep in the library with no timeout.
 *
 * Such threads can wait for each other although the user's waits form no cycle: for room, or for a
 * task whose pool has no worker left (cycle.h). Whichever change closes such a cycle finds it, and
 * wakes a thread that can break it. That thread then finds the cycle again for itself.
 *
 * One lock guards the list, and each pool's `stalls`. Only a thread that is about to sleep, or has
 * slept, takes it often. */
#ifndef BOBBIN_ENGINE_STALL_H
#define BOBBIN_ENGINE_STALL_H

#include "engine/cycle.h"

/* Before a pool is made. In the child of a fork(), it forgets the parent's stalls. */
INTERNAL void stalls_prepare(void);

/* The caller has said what the stall waits for. It is listed only if the caller is some pool's
 * code. False, with nothing listed, if it is a submit that must pass the bound instead. */
INTERNAL bool stall_begin(struct stall *stall);
/* It need not have been listed. */
INTERNAL void stall_end(struct stall *stall);

/* latch_sleep, as a stall. */
INTERNAL void stall_on_latch(bobbin_pool *pool, struct latch *latch);

/* Whether the caller must run what it waits for, since no worker ever will. If so, no stall begins
 * or ends until stall_end_rescue, so that only one thread of a cycle leaves it. */
INTERNAL bool stall_begin_rescue(struct stall *stall);
/* With a task, it ends the stall, and enters the pool's `tasks_in_calls`. */
INTERNAL void stall_end_rescue(struct stall *stall, bool has_task);

/* Call when the pool has lost a worker. */
INTERNAL void stalls_note_retirement(bobbin_pool *pool);
/* Wakes those that wait for the pool's tasks or groups. */
INTERNAL void stalls_wake_all(bobbin_pool *pool);

#endif
