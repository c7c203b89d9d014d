/* A pipeline's items, and which of them may enter which stage.
 *
 * Items are numbered as they begin, and each lives in the cell that its number picks from a ring.
 * One thread carries an item from stage to stage. Each serial stage has a cursor: the number of the
 * item that it takes next. A carrier that finds its own number there walks in. Otherwise it puts
 * the item down, by writing in the cell which stage it waits for, and looks for another. An item
 * that has ended is put down before the source, which is how its cell is used again.
 *
 * So there is no queue. An item is ready when it waits for a stage whose cursor has its number, and
 * whoever marks that cursor as taken carries it on. A cursor only rises, so a thread that has read
 * a stale one fails to mark it.
 *
 * The race to fear is an item that is put down just as the cursor reaches it. One thread writes the
 * cell and then reads the cursor, and the other does the reverse. Both are sequentially consistent,
 * so one of them finds the item ready. These accesses also order each stage after the last.
 *
 * An item beyond the end of the stream still goes through every stage, without calling it. So no
 * cursor waits for an item that will not come, and every item ends in the same way. */
#ifndef BOBBIN_PIPELINE_RING_H
#define BOBBIN_PIPELINE_RING_H

#include "core/lock.h"

#include <bobbin/pipeline.h>

struct cursor {
    OWN_LINE ATOMIC(uint64_t) word; /* twice the number, plus 1 once it is taken */
};

struct cell {
    ATOMIC(size_t) waits_for;
    size_t stages_passed; /* this and `item` are the carrier's */
    max_align_t item[];
};

struct ring {
    /* Constant. */
    const bobbin_stage *stages;
    size_t stage_count;
    struct cursor *cursors; /* one for each stage */
    void *memory;
    unsigned char *cells;
    size_t cell_size, cell_count;

    /* Written under the lock. */
    ATOMIC(uint64_t) end; /* the first item that is not in the stream */
    int end_result;       /* what a stage returned for that item */
    struct lock lock;
};

/* An item that a thread is carrying. */
struct item {
    uint64_t number;
    size_t stage;
    struct cell *cell;
};

/* False if out of memory. */
INTERNAL bool ring_init(struct ring *ring, const bobbin_pipeline *pipeline, size_t cell_count);
INTERNAL void ring_free(struct ring *ring);

INTERNAL bool ring_has_ready(struct ring *ring);
/* Takes an item that is ready for `first_stage` or a later one, the later the better. */
INTERNAL bool ring_take(struct ring *ring, size_t first_stage, struct item *item);
/* How many items have begun, as of a moment ago. */
INTERNAL uint64_t ring_begun(struct ring *ring);

/* For a carrier, at a serial stage. */

/* False if the item must wait: it has then been put down. */
INTERNAL bool ring_enter(struct ring *ring, const struct item *item);
/* A source that is never left begins no more items. */
INTERNAL void ring_leave(struct ring *ring, const struct item *item);

/* For the carrier of an item that has ended: frees its cell, and then is ring_take. */
INTERNAL bool ring_recycle_and_take(struct ring *ring, size_t first_stage, struct item *item);

/* Ends the stream at that item, unless it ends sooner. */
INTERNAL void ring_end_at(struct ring *ring, uint64_t number, int result);
INTERNAL bool ring_includes(struct ring *ring, uint64_t number);
INTERNAL bool ring_is_ending(struct ring *ring);

#endif
