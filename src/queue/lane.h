/* A first-in, first-out run of entries, with a window (block.h) at each end.
 *
 *     read | head | unopened ... | tail | not granted
 *
 * Pushing and taking are each one ticket, and no lock. The lock is for opening the next window,
 * which is at most once a block in a steady stream, and for whoever needs the lane at rest: that
 * thread closes the windows, and every draw then fails and comes to the lock.
 *
 * The head covers only entries whose tail tickets have been drawn, so no taker ever holds a ticket
 * for a task that may not come. It can be a few instructions ahead of the pusher, and then waits.
 *
 * A thief moves part of another lane's head to its own. Entries stay where they were pushed, so a
 * head may be in another lane's block. The thief holds its own lane's lock meanwhile, so whoever
 * holds all the locks finds each entry in one lane.
 *
 * A task that is removed out of turn leaves a tombstone. Neighbouring blocks are merged when their
 * living entries fit in one, so memory follows the living. */
#ifndef BOBBIN_QUEUE_LANE_H
#define BOBBIN_QUEUE_LANE_H

#include "queue/block.h"

struct lane {
    OWN_LINE ATOMIC(window) tail;

    OWN_LINE ATOMIC(window) head;

    /* The rest are written under the lock. */
    _Alignas(LINE_SIZE / 2) struct lock lock;
    ATOMIC(window) closed_head; /* what was left of the head when it was closed */
    ATOMIC(window) unopened;    /* an empty window, at the first entry that no head has had */
    struct block *first, *last; /* those with unopened entries or room; NULL if there are none */
    /* In this lane's blocks, wherever their heads are. Takers and pushers change it with no lock.
     */
    ATOMIC(ptrdiff_t) tombstones;
    ATOMIC(unsigned) blocks_begun, blocks_passed; /* ever; anyone may read them for a rate */

    /* So that no page need be mapped under the lock, and a burst keeps off the pool's supply. */
    struct block *spares;
    ATOMIC(unsigned) spare_count;

    ATOMIC(size_t) * blocks_in_use; /* constant: of all the queue's lanes */
};

/* With no lock. A tombstone counts as an entry. */

/* How many have unopened entries, or room. */
static inline unsigned lane_blocks(struct lane *lane)
{
    unsigned passed = load_relaxed(&lane->blocks_passed);
    return load_relaxed(&lane->blocks_begun) - passed;
}

INTERNAL bool lane_has_unopened(struct lane *lane);
INTERNAL bool lane_has_entries(struct lane *lane);
/* How many of the block's entries have had their tail tickets drawn. It must be pinned. */
INTERNAL unsigned block_reserved(struct block *block);
/* Fetches the entry that the next push will fill, if the lane is empty. */
INTERNAL void lane_prefetch_next(struct lane *lane);
/* For a thread whose draw has failed, as everyone's does at about the same time. One opens the next
 * window. The others keep off that window's line meanwhile, and do not queue for the lock: for them
 * this returns false, and they draw again. */
INTERNAL bool lane_lock_to_open(struct lane *lane);
INTERNAL void lane_prepare_spare(struct lane *lane, struct pages *pages);

/* Drops references to a block of any lane. It may take that lane's lock. */
INTERNAL void lane_let_go(struct block *block, uint32_t references);

/* With the lock. */

INTERNAL void lane_let_go_locked(struct block *block, uint32_t references);

/* Living entries. Only the sum over all lanes means anything. */
INTERNAL ptrdiff_t lane_length(struct lane *lane);

/* An empty window where the closed tail goes on, or 0 if out of memory. */
INTERNAL window lane_extend(struct lane *lane, struct pages *pages);
INTERNAL void lane_close_tail(struct lane *lane);

/* Removes up to `most` of the oldest entries from a lane whose head is closed. */
INTERNAL window lane_cut(struct lane *lane, unsigned most);
/* False if the head is empty, and there is nothing to put in it. */
INTERNAL bool lane_open_head(struct lane *lane);
INTERNAL void lane_close_head(struct lane *lane);

/* With the lock of the entry's own lane: claims it out of turn. False if it has been taken. */
INTERNAL bool lane_claim(struct entry *entry);
/* Merges that entry's block with a neighbour, if it can. */
INTERNAL void lane_compact(struct block *block);

/* With every lane's lock and closed windows: filters in taking order. Returns how many it removed.
 */
INTERNAL size_t lane_filter(struct lane *lane, entry_filter *filter, void *context);

/* With no lock: frees the blocks of a lane that has no entries. */
INTERNAL void lane_trim(struct lane *lane);

#endif
