/* Learning of room in a saturated pool.
 *
 * A submitter marks the room as watched, and then counts the queue and the free workers. A worker
 * takes a task or becomes free, and then looks at the mark, which is on a line that it otherwise
 * only reads. Both are sequentially consistent, so either the count includes the change, or the
 * worker clears the mark. A mark that survives the count therefore means "still saturated". The
 * submitter adds to it that it is waiting, or that others may follow the policy without counting.
 *
 * Waking for each place would cost a submitter more than a short task takes. So one that finds
 * nobody waiting first waits for half the places, or a worker that runs dry, but only briefly. */
#ifndef BOBBIN_ENGINE_ROOM_H
#define BOBBIN_ENGINE_ROOM_H

#include "engine/load.h"

#define BATCH_TIMEOUT BOBBIN_MS(1)

/* With no lock. */

/* Whether the pool was saturated when last counted, and nothing has changed since. */
INTERNAL bool room_is_known_full(bobbin_pool *pool);

/* A worker has taken its `streak`th task in a row, or become free after it. */
INTERNAL void room_note_progress(bobbin_pool *pool, unsigned streak);
/* Any other change that may have made room. */
INTERNAL void room_note_change(bobbin_pool *pool);

/* With the pool's lock. */

/* With queue_lock too: watches the room, and returns the load as that submitter sees it. */
INTERNAL struct load room_count(bobbin_pool *pool, const struct waiter *waiter);

/* These two follow a count that found no room. */
INTERNAL void room_note_full(bobbin_pool *pool);
/* Joins the waiters if need be. Returns until when to wait on its `wake` before counting again. */
INTERNAL int64_t room_await(bobbin_pool *pool, struct waiter *waiter, int64_t deadline);

INTERNAL void room_leave(bobbin_pool *pool, struct waiter *waiter);

/* Has the next submitter count again, and the first waiter too, or all of them. */
INTERNAL void room_forget(bobbin_pool *pool);
INTERNAL void room_wake_first(bobbin_pool *pool);
INTERNAL void room_wake_all(bobbin_pool *pool);

#endif
