/* A pool's supply of pages. They come from the system in chunks, and go back to it, which memory
 * from malloc seldom does.
 *
 * A page that is given back stays resident as a spare, up to a limit. While the pool has workers
 * awake that is a few megabytes, so that a stream of tasks makes no system calls. After
 * pages_trim it is next to nothing. No system call is made under the supply's lock. */
#ifndef BOBBIN_MEMORY_PAGES_H
#define BOBBIN_MEMORY_PAGES_H

#include "core/list.h"
#include "core/lock.h"

enum {
    PAGE_BYTES = OS_PAGE_SIZE,
    LONGEST_RUN = 63,
    PAGE_HEADER_BYTES = 64 /* a struct page, and then what its user keeps there */
};

struct page {
    struct pages *supply;
    uint8_t index; /* in its chunk */
    /* What its last user left in it, in that user's own terms, or 0 if nothing is known. */
    uint8_t contents;
};

struct pages {
    ATOMIC(bool) trimmed;

    OWN_LINE struct lock lock;
    struct link chunks_with_room; /* those that have spares come first */
    size_t mapped, used, spare;
    void (*on_empty)(struct pages *pages); /* set once it is closed */
};

static inline struct page *page_of(const void *address)
{
    return (struct page *)((uintptr_t)address & ~(uintptr_t)(PAGE_BYTES - 1));
}

static inline bool pages_are_trimmed(struct pages *pages)
{
    return load_relaxed(&pages->trimmed);
}

/* On zeroed memory. */
INTERNAL void pages_init(struct pages *pages);

/* NULL if out of memory. */
INTERNAL struct page *page_take(struct pages *pages);
INTERNAL void page_give_back(struct page *page);

/* The same for `count` pages in a row. All but the first's header is the user's. */
INTERNAL struct page *pages_take_run(struct pages *pages, unsigned count);
INTERNAL void pages_give_back_run(struct page *first, unsigned count);

/* Whether pages_trim would return anything worth the trouble. */
INTERNAL bool pages_have_spares(struct pages *pages);
INTERNAL void pages_trim(struct pages *pages);
/* Undoes pages_trim's lower limit. */
INTERNAL void pages_keep_spares(struct pages *pages);

/* Keeps no more spares. `on_empty` is called once the last page is back, and may free `pages`. */
INTERNAL void pages_close(struct pages *pages, void (*on_empty)(struct pages *pages));

#endif
