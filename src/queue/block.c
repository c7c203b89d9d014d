#include "queue/block.h"

/* For a page's `contents`. */
enum {
    HOLDS_LAP_0 = 1
};

/* Keeps the index from growing into the bits above it. */
static OUT_OF_LINE void window_forget_overshoot(ATOMIC(window) * word)
{
    window seen = load_relaxed(word);
    while (window_index(seen) >= WINDOW_MOST_OVERSHOOT &&
           !cas_relaxed(word, &seen, window_prefix(seen, 0)))
        continue;
}

ALWAYS_INLINE window window_draw(ATOMIC(window) * word)
{
    window ticket = add_seq_cst(word, 1);
    if (UNLIKELY(!window_is_open(ticket) && window_index(ticket) >= WINDOW_MOST_OVERSHOOT))
        window_forget_overshoot(word);
    return ticket;
}

struct block *block_new(struct pages *pages)
{
    struct block *block = (struct block *)page_take(pages);
    if (!block)
        return NULL;
    block->lap = block->page.contents > HOLDS_LAP_0;
    for (size_t index = 0; block->page.contents == 0 && index < BLOCK_ENTRIES; index++)
        store_relaxed(&block->entries[index].state, 0);
    return block;
}

void block_begin(struct block *block, struct lane *lane)
{
    block->lane = lane;
    block->next = block->prev = NULL;
    block->tombstones = 0;
    block->lap ^= ENTRY_LAP;
    store_relaxed(&block->references, BLOCK_ENTRIES);
}

void block_free(struct block *block)
{
    block->page.contents = (uint8_t)(HOLDS_LAP_0 + block->lap);
    page_give_back(&block->page);
}

/* acq_rel orders every read of the block before its next use. */
bool block_drop_references(struct block *block, uint32_t count)
{
    return sub_acq_rel(&block->references, count) == count;
}

void block_pin(struct block *block)
{
    add_relaxed(&block->references, BLOCK_ONE_PIN);
}

/* Pairs with the release above: whoever had a pin has finished reading. */
bool block_is_pinned(struct block *block)
{
    return load_acquire(&block->references) >= BLOCK_ONE_PIN;
}

/* Likewise, so the caller sees all that the pushers did before they committed. */
bool block_has_been_read(struct block *block)
{
    return load_acquire(&block->references) % BLOCK_ONE_PIN == 0;
}

/* Pairs with the release in queue_commit. */
ALWAYS_INLINE uint8_t entry_look(struct entry *entry)
{
    return load_acquire(&entry->state);
}

uint8_t entry_await(struct entry *entry, uint8_t lap)
{
    for (unsigned turns = 0;; spin_or_nap(&turns)) {
        uint8_t state = entry_look(entry);
        if ((state & ENTRY_LAP) == lap)
            return state;
    }
}

ALWAYS_INLINE bool entry_claim(struct entry *entry, uint8_t lap)
{
    return !(exchange_relaxed(&entry->state, (uint8_t)(lap | ENTRY_CLAIMED)) & ENTRY_CLAIMED);
}
