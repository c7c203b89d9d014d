#include "memory/pages.h"

enum {
    FEWEST_CHUNK_PAGES = 8,
    MOST_CHUNK_PAGES = LONGEST_RUN + 1,
    CHUNKS_SEARCHED_FOR_RUN = 4,
    SPARES_WHILE_AWAKE = 1024,
    SPARES_WHEN_TRIMMED = 4,
    /* A chunk that is still draining will soon be unmapped whole, so wait until it has thinned. */
    SPARES_PER_USED_PAGE = 8
};

/* It fills the chunk's first page. The masks have a bit for each of the others. */
struct chunk {
    struct link link; /* while it has a free page */
    unsigned size;    /* in pages */
    unsigned used, spare;
    uint64_t free, resident;
};

static struct chunk *chunk_of(struct page *page)
{
    return (struct chunk *)(void *)((char *)page - (size_t)page->index * PAGE_BYTES);
}

static struct page *chunk_page(struct chunk *chunk, unsigned index)
{
    return (struct page *)(void *)((char *)chunk + (size_t)index * PAGE_BYTES);
}

void pages_init(struct pages *pages)
{
    list_init(&pages->chunks_with_room);
    store_relaxed(&pages->trimmed, true);
}

/* Puts the chunk where its masks say that it belongs. */
static void chunk_list(struct pages *pages, struct chunk *chunk, bool is_listed)
{
    struct link *list = &pages->chunks_with_room;
    if (is_listed)
        list_remove(&chunk->link);
    if (chunk->free != 0)
        list_insert_before(chunk->spare != 0 ? list->next : list, &chunk->link);
}

static struct chunk *pages_first_chunk(struct pages *pages)
{
    struct link *list = &pages->chunks_with_room;
    return list_is_empty(list) ? NULL : CONTAINER_OF(list->next, struct chunk, link);
}

/* It releases the lock meanwhile. Chunks grow with the supply, so that a small pool stays small. */
static struct chunk *pages_grow(struct pages *pages, unsigned run)
{
    size_t size = pages->mapped < FEWEST_CHUNK_PAGES ? FEWEST_CHUNK_PAGES
                  : pages->mapped > MOST_CHUNK_PAGES ? MOST_CHUNK_PAGES
                                                     : pages->mapped;
    if (size <= run)
        size = (size_t)run + 1;
    lock_release(&pages->lock);
    struct chunk *chunk = os_pages_map(size * PAGE_BYTES);
    if (chunk)
        *chunk = (struct chunk){.size = (unsigned)size, .free = (UINT64_MAX >> (64 - size)) - 1};
    lock_acquire(&pages->lock);
    if (chunk) {
        pages->mapped += size;
        chunk_list(pages, chunk, false);
    }
    return chunk;
}

static uint64_t run_mask(unsigned first, unsigned count)
{
    return ((UINT64_C(1) << count) - 1) << first;
}

/* The bits at which `count` in a row start. */
static ALWAYS_INLINE uint64_t run_starts(uint64_t mask, unsigned count)
{
    for (; count > 1; count--)
        mask &= mask >> 1;
    return mask;
}

/* Pages that have just come back are at the front, and the newest chunk is at the back. */
static ALWAYS_INLINE struct chunk *pages_find_run(struct pages *pages, unsigned count)
{
    struct link *list = &pages->chunks_with_room;
    unsigned searched = 0;
    for (struct link *link = list->next; link != list;) {
        struct chunk *chunk = CONTAINER_OF(link, struct chunk, link);
        if (run_starts(chunk->free, count) != 0)
            return chunk;
        link = ++searched == CHUNKS_SEARCHED_FOR_RUN ? list->prev : link->next;
    }
    return NULL;
}

static ALWAYS_INLINE struct page *pages_take(struct pages *pages, unsigned count)
{
    lock_acquire(&pages->lock);
    struct chunk *chunk = pages_find_run(pages, count);
    if (!chunk)
        chunk = pages_grow(pages, count);
    if (!chunk) {
        lock_release(&pages->lock);
        return NULL;
    }
    assert(chunk->free != 0);
    uint64_t of_spares = run_starts(chunk->free & chunk->resident, count);
    unsigned first = lowest_bit(of_spares != 0 ? of_spares : run_starts(chunk->free, count));
    unsigned spares = 0;
    for (unsigned index = first; index < first + count; index++)
        spares += (unsigned)(chunk->resident >> index & 1);
    chunk->free &= ~run_mask(first, count);
    chunk->resident |= run_mask(first, count);
    chunk->spare -= spares;
    pages->spare -= spares;
    chunk->used += count;
    pages->used += count;
    chunk_list(pages, chunk, true);
    lock_release(&pages->lock);

    struct page *page = chunk_page(chunk, first);
    if (spares != count)
        *page = (struct page){.supply = pages, .index = (uint8_t)first};
    return page;
}

struct page *page_take(struct pages *pages)
{
    return pages_take(pages, 1);
}

struct page *pages_take_run(struct pages *pages, unsigned count)
{
    assert(count <= LONGEST_RUN);
    return pages_take(pages, count);
}

static void chunk_discard_runs(struct chunk *chunk, uint64_t mask)
{
    while (mask != 0) {
        unsigned first = lowest_bit(mask);
        unsigned count = lowest_bit(~(mask >> first));
        os_pages_discard(chunk_page(chunk, first), (size_t)count * PAGE_BYTES);
        mask &= ~run_mask(first, count);
    }
}

/* Returns the chunk's spares to the system, with the lock released. The call counts as a used page
 * meanwhile, so that neither the chunk nor the supply goes away. */
static void chunk_shed_spares(struct pages *pages, struct chunk *chunk)
{
    pages->used++;
    while (chunk->used != 0 && chunk->spare != 0) {
        uint64_t spares = chunk->free & chunk->resident;
        pages->spare -= chunk->spare;
        chunk->spare = 0;
        chunk->free &= ~spares;
        chunk->resident &= ~spares;
        chunk->used++;
        chunk_list(pages, chunk, true);
        lock_release(&pages->lock);
        chunk_discard_runs(chunk, spares);
        lock_acquire(&pages->lock);
        bool is_listed = chunk->free != 0;
        chunk->free |= spares;
        chunk->used--;
        chunk_list(pages, chunk, is_listed);
    }
    if (chunk->used == 0) {
        list_remove(&chunk->link);
        pages->spare -= chunk->spare;
        pages->mapped -= chunk->size;
        lock_release(&pages->lock);
        os_pages_unmap(chunk, (size_t)chunk->size * PAGE_BYTES);
        lock_acquire(&pages->lock);
    }
    pages->used--;
}

static void pages_unlock(struct pages *pages)
{
    void (*on_empty)(struct pages *) = pages->used == 0 ? pages->on_empty : NULL;
    assert(!on_empty || pages->mapped == 0);
    lock_release(&pages->lock);
    if (on_empty)
        on_empty(pages);
}

static bool pages_have_too_many_spares(struct pages *pages)
{
    if (pages->on_empty)
        return pages->spare != 0;
    return pages->spare > (pages_are_trimmed(pages) ? SPARES_WHEN_TRIMMED : SPARES_WHILE_AWAKE);
}

static void pages_give_back(struct page *page, unsigned count)
{
    struct pages *pages = page->supply;
    struct chunk *chunk = chunk_of(page);
    lock_acquire(&pages->lock);
    bool is_listed = chunk->free != 0;
    chunk->free |= run_mask(page->index, count);
    chunk->used -= count;
    pages->used -= count;
    chunk->spare += count;
    pages->spare += count;
    chunk_list(pages, chunk, is_listed);
    if (pages_have_too_many_spares(pages) && chunk->spare > SPARES_PER_USED_PAGE * chunk->used)
        chunk_shed_spares(pages, chunk);
    pages_unlock(pages);
}

void page_give_back(struct page *page)
{
    pages_give_back(page, 1);
}

void pages_give_back_run(struct page *first, unsigned count)
{
    struct chunk *chunk = chunk_of(first);
    for (unsigned index = first->index; index < first->index + count; index++)
        *chunk_page(chunk, index) = (struct page){.supply = first->supply, .index = (uint8_t)index};
    pages_give_back(first, count);
}

bool pages_have_spares(struct pages *pages)
{
    lock_acquire(&pages->lock);
    bool spares = pages->spare > SPARES_WHEN_TRIMMED;
    lock_release(&pages->lock);
    return spares;
}

static void pages_shed_and_unlock(struct pages *pages)
{
    while (pages_have_too_many_spares(pages))
        chunk_shed_spares(pages, pages_first_chunk(pages));
    pages_unlock(pages);
}

void pages_trim(struct pages *pages)
{
    store_relaxed(&pages->trimmed, true);
    lock_acquire(&pages->lock);
    pages_shed_and_unlock(pages);
}

void pages_keep_spares(struct pages *pages)
{
    if (pages_are_trimmed(pages))
        store_relaxed(&pages->trimmed, false);
}

void pages_close(struct pages *pages, void (*on_empty)(struct pages *pages))
{
    lock_acquire(&pages->lock);
    pages->on_empty = on_empty;
    pages_shed_and_unlock(pages);
}
