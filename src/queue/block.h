/* A page of queue entries, and tickets for them.
 *
 * A window is a run of one block's entries, packed into a word with the block's address. Adding 1
 * to that word draws a ticket: the old value names the block and the entry, and says whether the
 * entry was inside the window. A ticket from past the end means nothing, so it need not be given
 * back, and its holder never touches the block.
 *
 * A block counts the entries that have yet to be read, and is reused only when there are none. So a
 * ticket keeps its block, however long its holder is preempted.
 *
 * An entry's state says whether it has been filled. Each use of a block fills every entry, and
 * flips the bit that means so: nobody has to clear them in between. */
#ifndef BOBBIN_QUEUE_BLOCK_H
#define BOBBIN_QUEUE_BLOCK_H

#include "memory/pages.h"
#include "task/entry.h"

/* A model checker asks for fewer. */
#ifndef BLOCK_ENTRIES
#define BLOCK_ENTRIES 126
#endif

enum entry_state {
    ENTRY_LAP = 1,
    ENTRY_CLAIMED = 2 /* before its ticket was read, this makes it a tombstone */
};

enum {
    BLOCK_ONE_PIN = 1 << 8
};

struct block {
    struct page page;
    struct lane *lane;           /* where its entries were pushed; constant while in use */
    struct block *next, *prev;   /* under that lane's lock, until the head reaches it */
    ATOMIC(uint32_t) references; /* unread entries, and pins */
    uint8_t tombstones;          /* under the lane's lock; at least this many */
    uint8_t lap;                 /* constant while in use */
    _Alignas(PAGE_HEADER_BYTES) struct entry entries[BLOCK_ENTRIES];
};

_Static_assert(sizeof(struct block) <= PAGE_BYTES, "a block is a page");

/* From the low bits up: the next index, with room for many draws past the end; a flag; the lap; the
 * end; and the page's number, which os_pages_map keeps within 36 bits. */
typedef uint64_t window;

enum {
    WINDOW_INDEX = (1 << 19) - 1,
    WINDOW_PAST_BOUND = 1 << 19, /* a tail that only some may use */
    WINDOW_LAP_SHIFT = 20,
    WINDOW_END_SHIFT = 21,
    WINDOW_END = 0x7F,
    WINDOW_PAGE_SHIFT = 28
};

/* A model checker asks for fewer. */
#ifndef WINDOW_MOST_OVERSHOOT
#define WINDOW_MOST_OVERSHOOT (1 << 12)
#endif

static inline window window_of(const struct block *block, unsigned begin, unsigned end)
{
    return (window)((uintptr_t)block / PAGE_BYTES) << WINDOW_PAGE_SHIFT |
           (window)end << WINDOW_END_SHIFT | (window)block->lap << WINDOW_LAP_SHIFT | begin;
}

static ALWAYS_INLINE struct block *window_block(window word)
{
    return (struct block *)(uintptr_t)((word >> WINDOW_PAGE_SHIFT) * PAGE_BYTES);
}

static ALWAYS_INLINE unsigned window_index(window word)
{
    return word & WINDOW_INDEX;
}

static ALWAYS_INLINE unsigned window_end(window word)
{
    return word >> WINDOW_END_SHIFT & WINDOW_END;
}

static ALWAYS_INLINE uint8_t window_lap(window word)
{
    return word >> WINDOW_LAP_SHIFT & 1;
}

static ALWAYS_INLINE bool window_is_open(window word)
{
    return window_index(word) < window_end(word);
}

static ALWAYS_INLINE unsigned window_length(window word)
{
    return window_is_open(word) ? window_end(word) - window_index(word) : 0;
}

/* The first `length` entries of what is left. With 0, it is how far the window has got. */
static ALWAYS_INLINE window window_prefix(window word, unsigned length)
{
    unsigned begin = window_end(word) - window_length(word);
    window fixed =
        word & ~((window)WINDOW_END << WINDOW_END_SHIFT | WINDOW_PAST_BOUND | WINDOW_INDEX);
    return fixed | (window)(begin + length) << WINDOW_END_SHIFT | begin;
}

static ALWAYS_INLINE struct entry *window_entry(window ticket)
{
    return &window_block(ticket)->entries[window_index(ticket)];
}

static inline struct block *block_of(const struct entry *entry)
{
    return (struct block *)page_of(entry);
}

/* Draws a ticket. It is sequentially consistent for workers/idle.h and engine/room.h. */
INTERNAL window window_draw(ATOMIC(window) * word);

/* NULL if out of memory. It is as a block is after its last use. */
INTERNAL struct block *block_new(struct pages *pages);
/* Starts its next use. */
INTERNAL void block_begin(struct block *block, struct lane *lane);
INTERNAL void block_free(struct block *block);

/* True if those were the last references. */
INTERNAL bool block_drop_references(struct block *block, uint32_t count);
/* A pin keeps a block, and its entries where they are. The caller must have a reference. */
INTERNAL void block_pin(struct block *block);
INTERNAL bool block_is_pinned(struct block *block);
INTERNAL bool block_has_been_read(struct block *block);

/* These two return the entry's state, and the first has the other lap if it is not yet filled. */
INTERNAL uint8_t entry_look(struct entry *entry);
INTERNAL uint8_t entry_await(struct entry *entry, uint8_t lap);
/* For a filled entry. False if another thread has claimed it. */
INTERNAL bool entry_claim(struct entry *entry, uint8_t lap);

#endif
