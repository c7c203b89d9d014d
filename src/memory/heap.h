/* Small objects, each on whole cache lines, that one thread allocates and another frees.
 *
 * A slab is a page of objects of one size, with a bit for each that has been freed. Each stripe of
 * threads owns one slab of each size, takes all its free bits at once, and hands the objects out in
 * order of address. Freeing sets a bit with one atomic addition, and does not touch the object.
 *
 * A thread claims its stripe to allocate, or if another has, the next, and goes round until it gets
 * one. Nobody has to be woken, so letting go is a plain store. A claim is kept while a page is
 * mapped, and its holder takes no lock but the heap's and the supply's.
 *
 * A slab that nobody owns goes on a list when a quarter of it is free, and back to the supply when
 * all is. The frees that cross those two marks each report it under the heap's lock, in either
 * order, and the later one gives the slab back. So it is still there for the earlier.
 *
 * Tracked objects have slabs of their own, which start zeroed and are all on a list. So they can be
 * found again without being listed one by one, which would make every thread write shared lines. */
#ifndef BOBBIN_MEMORY_HEAP_H
#define BOBBIN_MEMORY_HEAP_H

#include "memory/pages.h"
#include "os/cpu.h"

enum {
    OBJECT_SIZES = 9,
    HEAP_SIZES = 2 * OBJECT_SIZES, /* each again, for tracked objects */
    LARGEST_OBJECT = PAGE_BYTES - PAGE_HEADER_BYTES
};

struct heap_stripe {
    OWN_LINE ATOMIC(bool) is_claimed;
    struct {
        struct slab *slab;
        uint64_t free;
    } sizes[HEAP_SIZES];
};

struct heap {
    struct heap_stripe *stripes; /* constant */
    unsigned stripe_count;       /* constant */

    OWN_LINE struct lock lock;
    struct link slabs_with_room[HEAP_SIZES];
    struct link tracked_slabs;

    OWN_LINE struct pages pages;
};

/* Both are zeroed. */
INTERNAL void heap_init(struct heap *heap, struct heap_stripe *stripes, unsigned stripe_count);

/* NULL if out of memory. `size` is at most LARGEST_OBJECT. */
INTERNAL void *heap_allocate(struct heap *heap, unsigned stripe, size_t size);
/* `size` is what it was allocated with. After heap_close, this may free the heap. */
INTERNAL void heap_free(void *object, size_t size);

/* The same two, for a tracked object. */
INTERNAL void *heap_allocate_tracked(struct heap *heap, unsigned stripe, size_t size);
INTERNAL void heap_free_tracked(void *object);

/* Visits, with the heap's lock, every tracked object, and also memory that has been one or will be.
 * That is zero, or as it was when it was freed, and may be allocated meanwhile. One that is freed
 * meanwhile is not allocated again. */
INTERNAL void heap_each_tracked(struct heap *heap, void (*visit)(void *object, void *context),
                                void *context);

/* Nothing more may be allocated. `on_empty` is as for pages_close. */
INTERNAL void heap_close(struct heap *heap, void (*on_empty)(struct pages *pages));

/* Ahead of freeing it. */
static inline void heap_prefetch_free(const void *object)
{
    cpu_prefetch_for_write(page_of(object));
}

static inline struct heap *heap_of(const void *object)
{
    return CONTAINER_OF(page_of(object)->supply, struct heap, pages);
}

#endif
