/* Taking a task from the queue, in steps.
 *
 * queue_draw takes no lock and never waits, so a worker can make it one step with becoming busy
 * (workers/idle.h). queue_finish_take follows every draw. When a draw finds nothing, queue_refill
 * makes the next worth trying. */
#ifndef BOBBIN_QUEUE_TAKE_H
#define BOBBIN_QUEUE_TAKE_H

#include "queue/queue.h"

/* One thread's state as a taker. Start from zero, but for `stripe`. */
struct taker {
    unsigned stripe;
    /* It lets go of a block once for a run of entries. */
    struct block *block;
    unsigned entries_read;
    window last_ticket;
    unsigned takes_out_of_sequence; /* as when another taker shares its head */
    bool has_backlog;               /* its last window was not all that there was */
    bool holds_lock; /* from a refill to the end of the next take, for a listed task */

    unsigned since_looking_outside;
    unsigned last_victim, next_in_turn[2];
    int64_t visits_workers_at;
    uint32_t random;
};

enum draw_result {
    DREW_NOTHING,
    DREW_TOMBSTONE,
    DREW_TASK,
    DREW_UNFILLED /* an entry that its pusher has yet to commit */
};

struct draw {
    enum draw_result result;
    window ticket;     /* 0 for a listed task */
    struct node *node; /* if it was in the priority queue */
};

/* It may fill `*task`, and then moves its header, if any, to PLACE_TAKEN. */
INTERNAL struct draw queue_draw(struct queue *queue, struct taker *taker, struct entry *task);
/* True if `*task` is now the caller's. */
INTERNAL bool queue_finish_take(struct queue *queue, struct taker *taker, struct draw draw,
                                struct entry *task);

/* Opens the taker's own head, or steals. False if it found nothing that may start.
 * `has_missed` says that its last step was a draw that failed. */
INTERNAL bool queue_refill(struct queue *queue, struct taker *taker, bool has_missed);

/* Call before the taker sleeps or goes. */
INTERNAL void taker_let_go(struct taker *taker);

/* With queue_lock, these two are for BOBBIN_POLICY_DISCARD_OLDEST. The first says whether a queued
 * task makes way for a new one of that priority. The second draws it, and never `newcomer`. */
INTERNAL bool queue_would_displace(struct queue *queue, int priority);
INTERNAL struct draw queue_draw_displaced(struct queue *queue, struct taker *taker,
                                          const struct entry *newcomer, struct entry *task);

/* Takes any task, in taking order, from a queue whose flow is not open. False if there is none. */
INTERNAL bool queue_drain(struct queue *queue, struct taker *taker, struct entry *task);

/* Frees the memory of a queue that has no tasks. */
INTERNAL void queue_free(struct queue *queue);

#endif
