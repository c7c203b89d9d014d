/* Queueing a task and seeing that a worker comes for it, as one step. */
#ifndef BOBBIN_WORKERS_DISPATCH_H
#define BOBBIN_WORKERS_DISPATCH_H

#include "queue/push.h"
#include "task/effects.h"
#include "workers/idle.h"

/* Where groups and timers send their tasks. Constant. */
struct dispatcher {
    struct queue *queue;
    struct idle *idle;
    struct probes *probes;
};

/* queue_commit, with the wake-up. Its last access to the pool is the commit's. */
INTERNAL void dispatch_commit(struct queue *queue, struct idle *idle,
                              struct reservation reservation, const struct entry *entry);

/* For a task that has come nearer to running, in a way that no submit tells of. */
INTERNAL void dispatch_note_movement(const struct dispatcher *dispatcher, struct effects *effects);

/* Queues a task that has been accepted already, past the bound if need be. False if the pool has
 * stopped: the task is then dropped. */
INTERNAL bool dispatch_accepted(const struct dispatcher *dispatcher, bobbin_future *header,
                                struct effects *effects);

/* Drops a waiting or queued task and returns true, or else asks it to stop. */
INTERNAL bool dispatch_cancel(const struct dispatcher *dispatcher, bobbin_future *header,
                              bobbin_status why, struct effects *effects);

#endif
