#include "queue/push.h"

#include "core/deadline.h"

/* Longer than it takes to open a window when a few threads share the tail. */
#define USUAL_OPENING INT64_C(800)
#define LONGEST_STAND_OFF BOBBIN_US(30)

enum {
    PUSH_PREFETCH = 16,
    STAND_OFF_PER_DELAY = 12,
    /* With several lanes, a grant leaves some credit for the others. */
    CREDIT_SHARES = 4
};

static ALWAYS_INLINE struct reservation reservation_of(const struct queue *queue, unsigned stripe,
                                                       window ticket)
{
    return (struct reservation){window_entry(ticket), window_lap(ticket),
                                (uint8_t)(stripe & queue->lane_mask)};
}

static ALWAYS_INLINE bool pass_is_enough(struct queue *queue, enum pass pass)
{
    return pass >= load_relaxed(&queue->least_pass);
}

/* The release pairs with the acquire in entry_look. */
static ALWAYS_INLINE void entry_publish(struct entry *entry, unsigned state)
{
    store_release(&entry->state, (uint8_t)state);
}

OUT_OF_LINE void queue_abandon(struct reservation reservation)
{
    add_relaxed(&block_of(reservation.entry)->lane->tombstones, 1);
    entry_publish(reservation.entry, reservation.lap | ENTRY_CLAIMED);
}

ALWAYS_INLINE struct reservation queue_try_reserve(struct queue *queue, unsigned stripe,
                                                   enum pass pass)
{
    window ticket = window_draw(&queue_lane(queue, stripe)->tail);
    if (UNLIKELY(!window_is_open(ticket)))
        return (struct reservation){0};
    struct reservation reservation = reservation_of(queue, stripe, ticket);
    if (UNLIKELY(ticket & WINDOW_PAST_BOUND) && !pass_is_enough(queue, pass)) {
        queue_abandon(reservation);
        return (struct reservation){0};
    }
    if (window_index(ticket) + PUSH_PREFETCH < BLOCK_ENTRIES)
        cpu_prefetch_for_write(reservation.entry + PUSH_PREFETCH);
    return reservation;
}

ALWAYS_INLINE void queue_commit(struct reservation reservation, const struct entry *entry)
{
    entry_store(reservation.entry, entry);
    if (entry->kind == ENTRY_HEADER) {
        store_relaxed(&entry->header->link, reservation.entry);
        entry->header->lane = reservation.lane;
        header_move(entry->header, PLACE_QUEUED);
    }
    entry_publish(reservation.entry, reservation.lap);
}

/* A subtraction, which may overdraw, since many lanes would retry a swap many times over. */
static unsigned queue_take_credit(struct queue *queue, unsigned most)
{
    ptrdiff_t credit = load_relaxed(&queue->credit);
    if (credit <= 0)
        return 0;
    ptrdiff_t share =
        queue->lane_count > 1 ? credit - credit / CREDIT_SHARES * (CREDIT_SHARES - 1) : credit;
    ptrdiff_t wanted = share < (ptrdiff_t)most ? share : (ptrdiff_t)most;
    credit = sub_relaxed(&queue->credit, wanted);
    return (unsigned)(credit >= wanted ? wanted : credit > 0 ? credit : 0);
}

/* The window's block counts as in use already. */
static unsigned queue_grant(struct queue *queue, unsigned most)
{
    if (queue->is_far_from_bound)
        return queue_has_room(queue) ? most : 0;
    return queue_take_credit(queue, most);
}

static bool tail_serves(struct queue *queue, window tail, enum pass pass)
{
    return window_is_open(tail) && (!(tail & WINDOW_PAST_BOUND) || pass_is_enough(queue, pass));
}

/* With the lane's lock. False if there is no room, or no memory. */
static bool queue_open_tail(struct queue *queue, struct lane *lane, enum pass pass)
{
    if (tail_serves(queue, load_relaxed(&lane->tail), pass))
        return true;
    lane_close_tail(lane);
    if (!queue_has_room(queue) && !pass_is_enough(queue, pass))
        return false;
    window tail = lane_extend(lane, &queue->heap->pages);
    if (tail == 0)
        return false;
    unsigned room = BLOCK_ENTRIES - window_end(tail);
    unsigned granted = queue_grant(queue, room);
    if (granted == 0 && !pass_is_enough(queue, pass))
        return false;
    /* Pairs with the acquire in window_draw: a pusher sees the block as it was prepared. */
    store_release(&lane->tail, granted != 0 ? window_prefix(tail, granted)
                                            : window_prefix(tail, room) | WINDOW_PAST_BOUND);
    return true;
}

/* lane_lock_to_open, for a pusher. Each draw that fails takes the tail's line ahead of the opener,
 * so a slow opening shows a crowd that is larger than the line can serve. Those who waited longest
 * stand off for the next few windows. A wait in which no block was begun was only for takers. */
static bool lane_lock_to_open_tail(struct lane *lane)
{
    unsigned begun = load_relaxed(&lane->blocks_begun);
    int64_t since = lock_seems_held(&lane->lock) ? os_stopwatch() : 0;
    if (lane_lock_to_open(lane))
        return true;
    bool was_for_tail = since != 0 && begun != load_relaxed(&lane->blocks_begun);
    int64_t delay = was_for_tail ? os_stopwatch() - since - USUAL_OPENING : 0;
    if (delay > 0)
        spin_quietly(time_earlier(delay * STAND_OFF_PER_DELAY, LONGEST_STAND_OFF));
    return false;
}

static bool queue_refill_tail(struct queue *queue, struct lane *lane, enum pass pass)
{
    if (!lane_lock_to_open_tail(lane))
        return true;
    bool open = queue_open_tail(queue, lane, pass);
    lock_release(&lane->lock);
    if (open)
        lane_prepare_spare(lane, &queue->heap->pages);
    return open;
}

static struct reservation queue_reserve_in_lane(struct queue *queue, unsigned stripe,
                                                enum pass pass)
{
    for (bool counted = false;;) {
        if (queue_refill_tail(queue, queue_lane(queue, stripe), pass)) {
            struct reservation reservation = queue_try_reserve(queue, stripe, pass);
            if (reservation.entry)
                return reservation;
        } else if (!counted) {
            queue_recount(queue);
            counted = true;
        } else {
            return (struct reservation){0};
        }
    }
}

static struct node *node_new(struct queue *queue, unsigned stripe, int priority)
{
    struct node *node = heap_allocate(queue->heap, stripe, sizeof *node);
    if (node) {
        node->entry.priority = priority;
        store_relaxed(&node->entry.state, 0);
    }
    return node;
}

static struct reservation queue_add_node(struct queue *queue, struct node *node)
{
    if (!node)
        return (struct reservation){0};
    priority_queue_add(&queue->sorted, node);
    queue_count_listed(queue, 1);
    return (struct reservation){&node->entry, ENTRY_LAP, 0};
}

static struct reservation queue_reserve_sorted(struct queue *queue, unsigned stripe, enum pass pass,
                                               int priority)
{
    struct node *node = node_new(queue, stripe, priority);
    lock_acquire(&queue->lanes->lock);
    bool fits =
        load_relaxed(&queue->listed) < load_relaxed(&queue->bound) || pass_is_enough(queue, pass);
    struct reservation reservation = queue_add_node(queue, fits ? node : NULL);
    lock_release(&queue->lanes->lock);
    if (node && !fits)
        heap_free(node, sizeof *node);
    return reservation;
}

OUT_OF_LINE struct reservation queue_reserve_slowly(struct queue *queue, unsigned stripe,
                                                    enum pass pass, int priority)
{
    if (load_relaxed(&queue->bound) == 0 && !pass_is_enough(queue, pass))
        return (struct reservation){0};
    return queue->is_sorted ? queue_reserve_sorted(queue, stripe, pass, priority)
                            : queue_reserve_in_lane(queue, stripe, pass);
}

ALWAYS_INLINE struct reservation queue_reserve(struct queue *queue, unsigned stripe, enum pass pass,
                                               int priority)
{
    struct reservation reservation = {0};
    if (LIKELY(!queue->is_sorted))
        reservation = queue_try_reserve(queue, stripe, pass);
    return LIKELY(reservation.entry) ? reservation
                                     : queue_reserve_slowly(queue, stripe, pass, priority);
}

struct reservation queue_reserve_locked(struct queue *queue, unsigned stripe, int priority)
{
    if (queue->is_sorted)
        return queue_add_node(queue, node_new(queue, stripe, priority));
    struct lane *lane = queue_lane(queue, stripe);
    window tail = lane_extend(lane, &queue->heap->pages);
    if (tail == 0)
        return (struct reservation){0};
    window ticket = window_prefix(tail, 1);
    store_seq_cst(&lane->tail, ticket + 1);
    return reservation_of(queue, stripe, ticket);
}

void queue_spill(struct queue *queue, bobbin_future *header)
{
    header->lane = LANE_OF_SPILL;
    header_move(header, PLACE_QUEUED);
    task_list_append(&queue->spill, header);
    queue_count_listed(queue, 1);
}
