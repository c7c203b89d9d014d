/* Putting a task in the queue, in two steps.
 *
 * Reserving an entry decides that the task is in, and where. Committing fills the entry, and is the
 * pusher's last access: the task may at once run, end and have its pool destroyed. In between, the
 * pusher counts the task and sees to a worker. It must not wait there for a lane's or a group's
 * lock, whose holder may be waiting for the entry. */
#ifndef BOBBIN_QUEUE_PUSH_H
#define BOBBIN_QUEUE_PUSH_H

#include "queue/queue.h"

struct reservation {
    struct entry *entry; /* NULL if there is none */
    uint8_t lap;
    uint8_t lane;
};

/* The common case, which is one ticket. It may fail when queue_reserve would not. */
INTERNAL struct reservation queue_try_reserve(struct queue *queue, unsigned stripe, enum pass pass);

/* Fails if the queue is at its bound and `pass` is not enough, or if out of memory. */
INTERNAL struct reservation queue_reserve(struct queue *queue, unsigned stripe, enum pass pass,
                                          int priority);

/* The rest of queue_reserve, once queue_try_reserve has failed. */
INTERNAL struct reservation queue_reserve_slowly(struct queue *queue, unsigned stripe,
                                                 enum pass pass, int priority);

/* With queue_lock: fails only if out of memory. */
INTERNAL struct reservation queue_reserve_locked(struct queue *queue, unsigned stripe,
                                                 int priority);

INTERNAL void queue_commit(struct reservation reservation, const struct entry *entry);
/* In place of a commit. The queue must not be sorted. */
INTERNAL void queue_abandon(struct reservation reservation);

/* With queue_lock: queues a task that there was no memory to reserve for. */
INTERNAL void queue_spill(struct queue *queue, bobbin_future *header);

#endif
