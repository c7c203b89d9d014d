/* The pool's queue of tasks, in any of the four orders.
 *
 * A FIFO queue is one lane (lane.h). In any order, each stripe of threads has a lane, and a worker
 * whose own is empty steals. LIFO and priority tasks lie in a priority queue, under the one lane's
 * lock. So does the spill: accepted tasks whose turn came when there was no memory for an entry.
 *
 * The bound costs a push nothing, and is as exact as queue_length_locked: it is the tail windows
 * that are rationed. Far from the bound, one is granted if all the blocks in use would fit within
 * it, were they full. Nearer, it comes out of credit, which is the room that there was at the last
 * count. A pusher that gets none closes every tail and counts again, and only a count changes the
 * rule. Those who may pass the bound get windows that are marked so; any other pusher that draws
 * from one leaves a tombstone.
 *
 * push.h and take.h have the two ends. This file has what needs the queue at rest. */
#ifndef BOBBIN_QUEUE_QUEUE_H
#define BOBBIN_QUEUE_QUEUE_H

#include "queue/lane.h"
#include "queue/priority_queue.h"

/* What right a pusher has to pass the bound, or the least that the queue asks for. */
enum pass {
    PASS_NONE,
    PASS_OWN_CODE, /* a submit from the pool's own task, which would otherwise wait for ever */
    PASS_ACCEPTED, /* a task that has been accepted already */
    PASS_NOBODY
};

/* Who may take tasks to run them. */
enum flow {
    FLOW_OPEN,
    FLOW_ONLY_WAITERS, /* those who wait for that very task */
    FLOW_PAUSED,
    FLOW_STOPPED /* and only accepted tasks may enter, until the queue is sealed */
};

/* In a header's `lane`. The spill is under the first lane's lock. */
enum {
    LANE_OF_SPILL = UINT8_MAX
};

struct queue_rules {
    size_t bound;
    enum pass least_pass;
    enum flow flow;
};

struct queue {
    /* Constant. */
    struct lane *lanes;
    unsigned lane_count;
    unsigned worker_lanes; /* they come first */
    unsigned lane_mask;    /* of a stripe's number: all of it, or with one lane none */
    bobbin_order order;
    bool is_sorted;
    struct heap *heap;

    /* Written with every lane's lock. */
    ATOMIC(size_t) bound;
    ATOMIC(uint8_t) least_pass, flow;
    bool is_sealed;
    bool is_far_from_bound;

    /* Written with the first lane's lock. */
    OWN_LINE ATOMIC(size_t) listed; /* in the next two */
    struct priority_queue sorted;
    struct task_list spill;

    OWN_LINE ATOMIC(ptrdiff_t) credit;
    ATOMIC(size_t) blocks_in_use;
};

static inline unsigned queue_lanes_for(bobbin_order order, unsigned stripes)
{
    return order == BOBBIN_ANY_ORDER ? stripes : 1;
}

static ALWAYS_INLINE struct lane *queue_lane(const struct queue *queue, unsigned stripe)
{
    return &queue->lanes[stripe & queue->lane_mask];
}

static ALWAYS_INLINE enum flow queue_flow(struct queue *queue)
{
    return (enum flow)load_seq_cst(&queue->flow);
}

/* The queue and its lanes are zeroed. It starts with a bound of 0. */
INTERNAL void queue_init(struct queue *queue, bobbin_order order, struct heap *heap,
                         struct lane *lanes, unsigned stripes, unsigned worker_stripes);

/* With no lock. Tombstones count, so these may say yes when no task is there. */
INTERNAL bool queue_has_work(struct queue *queue);
INTERNAL bool queue_has_work_at(struct queue *queue, unsigned stripe);

/* Whether queue_claim could succeed. */
INTERNAL bool queue_allows_claim(struct queue *queue, bool to_run);

/* One thread at a time may call this. */
INTERNAL void queue_set_rules(struct queue *queue, struct queue_rules rules);

/* Between these two, nothing enters the queue, and its length can only fall. */
INTERNAL void queue_lock(struct queue *queue);
INTERNAL void queue_unlock(struct queue *queue);
/* It is one short for each taker that is in the middle of drawing a tombstone. */
INTERNAL size_t queue_length_locked(struct queue *queue);
/* If not, no further draw succeeds. */
INTERNAL bool queue_has_open_head(struct queue *queue);

/* With any lane's lock. If not, no tail window can be granted within the bound. */
INTERNAL bool queue_has_room(struct queue *queue);

/* The rest take the locks that they need. */

/* For a pusher that has found no room. */
INTERNAL void queue_recount(struct queue *queue);

INTERNAL size_t queue_length(struct queue *queue);

/* Before a stopped queue is drained. Until then it catches the tasks that are on their way in. */
INTERNAL void queue_seal(struct queue *queue);

/* Takes a task out of turn, and moves it to PLACE_TAKEN. False if it is not queued, or if it is
 * `to_run` and may not start now. A periodic task must be kept from being queued again meanwhile.
 */
INTERNAL bool queue_claim(struct queue *queue, bobbin_future *header, bool to_run);
/* The same for an ENTRY_MEMBER in a pinned block. */
INTERNAL bool queue_claim_member(struct queue *queue, struct entry *entry, bool to_run);

/* Filters in taking order, lane by lane, and returns how many it removed. It allocates nothing. */
INTERNAL size_t queue_filter(struct queue *queue, entry_filter *filter, void *context);

/* Whether queue_trim is worth the trouble. It frees what empty lanes hold. */
INTERNAL bool queue_has_spares(struct queue *queue);
INTERNAL void queue_trim(struct queue *queue);

/* For push.c and take.c, with the first lane's lock. */
INTERNAL void queue_count_listed(struct queue *queue, int change);

#endif
