/* The threads of one pipeline: its leader, who called it, and the workers that help.
 *
 * Each is carrying an item, or looking for one. A helper that finds none goes back to the pool, and
 * the leader goes to sleep, so a pipeline that waits for its source holds no other worker. The
 * invariant is that if an item is ready and the crew is not full, then somebody is looking, or some
 * thread is about to call one:
 *
 * - Whoever makes an item ready and does not take it, or takes one, then reads `needs_call`.
 * - Whoever stops looking writes `needs_call`, and then looks for a ready item once more.
 *
 * Both are sequentially consistent, so one sees the other. A thread that has been called counts as
 * looking, so a steady stream of items only ever reads that flag, and takes no lock.
 *
 * A call wakes the leader if it sleeps. Otherwise it offers an invitation, which is a fork that any
 * of the crew may make, since the leader may be stuck in a stage. No worker need ever take it. So
 * the leader withdraws it before it sleeps, and can finish the pipeline alone.
 *
 * The oldest item that has not ended is always being carried, or is ready. So the pipeline is over
 * when the leader has no helper and nothing is ready. */
#ifndef BOBBIN_PIPELINE_CREW_H
#define BOBBIN_PIPELINE_CREW_H

#include "engine/frame.h"
#include "pipeline/ring.h"

struct crew {
    /* Constant. */
    struct ring *ring;
    bobbin_pool *pool;
    unsigned most_helpers;
    /* One more than that, as a helper that is leaving may invite its successor. */
    bobbin_subtask *invitations;
    ATOMIC(bool) needs_call; /* written under the lock */

    OWN_LINE struct lock lock; /* before a fork stripe's */
    ATOMIC(unsigned) looking;  /* also read with no lock */
    unsigned helpers;          /* with the one that has been invited */
    bool leader_sleeps;
    bobbin_subtask *last_invitation; /* NULL if it has been withdrawn */
    struct event leader_wake;

    struct frame host; /* under the leader's own. Its forks are the invitations. */
};

/* For the leader, who starts out carrying. Each helper calls `help(arg)`, and starts out looking.
 * With no helpers `pool` is not used, and may be NULL. Without the memory for them, it has none. */
INTERNAL void crew_begin(struct crew *crew, struct ring *ring, bobbin_pool *pool,
                         unsigned most_helpers, bobbin_fn *help, void *arg);
/* It stops looking, and sleeps until it is called. False if the pipeline is over. */
INTERNAL bool crew_await_call(struct crew *crew);
INTERNAL void crew_end(struct crew *crew);

/* For a helper that is looking. */
INTERNAL void crew_leave(struct crew *crew);

/* For both. */

INTERNAL void crew_call_if_needed(struct crew *crew);
INTERNAL void crew_start_looking(struct crew *crew);
/* It has taken an item. */
INTERNAL void crew_stop_looking(struct crew *crew);

#endif
