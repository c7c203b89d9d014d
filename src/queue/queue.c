#include "queue/queue.h"

#include <limits.h>

#define FOR_EACH_LANE(lane, queue) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */         \
    for (struct lane *lane = (queue)->lanes; (lane) < (queue)->lanes + (queue)->lane_count; \
         (lane)++)

void queue_init(struct queue *queue, bobbin_order order, struct heap *heap, struct lane *lanes,
                unsigned stripes, unsigned worker_stripes)
{
    queue->worker_lanes = worker_stripes;
    queue->lanes = lanes;
    queue->lane_count = queue_lanes_for(order, stripes);
    queue->lane_mask = queue->lane_count > 1 ? UINT_MAX : 0;
    queue->order = order;
    queue->is_sorted = order == BOBBIN_LIFO || order == BOBBIN_PRIORITY;
    queue->heap = heap;
    store_relaxed(&queue->least_pass, PASS_NOBODY);
    FOR_EACH_LANE (lane, queue)
        lane->blocks_in_use = &queue->blocks_in_use;
}

static void lane_prefetch_ends(struct lane *lane)
{
    cpu_prefetch(&lane->tail);
    cpu_prefetch(&lane->head);
    cpu_prefetch(&lane->lock);
}

ALWAYS_INLINE bool queue_has_work_at(struct queue *queue, unsigned stripe)
{
    return queue_flow(queue) == FLOW_OPEN &&
           (load_seq_cst(&queue->listed) != 0 || lane_has_entries(queue_lane(queue, stripe)));
}

bool queue_has_work(struct queue *queue)
{
    if (queue_has_work_at(queue, 0))
        return true;
    for (unsigned index = 1; index < queue->lane_count; index++)
        lane_prefetch_ends(&queue->lanes[index]);
    for (unsigned index = 1; index < queue->lane_count; index++) {
        if (lane_has_entries(&queue->lanes[index]))
            return queue_flow(queue) == FLOW_OPEN;
    }
    return false;
}

/* Sequentially consistent for workers/idle.h and engine/room.h. */
void queue_count_listed(struct queue *queue, int change)
{
    assert(lock_is_held(&queue->lanes->lock));
    add_seq_cst(&queue->listed, (size_t)change);
}

/* With the first lane's lock. */
static void queue_lock_rest(struct queue *queue)
{
    FOR_EACH_LANE (lane, queue) {
        cpu_prefetch_for_write(&lane->lock);
        cpu_prefetch_for_write(&lane->tail);
        cpu_prefetch(&lane->head);
    }
    FOR_EACH_LANE (lane, queue) {
        if (lane != queue->lanes)
            lock_acquire(&lane->lock);
        lane_close_tail(lane);
    }
}

void queue_lock(struct queue *queue)
{
    lock_acquire(&queue->lanes->lock);
    queue_lock_rest(queue);
}

/* No more tasks than this are queued, or could be in the windows that have been granted. */
static size_t queue_most_entries(struct queue *queue)
{
    return load_relaxed(&queue->blocks_in_use) * BLOCK_ENTRIES + load_relaxed(&queue->listed);
}

bool queue_has_room(struct queue *queue)
{
    return queue->is_far_from_bound ? queue_most_entries(queue) <= load_relaxed(&queue->bound)
                                    : load_relaxed(&queue->credit) > 0;
}

/* All pushers run out together, and the first counts for the rest. */
void queue_recount(struct queue *queue)
{
    lock_acquire(&queue->lanes->lock);
    if (queue_has_room(queue)) {
        lock_release(&queue->lanes->lock);
        return;
    }
    queue_lock_rest(queue);
    queue_unlock(queue);
}

size_t queue_length_locked(struct queue *queue)
{
    ptrdiff_t length = (ptrdiff_t)load_relaxed(&queue->listed);
    FOR_EACH_LANE (lane, queue)
        length += lane_length(lane);
    return length > 0 ? (size_t)length : 0;
}

void queue_unlock(struct queue *queue)
{
    size_t bound = load_relaxed(&queue->bound);
    bool is_far = queue_most_entries(queue) + BLOCK_ENTRIES < bound - bound / 4;
    if (is_far != queue->is_far_from_bound)
        queue->is_far_from_bound = is_far;
    size_t length = is_far || bound == 0 || queue->is_sorted ? bound : queue_length_locked(queue);
    store_relaxed(&queue->credit, bound > length ? (ptrdiff_t)(bound - length) : 0);
    FOR_EACH_LANE (lane, queue)
        lock_release(&lane->lock);
}

size_t queue_length(struct queue *queue)
{
    queue_lock(queue);
    size_t length = queue_length_locked(queue);
    queue_unlock(queue);
    return length;
}

bool queue_has_open_head(struct queue *queue)
{
    FOR_EACH_LANE (lane, queue) {
        /* Pairs with the release in window_draw: the caller sees what a taker did before it drew.
         */
        if (window_is_open(load_acquire(&lane->head)))
            return true;
    }
    return false;
}

static void queue_close_heads(struct queue *queue)
{
    FOR_EACH_LANE (lane, queue)
        lane_close_head(lane);
}

void queue_set_rules(struct queue *queue, struct queue_rules rules)
{
    if (rules.bound == load_relaxed(&queue->bound) &&
        rules.least_pass == load_relaxed(&queue->least_pass) && rules.flow == queue_flow(queue))
        return;
    queue_lock(queue);
    store_relaxed(&queue->bound, rules.bound);
    store_relaxed(&queue->least_pass, (uint8_t)rules.least_pass);
    store_seq_cst(&queue->flow, (uint8_t)rules.flow);
    if (rules.flow != FLOW_OPEN)
        queue_close_heads(queue);
    queue_unlock(queue);
}

void queue_seal(struct queue *queue)
{
    assert(queue_flow(queue) == FLOW_STOPPED);
    queue_lock(queue);
    queue->is_sealed = true;
    queue_unlock(queue);
}

static size_t spill_filter(struct queue *queue, entry_filter *filter, void *context)
{
    struct task_list unseen = queue->spill;
    size_t removed = 0;
    queue->spill = (struct task_list){0};
    for (bobbin_future *header; (header = task_list_pop(&unseen)) != NULL;) {
        struct entry entry = entry_for_header(header);
        if (filter(context, &entry, NULL))
            removed++;
        else
            task_list_append(&queue->spill, header);
    }
    if (removed != 0)
        queue_count_listed(queue, -(int)removed);
    return removed;
}

static bool is_that_header(void *header, struct entry *entry, struct entry *in_block)
{
    (void)in_block;
    return entry->header == header;
}

/* False if a taker has it. */
static bool queue_remove_node(struct queue *queue, struct node *node)
{
    if (!node->newer)
        return false;
    priority_queue_remove(&queue->sorted, node);
    queue_count_listed(queue, -1);
    heap_free(node, sizeof *node);
    return true;
}

/* A taker needs no lock to move the header on, and may then put it on a list. So its link is an
 * entry only if it is still queued afterwards. */
static bool queue_remove_header(struct queue *queue, bobbin_future *header)
{
    struct entry *entry = load_acquire(&header->link);
    if (header_place(header) != PLACE_QUEUED)
        return false;
    if (header->lane == LANE_OF_SPILL)
        return spill_filter(queue, is_that_header, header) != 0;
    /* The header shows as queued a moment before the commit, which would undo a claim. */
    entry_await(entry, queue->is_sorted ? ENTRY_LAP : block_of(entry)->lap);
    if (queue->is_sorted)
        return queue_remove_node(queue, CONTAINER_OF(entry, struct node, entry));
    if (!lane_claim(entry))
        return false;
    lane_compact(block_of(entry));
    return true;
}

bool queue_allows_claim(struct queue *queue, bool to_run)
{
    return !to_run || queue_flow(queue) < FLOW_PAUSED;
}

/* A taker moves the header on before it lets go of the block, which takes this lock. So while the
 * header is seen here as queued, its entry is still there to look at. */
bool queue_claim(struct queue *queue, bobbin_future *header, bool to_run)
{
    if (load_acquire(&header->place) != PLACE_QUEUED)
        return false;
    struct lane *lane = &queue->lanes[header->lane == LANE_OF_SPILL ? 0 : header->lane];
    lock_acquire(&lane->lock);
    bool claimed = queue_allows_claim(queue, to_run) && queue_remove_header(queue, header);
    if (claimed)
        header_move(header, PLACE_TAKEN);
    lock_release(&lane->lock);
    return claimed;
}

bool queue_claim_member(struct queue *queue, struct entry *entry, bool to_run)
{
    struct lane *lane = block_of(entry)->lane;
    lock_acquire(&lane->lock);
    bool claimed = queue_allows_claim(queue, to_run) && lane_claim(entry);
    if (claimed)
        lane_compact(block_of(entry));
    lock_release(&lane->lock);
    return claimed;
}

static size_t ring_filter(struct queue *queue, struct node *oldest, entry_filter *filter,
                          void *context)
{
    bool newest_first = queue->order == BOBBIN_LIFO;
    struct node *last = newest_first ? oldest : oldest->older;
    struct node *next = newest_first ? oldest->older : oldest;
    size_t removed = 0;
    for (bool more = true; more;) {
        struct node *node = next;
        more = node != last;
        next = newest_first ? node->older : node->newer;
        entry_await(&node->entry, ENTRY_LAP);
        if (filter(context, &node->entry, NULL))
            removed += queue_remove_node(queue, node);
    }
    return removed;
}

size_t queue_filter(struct queue *queue, entry_filter *filter, void *context)
{
    queue_lock(queue);
    queue_close_heads(queue);
    size_t removed = spill_filter(queue, filter, context);
    for (struct node *oldest = priority_queue_highest(&queue->sorted); oldest;) {
        int priority = oldest->entry.priority;
        removed += ring_filter(queue, oldest, filter, context);
        oldest = priority_queue_next_below(&queue->sorted, priority);
    }
    FOR_EACH_LANE (lane, queue)
        removed += lane_filter(lane, filter, context);
    queue_unlock(queue);
    return removed;
}

bool queue_has_spares(struct queue *queue)
{
    FOR_EACH_LANE (lane, queue) {
        if (load_relaxed(&lane->spare_count) > 2)
            return true;
    }
    return false;
}

void queue_trim(struct queue *queue)
{
    FOR_EACH_LANE (lane, queue)
        lane_trim(lane);
}
