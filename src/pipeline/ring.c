#include "pipeline/ring.h"

#define CELL_IS_CARRIED SIZE_MAX
#define NO_END UINT64_MAX

enum {
    CURSOR_IS_TAKEN = 1,
    CURSOR_ONE_ITEM = 2
};

static ALWAYS_INLINE struct cell *ring_cell(const struct ring *ring, uint64_t number)
{
    return (void *)(ring->cells + (size_t)(number % ring->cell_count) * ring->cell_size);
}

/* Not zeroed, so that a short stream of large items touches few of their pages. */
static bool ring_allocate(struct ring *ring, size_t item_size)
{
    const size_t most = PTRDIFF_MAX / 4;
    if (item_size > most || ring->stage_count > most / sizeof(struct cursor))
        return false;
    ring->cell_size = (sizeof(struct cell) + item_size + LINE_SIZE - 1) / LINE_SIZE * LINE_SIZE;
    if (ring->cell_count > most / ring->cell_size)
        return false;
    size_t cursors_size = ring->stage_count * sizeof(struct cursor);
    ring->memory = os_allocate(LINE_SIZE + cursors_size + ring->cell_count * ring->cell_size);
    if (!ring->memory)
        return false;
    unsigned char *lines = (unsigned char *)ring->memory + -(uintptr_t)ring->memory % LINE_SIZE;
    ring->cursors = (void *)lines;
    ring->cells = lines + cursors_size;
    return true;
}

bool ring_init(struct ring *ring, const bobbin_pipeline *pipeline, size_t cell_count)
{
    *ring = (struct ring){
        .stages = pipeline->stages, .stage_count = pipeline->stage_count, .cell_count = cell_count};
    if (!ring_allocate(ring, pipeline->item_size))
        return false;
    store_relaxed(&ring->end, NO_END);
    for (size_t stage = 0; stage < ring->stage_count; stage++)
        store_relaxed(&ring->cursors[stage].word, 0);
    for (size_t number = 0; number < cell_count; number++)
        store_relaxed(&ring_cell(ring, number)->waits_for, 0);
    return true;
}

void ring_free(struct ring *ring)
{
    os_free(ring->memory);
}

static ALWAYS_INLINE bool ring_find_ready(struct ring *ring, size_t stage, struct item *item)
{
    if (ring->stages[stage].parallel)
        return false;
    uint64_t word = load_seq_cst(&ring->cursors[stage].word);
    if (word & CURSOR_IS_TAKEN)
        return false;
    uint64_t number = word / CURSOR_ONE_ITEM;
    *item = (struct item){number, stage, ring_cell(ring, number)};
    return load_seq_cst(&item->cell->waits_for) == stage;
}

bool ring_has_ready(struct ring *ring)
{
    struct item item;
    for (size_t stage = 0; stage < ring->stage_count; stage++) {
        if (ring_find_ready(ring, stage, &item))
            return true;
    }
    return false;
}

ALWAYS_INLINE bool ring_take(struct ring *ring, size_t first_stage, struct item *item)
{
    for (size_t stage = ring->stage_count; stage-- > first_stage;) {
        if (!ring_find_ready(ring, stage, item))
            continue;
        uint64_t word = item->number * CURSOR_ONE_ITEM;
        if (cas_relaxed(&ring->cursors[stage].word, &word, word | CURSOR_IS_TAKEN)) {
            store_relaxed(&item->cell->waits_for, CELL_IS_CARRIED);
            return true;
        }
    }
    return false;
}

uint64_t ring_begun(struct ring *ring)
{
    return load_relaxed(&ring->cursors[0].word) / CURSOR_ONE_ITEM;
}

/* Nobody else can take an item that has not been put down, so the cursor needs no mark. */
ALWAYS_INLINE bool ring_enter(struct ring *ring, const struct item *item)
{
    if (load_acquire(&ring->cursors[item->stage].word) == item->number * CURSOR_ONE_ITEM)
        return true;
    store_seq_cst(&item->cell->waits_for, item->stage);
    return false;
}

ALWAYS_INLINE void ring_leave(struct ring *ring, const struct item *item)
{
    assert(load_relaxed(&ring->cursors[item->stage].word) / CURSOR_ONE_ITEM == item->number);
    store_seq_cst(&ring->cursors[item->stage].word, (item->number + 1) * CURSOR_ONE_ITEM);
}

/* Taking first saves a fence. Nobody can want the cell while the caller has the source, and leaving
 * that publishes it. */
ALWAYS_INLINE bool ring_recycle_and_take(struct ring *ring, size_t first_stage, struct item *item)
{
    struct cell *cell = item->cell;
    bool has_taken = ring_take(ring, first_stage, item);
    if (has_taken && item->stage == 0)
        store_relaxed(&cell->waits_for, 0);
    else
        store_seq_cst(&cell->waits_for, 0);
    return has_taken || ring_take(ring, first_stage, item);
}

void ring_end_at(struct ring *ring, uint64_t number, int result)
{
    lock_acquire(&ring->lock);
    if (ring_includes(ring, number)) {
        store_relaxed(&ring->end, number);
        ring->end_result = result;
    }
    lock_release(&ring->lock);
}

/* An item that follows a failed one into a serial stage learns of the end through that cursor. */
ALWAYS_INLINE bool ring_includes(struct ring *ring, uint64_t number)
{
    return number < load_relaxed(&ring->end);
}

bool ring_is_ending(struct ring *ring)
{
    return load_relaxed(&ring->end) != NO_END;
}
