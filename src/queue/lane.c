#include "queue/lane.h"

enum {
    ENTRIES_PREFETCHED = 16,
    POLLS_FOR_A_WINDOW = 256,
    MOST_SPARES = 16
};

/* The loads of the two ends are sequentially consistent for workers/idle.h. */
ALWAYS_INLINE bool lane_has_unopened(struct lane *lane)
{
    window unopened = load_relaxed(&lane->unopened);
    return unopened != window_prefix(load_seq_cst(&lane->tail), 0);
}

ALWAYS_INLINE bool lane_has_entries(struct lane *lane)
{
    return window_is_open(load_seq_cst(&lane->head)) || lane_has_unopened(lane) ||
           window_is_open(load_relaxed(&lane->closed_head));
}

/* It does not touch the block. */
static unsigned lane_reserved_in(struct lane *lane, const struct block *block)
{
    window tail = load_seq_cst(&lane->tail);
    return window_block(tail) == block ? window_end(window_prefix(tail, 0)) : BLOCK_ENTRIES;
}

unsigned block_reserved(struct block *block)
{
    return lane_reserved_in(block->lane, block);
}

ALWAYS_INLINE void lane_prefetch_next(struct lane *lane)
{
    window next = load_relaxed(&lane->unopened);
    cpu_prefetch((const void *)((uintptr_t)window_block(next) + PAGE_HEADER_BYTES +
                                window_index(next) * sizeof(struct entry)));
}

bool lane_lock_to_open(struct lane *lane)
{
    if (!lock_seems_held(&lane->lock) && lock_try(&lane->lock))
        return true;
    for (unsigned polls = 0; polls < POLLS_FOR_A_WINDOW; polls++) {
        cpu_relax();
        if (!lock_seems_held(&lane->lock))
            return false;
    }
    lock_acquire(&lane->lock);
    return true;
}

/* False if the lane has enough. */
static bool lane_keep_spare(struct lane *lane, struct block *block)
{
    assert(lock_is_held(&lane->lock));
    if (load_relaxed(&lane->spare_count) >=
        (pages_are_trimmed(block->page.supply) ? 1 : MOST_SPARES))
        return false;
    block->next = lane->spares;
    lane->spares = block;
    bump_owned(&lane->spare_count, 1);
    return true;
}

static struct block *lane_take_spare(struct lane *lane)
{
    struct block *block = lane->spares;
    if (block) {
        lane->spares = block->next;
        store_relaxed(&lane->spare_count, load_relaxed(&lane->spare_count) - 1);
    }
    return block;
}

static void lane_keep_or_free(struct lane *lane, struct block *block)
{
    lock_acquire(&lane->lock);
    bool is_kept = lane_keep_spare(lane, block);
    lock_release(&lane->lock);
    if (!is_kept)
        block_free(block);
}

void lane_prepare_spare(struct lane *lane, struct pages *pages)
{
    struct block *block = load_relaxed(&lane->spare_count) == 0 ? block_new(pages) : NULL;
    if (block)
        lane_keep_or_free(lane, block);
}

static bool block_use_has_ended(struct block *block, uint32_t references)
{
    bool has_ended = block_drop_references(block, references);
    if (has_ended)
        sub_relaxed(block->lane->blocks_in_use, 1);
    return has_ended;
}

/* The lock also waits for a thread that has seen a task as queued, and may be about to claim it. */
void lane_let_go(struct block *block, uint32_t references)
{
    if (block_use_has_ended(block, references))
        lane_keep_or_free(block->lane, block);
}

void lane_let_go_locked(struct block *block, uint32_t references)
{
    if (block_use_has_ended(block, references) && !lane_keep_spare(block->lane, block))
        block_free(block);
}

ptrdiff_t lane_length(struct lane *lane)
{
    assert(lock_is_held(&lane->lock));
    size_t length =
        window_length(load_seq_cst(&lane->head)) + window_length(load_relaxed(&lane->closed_head));
    if (lane->last)
        length += (size_t)(lane_blocks(lane) - 1) * BLOCK_ENTRIES +
                  lane_reserved_in(lane, lane->last) - window_end(load_relaxed(&lane->unopened));
    return (ptrdiff_t)length - load_relaxed(&lane->tombstones);
}

static void lane_append(struct lane *lane, struct block *block)
{
    struct block *before = lane->last;
    block_begin(block, lane);
    add_relaxed(lane->blocks_in_use, 1);
    block->prev = before;
    *(before ? &before->next : &lane->first) = block;
    lane->last = block;
    bump_owned(&lane->blocks_begun, 1);
    store_relaxed(&lane->tail, window_of(block, 0, 0));
    if (before)
        lane_compact(before);
    else
        store_relaxed(&lane->unopened, window_of(block, 0, 0));
    for (size_t index = 0; index < ENTRIES_PREFETCHED && index < BLOCK_ENTRIES; index += 2)
        cpu_prefetch_for_write(&block->entries[index]);
}

window lane_extend(struct lane *lane, struct pages *pages)
{
    window tail = load_relaxed(&lane->tail);
    assert(lock_is_held(&lane->lock) && !window_is_open(tail));
    if (lane->last && window_end(tail) < BLOCK_ENTRIES)
        return window_prefix(tail, 0);
    struct block *block = lane_take_spare(lane);
    if (!block)
        block = block_new(pages);
    if (!block)
        return 0;
    lane_append(lane, block);
    return window_of(block, 0, 0);
}

void lane_close_tail(struct lane *lane)
{
    assert(lock_is_held(&lane->lock));
    window left = load_relaxed(&lane->tail);
    while (window_is_open(left) && !cas_relaxed(&lane->tail, &left, window_prefix(left, 0)))
        continue;
}

/* Its caller wakes nobody, so the entries must never be out of sight. The release pairs with the
 * load of the head in lane_has_entries. */
void lane_close_head(struct lane *lane)
{
    assert(lock_is_held(&lane->lock));
    window left = load_relaxed(&lane->head);
    if (!window_is_open(left))
        return;
    do
        store_relaxed(&lane->closed_head, left);
    while (window_is_open(left) && !cas_release(&lane->head, &left, window_prefix(left, 0)));
}

/* From here on, tickets alone keep the first block. */
static void lane_pass_first(struct lane *lane)
{
    struct block *passed = lane->first;
    lane->first = passed->next;
    bump_owned(&lane->blocks_passed, 1);
    passed->next = NULL;
    if (!lane->first) {
        lane->last = NULL;
        return;
    }
    lane->first->prev = NULL;
    store_relaxed(&lane->unopened, window_of(lane->first, 0, 0));
}

static unsigned at_most(unsigned value, unsigned most)
{
    return value < most ? value : most;
}

window lane_cut(struct lane *lane, unsigned most)
{
    assert(lock_is_held(&lane->lock) && !window_is_open(load_relaxed(&lane->head)));
    window closed = load_relaxed(&lane->closed_head);
    if (window_is_open(closed)) {
        unsigned length = at_most(window_length(closed), most);
        store_relaxed(&lane->closed_head, closed + length);
        return window_prefix(closed, length);
    }
    if (!lane->first)
        return 0;
    window from = load_relaxed(&lane->unopened);
    unsigned reserved =
        lane->first == lane->last ? lane_reserved_in(lane, lane->last) : BLOCK_ENTRIES;
    window cut = window_prefix(from, at_most(reserved - window_end(from), most));
    store_relaxed(&lane->unopened, window_prefix(cut + window_length(cut), 0));
    if (window_end(cut) == BLOCK_ENTRIES)
        lane_pass_first(lane);
    return cut;
}

bool lane_open_head(struct lane *lane)
{
    if (window_is_open(load_relaxed(&lane->head)))
        return true;
    window head = lane_cut(lane, BLOCK_ENTRIES);
    if (window_is_open(head))
        store_seq_cst(&lane->head, head);
    return window_is_open(head);
}

bool lane_claim(struct entry *entry)
{
    struct block *block = block_of(entry);
    assert(lock_is_held(&block->lane->lock));
    if (!entry_claim(entry, block->lap))
        return false;
    add_relaxed(&block->lane->tombstones, 1);
    block->tombstones++;
    return true;
}

/* Neither end of the lane is in such a block, so only the lock's holder has any use for it. */
static bool block_is_inside(const struct block *block)
{
    return block && block->prev && block->next;
}

static void lane_remove_block(struct block *block)
{
    struct lane *lane = block->lane;
    block->prev->next = block->next;
    block->next->prev = block->prev;
    block->next = block->prev = NULL;
    bump_owned(&lane->blocks_passed, 1);
    sub_relaxed(&lane->tombstones, BLOCK_ENTRIES);
    lane_let_go_locked(block, BLOCK_ENTRIES);
}

/* A pusher pins a block before it fills its entry, so the pins are checked last. */
static bool block_can_be_rearranged(struct block *block)
{
    for (size_t index = 0; index < BLOCK_ENTRIES; index++) {
        if ((entry_look(&block->entries[index]) & ENTRY_LAP) != block->lap)
            return false;
    }
    return !block_is_pinned(block);
}

/* Moves the living entries of `from` to `to`, starting at `count`. Returns the new count. */
static unsigned block_pack(struct block *to, unsigned count, struct block *from)
{
    for (struct entry *entry = from->entries; entry < from->entries + BLOCK_ENTRIES; entry++) {
        if (load_relaxed(&entry->state) & ENTRY_CLAIMED)
            continue;
        struct entry *moved = &to->entries[count++];
        store_relaxed(&entry->state, (uint8_t)(from->lap | ENTRY_CLAIMED));
        entry_store(moved, entry);
        store_relaxed(&moved->state, to->lap);
        if (moved->kind == ENTRY_HEADER)
            store_relaxed(&moved->header->link, moved);
    }
    return count;
}

static bool lane_merge(struct block *older, struct block *newer)
{
    if (!block_is_inside(older) || !block_is_inside(newer) ||
        older->tombstones + newer->tombstones < BLOCK_ENTRIES + BLOCK_ENTRIES / 2 ||
        older->tombstones == BLOCK_ENTRIES || !block_can_be_rearranged(older) ||
        !block_can_be_rearranged(newer))
        return false;
    unsigned living = block_pack(older, block_pack(older, 0, older), newer);
    older->tombstones = (uint8_t)(BLOCK_ENTRIES - living);
    lane_remove_block(newer);
    return true;
}

void lane_compact(struct block *block)
{
    assert(lock_is_held(&block->lane->lock));
    if (block_is_inside(block) && block->tombstones == BLOCK_ENTRIES)
        lane_remove_block(block);
    else if (block->tombstones != 0)
        lane_merge(block->prev, block);
}

static size_t window_filter(window entries, entry_filter *filter, void *context)
{
    size_t removed = 0;
    for (; window_is_open(entries); entries++) {
        struct entry *entry = window_entry(entries);
        if (entry_await(entry, window_lap(entries)) & ENTRY_CLAIMED)
            continue;
        struct entry shown = {.priority = 0};
        entry_store(&shown, entry);
        if (filter(context, &shown, entry))
            removed += lane_claim(entry);
    }
    return removed;
}

size_t lane_filter(struct lane *lane, entry_filter *filter, void *context)
{
    size_t removed = window_filter(load_relaxed(&lane->closed_head), filter, context);
    unsigned begin = window_end(load_relaxed(&lane->unopened));
    for (struct block *block = lane->first, *next; block; block = next, begin = 0) {
        next = block->next;
        removed += window_filter(window_of(block, begin, block_reserved(block)), filter, context);
        lane_compact(block);
    }
    return removed;
}

/* Fills the rest of the last block with entries that have been read. Returns how many. */
static unsigned lane_abandon_last(struct lane *lane)
{
    struct block *block = lane->last;
    unsigned reserved = block_reserved(block);
    for (unsigned index = reserved; index < BLOCK_ENTRIES; index++)
        store_relaxed(&block->entries[index].state, (uint8_t)(block->lap | ENTRY_CLAIMED));
    store_relaxed(&lane->tail, window_of(block, BLOCK_ENTRIES, BLOCK_ENTRIES));
    store_relaxed(&lane->unopened, window_of(block, BLOCK_ENTRIES, BLOCK_ENTRIES));
    lane_pass_first(lane);
    return BLOCK_ENTRIES - reserved;
}

void lane_trim(struct lane *lane)
{
    lock_acquire(&lane->lock);
    lane_close_tail(lane);
    struct block *last = lane_has_unopened(lane) ? NULL : lane->last;
    unsigned unused = last ? lane_abandon_last(lane) : 0;
    if (last)
        lane_let_go_locked(last, unused);
    struct block *spares = lane->spares;
    lane->spares = NULL;
    store_relaxed(&lane->spare_count, 0);
    lock_release(&lane->lock);
    for (struct block *next; spares; spares = next) {
        next = spares->next;
        block_free(spares);
    }
}
