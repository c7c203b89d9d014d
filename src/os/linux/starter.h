/* Starting a thread that is more urgent than the caller.
 *
 * A thread inherits the priority of the one that starts it, and without privileges can never raise
 * it. So a worker that a background task's submit started would stay in the background for good.
 * The only cure is to have a more urgent thread start it: the starter.
 *
 * A starter in every process would cost each program a thread that few need, and it cannot be made
 * on demand, when the only thread at hand is the wrong one. So there is one while a pool is known
 * to have less urgent threads, its own or submitters, than some caller here has been. That caller
 * makes it. A pool with a positive `nice` thus has one from its creation.
 *
 * Ranks are those of priority_rank. */
#ifndef BOBBIN_OS_LINUX_STARTER_H
#define BOBBIN_OS_LINUX_STARTER_H

#include "os/unix/spawn.h"

/* A pool. */
struct starter_client {
    int rank;       /* that its threads should have; constant */
    int worst_rank; /* of that and of those that have started its threads; under starter.lock */
};

/* False if out of memory. */
INTERNAL bool starter_add_client(struct starter_client *client, int rank, int callers_rank);
INTERNAL void starter_remove_client(struct starter_client *client);
/* spawn_without_signals, on the starter if that gives the thread a better rank. */
INTERNAL bool starter_spawn(struct starter_client *client, int callers_rank,
                            const struct spawn *spawn);

#endif
