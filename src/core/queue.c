#include "core/queue.h"

#include "os/cpu.h"
#include "policy/policy.h"

#include <assert.h>

enum {
    /* A cache miss inside a lock stalls everyone at that end, so both fetch this far ahead. */
    PREFETCH_SLOTS = 16,
    SMALL_BATCH = 128
};

static void queue_rewind(struct queue *queue)
{
    queue->tail = queue->head = (struct cursor){&queue->home, 0};
    queue->tombstones = 0;
    store_relaxed(&queue->head_block, &queue->home);
}

void queue_init(struct queue *queue, bobbin_order order)
{
    queue->order = order == BOBBIN_ANY_ORDER ? BOBBIN_FIFO : order;
    queue->home.next = queue->home.prev = &queue->home;
    queue_rewind(queue);
}

bool queue_seems_empty(struct queue *queue)
{
    return load_relaxed(&queue->entered_shown) == load_relaxed(&queue->left);
}

bool queue_seems_longer_than(struct queue *queue, size_t length)
{
    size_t left = load_relaxed(&queue->left);
    return load_relaxed(&queue->entered_shown) - left > length;
}

size_t queue_length_bound(const struct queue *queue)
{
    return queue->entered - queue->left_seen;
}

size_t queue_length(struct queue *queue)
{
    if (queue_length_bound(queue) != 0)
        queue->left_seen = load_relaxed(&queue->left);
    return queue_length_bound(queue);
}

size_t queue_departures(struct queue *queue)
{
    return load_relaxed(&queue->left);
}

bool queue_caught_up(struct queue *queue)
{
    return queue->close_behind && queue->entered_seen == queue_departures(queue);
}

static OUT_OF_LINE bool queue_reserve_block(struct queue *queue)
{
    /* Pairs with the release in queue_take_oldest: the head has read all that it left behind. */
    bool next_is_in_use = queue->tail.block->next == load_acquire(&queue->head_block);
    if (next_is_in_use && !block_insert_after(queue->tail.block))
        return false;
    for (size_t index = 0; index < PREFETCH_SLOTS; index += 2)
        cpu_prefetch_for_write(&queue->tail.block->next->slots[index]);
    return true;
}

ALWAYS_INLINE bool queue_has_slot_at_hand(const struct queue *queue)
{
    return queue->order != BOBBIN_PRIORITY && !cursor_at_end(&queue->tail);
}

ALWAYS_INLINE bool queue_reserve(struct queue *queue)
{
    if (LIKELY(queue_has_slot_at_hand(queue)))
        return true;
    return queue->order == BOBBIN_PRIORITY ? ranking_reserve(&queue->ranking)
                                           : queue_reserve_block(queue);
}

static ALWAYS_INLINE void place_in_block(struct slot *place, const struct slot *slot)
{
    slot_store(place, slot);
    if (slot->kind == SLOT_RECORD)
        slot->record->slot = place;
}

ALWAYS_INLINE void queue_push(struct queue *queue, const struct slot *slot)
{
    if (slot->kind == SLOT_RECORD)
        record_move(slot->record, PLACE_QUEUED);
    if (UNLIKELY(queue->order == BOBBIN_PRIORITY)) {
        ranking_push(&queue->ranking, slot);
    } else {
        place_in_block(cursor_forward(&queue->tail), slot);
        cpu_prefetch_for_write(cursor_peek(&queue->tail, PREFETCH_SLOTS));
    }
    /* Pairs with the acquire in queue_visible: it publishes the slot, its record and its block. */
    store_release(&queue->entered_shown, ++queue->entered);
}

void queue_push_record(struct queue *queue, bobbin_future *record)
{
    if (queue_reserve(queue)) {
        struct slot slot = slot_for_record(record);
        queue_push(queue, &slot);
        return;
    }
    lock_acquire(&queue->head_lock);
    record_move(record, PLACE_QUEUED);
    spill_push(&queue->spill, record);
    queue->entered_seen = ++queue->entered;
    store_relaxed(&queue->entered_shown, queue->entered);
    lock_release(&queue->head_lock);
}

/* How many tasks the head may take. */
static ALWAYS_INLINE size_t queue_visible(struct queue *queue)
{
    size_t left = queue_departures(queue);
    if (UNLIKELY(queue->entered_seen == left)) {
        queue->entered_seen = load_acquire(&queue->entered_shown);
        queue->close_behind = queue->entered_seen - left < SMALL_BATCH;
    }
    return queue->entered_seen - left;
}

static ALWAYS_INLINE void queue_take_oldest(struct queue *queue, struct slot *slot)
{
    for (;;) {
        if (UNLIKELY(cursor_at_end(&queue->head))) {
            queue->head = (struct cursor){queue->head.block->next, 0};
            store_release(&queue->head_block, queue->head.block);
        }
        const struct slot *oldest = cursor_forward(&queue->head);
        if (LIKELY(oldest->kind != SLOT_TOMBSTONE)) {
            *slot = *oldest;
            return;
        }
        queue->tombstones--;
    }
}

static void queue_take_newest(struct queue *queue, struct slot *slot)
{
    for (;;) {
        *slot = *cursor_back(&queue->tail);
        if (slot->kind != SLOT_TOMBSTONE)
            return;
        queue->tombstones--;
    }
}

/* Only among the `visible` slots: fetching one that the tail is about to fill would slow it. */
static ALWAYS_INLINE void queue_prefetch_ahead(struct queue *queue, size_t visible)
{
    if (UNLIKELY(visible <= PREFETCH_SLOTS + 1))
        return;
    cpu_prefetch(cursor_peek(&queue->head, PREFETCH_SLOTS));
    const struct slot *soon = cursor_peek(&queue->head, PREFETCH_SLOTS / 4);
    if (UNLIKELY(soon->kind == SLOT_RECORD))
        record_prefetch(soon->record);
}

ALWAYS_INLINE bool queue_take(struct queue *queue, struct slot *slot)
{
    size_t visible = queue_visible(queue);
    if (UNLIKELY(visible == 0))
        return false;
    if (UNLIKELY(queue->spill.length != 0)) {
        *slot = spill_pop(&queue->spill);
    } else if (LIKELY(queue->order == BOBBIN_FIFO)) {
        queue_take_oldest(queue, slot);
        queue_prefetch_ahead(queue, visible);
    } else if (queue->order == BOBBIN_LIFO) {
        queue_take_newest(queue, slot);
    } else {
        *slot = ranking_remove(&queue->ranking, ranking_first(&queue->ranking));
    }
    if (UNLIKELY(slot->kind == SLOT_RECORD))
        record_move(slot->record, PLACE_TAKEN);
    bump_owned(&queue->left, 1);
    return true;
}

static void queue_count_removals(struct queue *queue, size_t count)
{
    bump_owned(&queue->left, count);
    /* The head may not have seen them enter, and `left` must not overtake what it has seen. */
    queue->entered_seen = queue->entered;
}

static void queue_bury(struct queue *queue, struct slot *slot)
{
    slot->kind = SLOT_TOMBSTONE;
    queue->tombstones++;
}

/* Each tombstone pays for moving at most one task, so removal takes constant time on average. */
static void queue_compact_if_sparse(struct queue *queue)
{
    size_t living = queue_length(queue) - queue->spill.length;
    if (queue->tombstones <= living)
        return;
    struct cursor from = queue->head;
    queue->tail = queue->head;
    while (living > 0) {
        struct slot slot = *cursor_forward(&from);
        if (slot.kind == SLOT_TOMBSTONE)
            continue;
        place_in_block(cursor_forward(&queue->tail), &slot);
        living--;
    }
    queue->tombstones = 0;
}

static bool slot_has_record(void *record, struct slot *slot)
{
    return slot->record == record;
}

static void queue_remove_from_slot(struct queue *queue, bobbin_future *record)
{
    if (queue->order == BOBBIN_PRIORITY)
        ranking_remove(&queue->ranking, record->rank_position);
    else
        queue_bury(queue, record->slot);
}

void queue_remove(struct queue *queue, bobbin_future *record)
{
    assert(record_place(record) == PLACE_QUEUED);
    record_move(record, PLACE_TAKEN);
    if (spill_filter(&queue->spill, slot_has_record, record) == 0)
        queue_remove_from_slot(queue, record);
    queue_count_removals(queue, 1);
    queue_compact_if_sparse(queue);
}

bool queue_displace(struct queue *queue, const struct slot *newcomer, struct slot *victim)
{
    assert(queue_length(queue) != 0);
    if (queue_length(queue) == queue->spill.length) {
        *victim = spill_pop(&queue->spill);
    } else if (queue->order == BOBBIN_PRIORITY) {
        uint32_t last = ranking_last(&queue->ranking);
        if (!policy_displaces(newcomer->priority, ranking_priority_at(&queue->ranking, last)))
            return false;
        *victim = ranking_remove(&queue->ranking, last);
    } else {
        queue_take_oldest(queue, victim);
    }
    queue_count_removals(queue, 1);
    return true;
}

static size_t queue_filter_blocks(struct queue *queue, size_t living, slot_filter *filter,
                                  void *context)
{
    bool newest_first = queue->order == BOBBIN_LIFO;
    struct cursor cursor = newest_first ? queue->tail : queue->head;
    size_t removed = 0;
    for (size_t unseen = living; unseen > 0;) {
        struct slot *slot = newest_first ? cursor_back(&cursor) : cursor_forward(&cursor);
        if (slot->kind == SLOT_TOMBSTONE)
            continue;
        unseen--;
        if (filter(context, slot)) {
            queue_bury(queue, slot);
            removed++;
        }
    }
    return removed;
}

size_t queue_filter(struct queue *queue, slot_filter *filter, void *context)
{
    size_t living = queue_length(queue) - queue->spill.length;
    size_t removed = spill_filter(&queue->spill, filter, context);
    removed += queue->order == BOBBIN_PRIORITY
                   ? ranking_filter(&queue->ranking, filter, context)
                   : queue_filter_blocks(queue, living, filter, context);
    queue_count_removals(queue, removed);
    queue_compact_if_sparse(queue);
    return removed;
}

void queue_trim(struct queue *queue)
{
    assert(queue_length(queue) == 0);
    ranking_trim(&queue->ranking);
    block_keep_only(&queue->home);
    queue_rewind(queue);
}
