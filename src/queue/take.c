#include "queue/take.h"

#include "core/random.h"
#include "policy/policy.h"

#define TIME_BETWEEN_VISITS BOBBIN_US(500)

enum {
    TAKE_PREFETCH = 16,
    HEADER_PREFETCH = 3,
    /* From a lane that is not long, which is to say of no more blocks than that. */
    MOST_STOLEN = 32,
    LONG_LANE = 2,
    LANES_COMPARED = 8
};

/* A worker whose own lane never empties takes from another this often, so that none starves. */
#ifndef TAKES_BETWEEN_LOOKS_OUTSIDE
#define TAKES_BETWEEN_LOOKS_OUTSIDE 61
#endif

static ALWAYS_INLINE enum draw_result read_filled(struct entry *entry, uint8_t state,
                                                  struct entry *task)
{
    if (UNLIKELY(state & ENTRY_CLAIMED) ||
        (entry->kind >= ENTRY_MEMBER && !entry_claim(entry, state))) {
        sub_relaxed(&block_of(entry)->lane->tombstones, 1);
        return DREW_TOMBSTONE;
    }
    entry_store(task, entry);
    if (task->kind == ENTRY_HEADER)
        header_move(task->header, PLACE_TAKEN);
    return DREW_TASK;
}

static ALWAYS_INLINE struct draw draw_of_ticket(window ticket, struct entry *task)
{
    if (UNLIKELY(!window_is_open(ticket)))
        return (struct draw){DREW_NOTHING, 0, NULL};
    struct entry *entry = window_entry(ticket);
    uint8_t state = entry_look(entry);
    if (UNLIKELY((state & ENTRY_LAP) != window_lap(ticket)))
        return (struct draw){DREW_UNFILLED, ticket, NULL};
    return (struct draw){read_filled(entry, state, task), ticket, NULL};
}

static struct draw draw_of_node(struct queue *queue, struct node *node)
{
    priority_queue_remove(&queue->sorted, node);
    queue_count_listed(queue, -1);
    return (struct draw){DREW_UNFILLED, 0, node};
}

/* With the first lane's lock. The spill goes first: its tasks have waited already. */
static OUT_OF_LINE struct draw queue_draw_listed(struct queue *queue, struct entry *task)
{
    bobbin_future *header = task_list_pop(&queue->spill);
    if (header) {
        queue_count_listed(queue, -1);
        header_move(header, PLACE_TAKEN);
        *task = entry_for_header(header);
        return (struct draw){DREW_TASK, 0, NULL};
    }
    struct node *oldest = priority_queue_highest(&queue->sorted);
    if (!oldest)
        return (struct draw){DREW_NOTHING, 0, NULL};
    struct node *node = queue->order == BOBBIN_LIFO ? oldest->older : oldest;
    struct draw draw = draw_of_node(queue, node);
    if (entry_look(&node->entry) == ENTRY_LAP)
        draw.result = read_filled(&node->entry, ENTRY_LAP, task);
    return draw;
}

ALWAYS_INLINE struct draw queue_draw(struct queue *queue, struct taker *taker, struct entry *task)
{
    if (UNLIKELY(taker->holds_lock))
        return queue_draw_listed(queue, task);
    if (UNLIKELY(queue->is_sorted))
        return (struct draw){DREW_NOTHING, 0, NULL};
    return draw_of_ticket(window_draw(&queue_lane(queue, taker->stripe)->head), task);
}

OUT_OF_LINE void taker_let_go(struct taker *taker)
{
    if (taker->block)
        lane_let_go(taker->block, taker->entries_read);
    taker->block = NULL;
    taker->entries_read = 0;
}

/* To fetch lines for writing, the taker must have the head to itself. */
static ALWAYS_INLINE void prefetch_after(window ticket, const struct entry *task)
{
    unsigned left = window_end(ticket) - window_index(ticket);
    struct entry *entry = window_entry(ticket);
    if (LIKELY(task->kind < ENTRY_MEMBER)) {
        if (left > TAKE_PREFETCH)
            cpu_prefetch(entry + TAKE_PREFETCH);
        return;
    }
    if (left > TAKE_PREFETCH)
        cpu_prefetch_for_write(entry + TAKE_PREFETCH);
    struct entry *soon = entry + HEADER_PREFETCH;
    if (left > HEADER_PREFETCH && entry_look(soon) == window_lap(ticket) &&
        soon->kind == ENTRY_HEADER)
        cpu_prefetch_for_write(soon->header);
}

static ALWAYS_INLINE void taker_note_read(struct taker *taker, window ticket)
{
    if (UNLIKELY(taker->block != window_block(ticket))) {
        taker_let_go(taker);
        taker->block = window_block(ticket);
    }
    taker->entries_read++;
    taker->since_looking_outside++;
    taker->last_ticket = ticket;
}

static OUT_OF_LINE bool finish_listed_take(struct queue *queue, struct taker *taker,
                                           struct draw draw, struct entry *task)
{
    struct lock *lock = &queue->lanes->lock;
    if (taker->holds_lock)
        lock_release(lock);
    taker->holds_lock = false;
    if (!draw.node)
        return draw.result == DREW_TASK;
    if (draw.result == DREW_UNFILLED) {
        entry_await(&draw.node->entry, ENTRY_LAP);
        /* Under the lock, for the sake of queue_claim. */
        lock_acquire(lock);
        read_filled(&draw.node->entry, ENTRY_LAP, task);
        lock_release(lock);
    }
    task->priority = draw.node->entry.priority;
    heap_free(draw.node, sizeof *draw.node);
    return true;
}

static OUT_OF_LINE enum draw_result read_when_filled(window ticket, struct entry *task)
{
    struct entry *entry = window_entry(ticket);
    return read_filled(entry, entry_await(entry, window_lap(ticket)), task);
}

ALWAYS_INLINE bool queue_finish_take(struct queue *queue, struct taker *taker, struct draw draw,
                                     struct entry *task)
{
    if (UNLIKELY(draw.ticket == 0))
        return (draw.result != DREW_NOTHING || taker->holds_lock) &&
               finish_listed_take(queue, taker, draw, task);
    if (UNLIKELY(draw.result == DREW_UNFILLED))
        draw.result = read_when_filled(draw.ticket, task);
    bool is_alone = draw.ticket == taker->last_ticket + 1;
    taker->takes_out_of_sequence += !is_alone;
    if (LIKELY(draw.result == DREW_TASK && (task->kind < ENTRY_MEMBER || is_alone)))
        prefetch_after(draw.ticket, task);
    taker_note_read(taker, draw.ticket);
    return draw.result == DREW_TASK;
}

/* One that has just drawn in vain need not look at either end to know that there is work to do. */
static bool queue_open_head(struct queue *queue, struct lane *lane, bool has_missed)
{
    if (!has_missed || lane_blocks(lane) <= 1) {
        if (window_is_open(load_relaxed(&lane->head)))
            return true;
        if (!lane_has_entries(lane))
            return false;
    }
    if (!lane_lock_to_open(lane))
        return true;
    bool open = queue_flow(queue) == FLOW_OPEN && lane_open_head(lane);
    lock_release(&lane->lock);
    return open;
}

/* Up to half of what the lane has, within one window. */
static window lane_split_head(struct lane *victim)
{
    unsigned blocks = lane_blocks(victim);
    unsigned most = blocks > LONG_LANE ? BLOCK_ENTRIES : MOST_STOLEN;
    window head = load_relaxed(&victim->head);
    for (;;) {
        unsigned length = blocks > 1 ? window_length(head) : (window_length(head) + 1) / 2;
        length = length < most ? length : most;
        /* Pairs with the release that opened the head. */
        if (length == 0 || cas_acquire(&victim->head, &head, head + length))
            return window_prefix(head, length);
    }
}

static bool queue_steal(struct queue *queue, struct taker *taker, unsigned index)
{
    struct lane *own = queue_lane(queue, taker->stripe);
    struct lane *victim = &queue->lanes[index];
    if (victim == own || !queue_open_head(queue, victim, false))
        return false;
    lock_acquire(&own->lock);
    /* Another worker of the stripe may have been here first. */
    bool is_empty = !window_is_open(load_relaxed(&own->head)) &&
                    !window_is_open(load_relaxed(&own->closed_head));
    window stolen = is_empty ? lane_split_head(victim) : 0;
    /* Pairs with the acquire in window_draw. For workers/idle.h, the thief's own draw is next. */
    if (window_is_open(stolen))
        store_release(&own->head, stolen);
    taker->has_backlog = window_length(stolen) >= MOST_STOLEN / 2;
    lock_release(&own->lock);
    for (window entry = stolen; window_is_open(entry); entry += 2)
        cpu_prefetch_for_write(window_entry(entry));
    return window_is_open(stolen);
}

/* Tries each lane from `first` on in turn, starting at `*index`, and leaves that at the one that
 * had something. */
static bool queue_steal_any(struct queue *queue, struct taker *taker, unsigned first,
                            unsigned *index)
{
    for (unsigned tried = first; tried < queue->lane_count; tried++) {
        if (lane_has_entries(&queue->lanes[*index]) && queue_steal(queue, taker, *index))
            return true;
        *index = *index + 1 < queue->lane_count ? *index + 1 : first;
    }
    return false;
}

/* Outside threads' lanes have no worker of their own. A worker's has, unless that one is stuck. */
static bool queue_steal_in_turn(struct queue *queue, struct taker *taker)
{
    int64_t now = os_stopwatch();
    bool visits_workers = now >= taker->visits_workers_at;
    taker->since_looking_outside = 0;
    if (visits_workers)
        taker->visits_workers_at = now + TIME_BETWEEN_VISITS;
    unsigned *next = &taker->next_in_turn[visits_workers];
    unsigned first = visits_workers ? 0 : queue->worker_lanes;
    *next = *next >= first && *next + 1 < queue->lane_count ? *next + 1 : first;
    return queue_steal_any(queue, taker, first, next);
}

static bool queue_steal_at_random(struct queue *queue, struct taker *taker, unsigned first)
{
    unsigned index = first + random_below(&taker->random, queue->lane_count - first);
    bool stole = queue_steal_any(queue, taker, first, &index);
    if (stole)
        taker->last_victim = index;
    return stole;
}

/* Of a few workers' lanes, the longest. `otherwise` if none has more than a block. */
static unsigned queue_choose_victim(struct queue *queue, struct taker *taker, unsigned otherwise)
{
    unsigned lanes = queue->worker_lanes;
    unsigned first = random_below(&taker->random, lanes);
    unsigned end = first + (lanes < LANES_COMPARED ? lanes : LANES_COMPARED);
    for (unsigned index = first; index < end; index++)
        cpu_prefetch(&queue->lanes[index % lanes].blocks_begun);
    unsigned victim = otherwise;
    for (unsigned index = first, most = 1; index < end; index++) {
        unsigned blocks = lane_blocks(&queue->lanes[index % lanes]);
        if (blocks > most) {
            most = blocks;
            victim = index % lanes;
        }
    }
    return victim;
}

/* A thief goes back to its last victim, unless that is a worker with little left. Next come the
 * outside threads' lanes: they are fewer, and a worker would run its own tasks soon. */
static bool queue_steal_when_dry(struct queue *queue, struct taker *taker)
{
    unsigned last = taker->last_victim;
    if (last < queue->worker_lanes && lane_blocks(&queue->lanes[last]) <= 1)
        taker->last_victim = queue_choose_victim(queue, taker, last);
    return queue_steal(queue, taker, taker->last_victim) ||
           queue_steal_at_random(queue, taker, queue->worker_lanes) ||
           queue_steal_at_random(queue, taker, 0);
}

static bool queue_lock_listed(struct queue *queue, struct taker *taker)
{
    lock_acquire(&queue->lanes->lock);
    taker->holds_lock = queue_flow(queue) == FLOW_OPEN;
    if (!taker->holds_lock)
        lock_release(&queue->lanes->lock);
    return taker->holds_lock;
}

bool queue_refill(struct queue *queue, struct taker *taker, bool has_missed)
{
    if (queue_flow(queue) != FLOW_OPEN)
        return false;
    if (load_relaxed(&queue->listed) != 0)
        return queue_lock_listed(queue, taker);
    bool steals = queue->lane_count > 1;
    taker->has_backlog = steals;
    if (steals && taker->since_looking_outside >= TAKES_BETWEEN_LOOKS_OUTSIDE &&
        queue_steal_in_turn(queue, taker))
        return true;
    return queue_open_head(queue, queue_lane(queue, taker->stripe), has_missed) ||
           (steals && queue_steal_when_dry(queue, taker));
}

static struct draw lane_draw_oldest(struct lane *lane, struct entry *task)
{
    lane_close_head(lane);
    return draw_of_ticket(lane_cut(lane, 1), task);
}

bool queue_would_displace(struct queue *queue, int priority)
{
    const struct node *lowest = priority_queue_lowest(&queue->sorted);
    return queue->order != BOBBIN_PRIORITY || !lowest ||
           policy_displaces(priority, lowest->entry.priority);
}

static bool is_next_in_lane(struct lane *lane, const struct entry *entry)
{
    lane_close_head(lane);
    return !window_is_open(load_relaxed(&lane->closed_head)) &&
           window_entry(load_relaxed(&lane->unopened)) == entry;
}

struct draw queue_draw_displaced(struct queue *queue, struct taker *taker,
                                 const struct entry *newcomer, struct entry *task)
{
    struct node *oldest = priority_queue_lowest(&queue->sorted);
    if (oldest && &oldest->entry != newcomer)
        return draw_of_node(queue, queue->order == BOBBIN_LIFO ? oldest : oldest->older);
    for (unsigned tried = 0; tried < queue->lane_count; tried++) {
        struct lane *lane = &queue->lanes[(taker->stripe + tried) % queue->lane_count];
        while (lane_has_entries(lane) && !is_next_in_lane(lane, newcomer)) {
            struct draw draw = lane_draw_oldest(lane, task);
            if (draw.result != DREW_TOMBSTONE)
                return draw;
            lane_let_go_locked(window_block(draw.ticket), 1);
        }
    }
    return queue->spill.first ? queue_draw_listed(queue, task)
                              : (struct draw){DREW_NOTHING, 0, NULL};
}

bool queue_drain(struct queue *queue, struct taker *taker, struct entry *task)
{
    while (taker->stripe < queue->lane_count) {
        struct lane *lane = &queue->lanes[taker->stripe];
        lock_acquire(&lane->lock);
        struct draw draw = taker->stripe == 0 && load_relaxed(&queue->listed) != 0
                               ? queue_draw_listed(queue, task)
                               : lane_draw_oldest(lane, task);
        lock_release(&lane->lock);
        if (queue_finish_take(queue, taker, draw, task))
            return true;
        taker->stripe += draw.result == DREW_NOTHING;
    }
    taker_let_go(taker);
    return false;
}

void queue_free(struct queue *queue)
{
    struct entry task;
    bool has_task = queue_drain(queue, &(struct taker){0}, &task);
    assert(!has_task);
    (void)has_task;
    queue_trim(queue);
}
