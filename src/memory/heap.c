#include "memory/heap.h"

#include "os/cpu.h"

#define SLAB_IS_OWNED (UINT64_C(1) << 63)

/* A model checker asks for fewer. */
#ifndef MOST_SLAB_OBJECTS
#define MOST_SLAB_OBJECTS 63
#endif

enum {
    OBJECT_UNIT = 64,
    OBJECTS_PREFETCHED = 4,
    UNITS_PREFETCHED = 3
};

static const uint8_t units_of_size[HEAP_SIZES] = {1, 2, 3, 4, 6, 9, 15, 31, 63};

struct slab {
    struct page page;
    ATOMIC(uint64_t) free;
    struct link link;    /* under the heap's lock; `next` is NULL while it is on no list */
    uint16_t reciprocal; /* divides by `units` */
    uint8_t size, units, capacity;
};

_Static_assert(sizeof(struct slab) <= PAGE_HEADER_BYTES, "objects follow the slab's header");

void heap_init(struct heap *heap, struct heap_stripe *stripes, unsigned stripe_count)
{
    heap->stripes = stripes;
    heap->stripe_count = stripe_count;
    for (unsigned size = 0; size < HEAP_SIZES; size++)
        list_init(&heap->slabs_with_room[size]);
    pages_init(&heap->pages);
}

static ALWAYS_INLINE char *slab_object(struct slab *slab, unsigned units, unsigned index)
{
    return (char *)slab + PAGE_HEADER_BYTES + (size_t)index * units * OBJECT_UNIT;
}

static uint64_t slab_all_objects(const struct slab *slab)
{
    return (UINT64_C(1) << slab->capacity) - 1;
}

/* The compiler's own is a call into its library, where the processor may lack the instruction. */
static unsigned count_bits(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (unsigned)(bits * UINT64_C(0x0101010101010101) >> 56);
}

enum slab_state {
    SLAB_IN_USE,
    SLAB_HAS_ROOM,
    SLAB_EMPTY
};

static ALWAYS_INLINE enum slab_state slab_state(const struct slab *slab, uint64_t free)
{
    if (free & SLAB_IS_OWNED)
        return SLAB_IN_USE;
    if (free == slab_all_objects(slab))
        return SLAB_EMPTY;
    return 4 * count_bits(free) >= slab->capacity ? SLAB_HAS_ROOM : SLAB_IN_USE;
}

static void slab_unlist(struct slab *slab)
{
    list_remove(&slab->link);
    slab->link.next = NULL;
}

/* Adds to the slab's word under the heap's lock, and moves the slab to where that puts it. The
 * acquire orders every use of its objects before the page's next use. */
static OUT_OF_LINE void slab_change_state(struct slab *slab, uint64_t change)
{
    struct heap *heap = heap_of(slab);
    lock_acquire(&heap->lock);
    enum slab_state state = slab_state(slab, add_acq_rel(&slab->free, change) + change);
    if (state == SLAB_HAS_ROOM && !slab->link.next)
        list_append(&heap->slabs_with_room[slab->size], &slab->link);
    else if (state == SLAB_EMPTY && slab->link.next)
        slab_unlist(slab);
    lock_release(&heap->lock);
    if (state == SLAB_EMPTY)
        page_give_back(&slab->page);
}

static void slab_disown(struct slab *slab, uint64_t unused)
{
    slab_change_state(slab, unused - SLAB_IS_OWNED);
}

/* Pairs with the release in heap_free. */
static uint64_t slab_take_free_objects(struct slab *slab)
{
    return exchange_acquire(&slab->free, SLAB_IS_OWNED) & ~SLAB_IS_OWNED;
}

static struct slab *slab_new(struct heap *heap, unsigned size)
{
    struct slab *slab = (struct slab *)page_take(&heap->pages);
    if (!slab)
        return NULL;
    unsigned fit = LARGEST_OBJECT / OBJECT_UNIT / units_of_size[size];
    slab->page.contents = 0;
    slab->link.next = NULL;
    slab->size = (uint8_t)size;
    slab->units = units_of_size[size];
    slab->reciprocal = (uint16_t)(PAGE_BYTES / slab->units + 1);
    slab->capacity = (uint8_t)(fit < MOST_SLAB_OBJECTS ? fit : MOST_SLAB_OBJECTS);
    store_relaxed(&slab->free, SLAB_IS_OWNED);
    return slab;
}

/* Owns a slab that has room, and sets `*free` to that room. NULL if out of memory. */
static struct slab *slab_own_another(struct heap *heap, unsigned size, uint64_t *free)
{
    struct link *list = &heap->slabs_with_room[size];
    lock_acquire(&heap->lock);
    struct slab *slab = list_is_empty(list) ? NULL : CONTAINER_OF(list->next, struct slab, link);
    if (slab) {
        slab_unlist(slab);
        *free = slab_take_free_objects(slab);
    }
    lock_release(&heap->lock);
    if (slab)
        return slab;
    slab = slab_new(heap, size);
    *free = slab ? slab_all_objects(slab) : 0;
    return slab;
}

/* Another thread freed the object, and still has its lines. */
static ALWAYS_INLINE void slab_prefetch(struct slab *slab, unsigned units, uint64_t free,
                                        unsigned index)
{
    if (index >= MOST_SLAB_OBJECTS || !(free >> index & 1))
        return;
    for (unsigned unit = 0; unit < units && unit < UNITS_PREFETCHED; unit++)
        cpu_prefetch_for_write(slab_object(slab, units, index) + (size_t)unit * OBJECT_UNIT);
}

/* It may release the stripe's lock meanwhile. False if out of memory. */
static OUT_OF_LINE bool stripe_refill(struct heap *heap, struct heap_stripe *stripe, unsigned size)
{
    struct slab *slab = stripe->sizes[size].slab;
    uint64_t free = SLAB_IS_OWNED;
    if (slab && !cas_release(&slab->free, &free, 0)) {
        stripe->sizes[size].free = slab_take_free_objects(slab);
        return true;
    }
    stripe->sizes[size].slab = NULL;
    lock_release(&stripe->lock);
    slab = slab_own_another(heap, size, &free);
    for (unsigned index = 0; slab && index < OBJECTS_PREFETCHED; index++)
        slab_prefetch(slab, units_of_size[size], free, index);
    lock_acquire(&stripe->lock);
    if (!stripe->sizes[size].slab) {
        stripe->sizes[size].slab = slab;
        stripe->sizes[size].free = free;
    } else if (slab) {
        lock_release(&stripe->lock);
        slab_disown(slab, free);
        lock_acquire(&stripe->lock);
    }
    return slab != NULL;
}

ALWAYS_INLINE void *heap_allocate(struct heap *heap, unsigned stripe_index, size_t bytes)
{
    assert(bytes <= LARGEST_OBJECT && stripe_index < heap->stripe_count);
    struct heap_stripe *stripe = &heap->stripes[stripe_index];
    unsigned size = 0;
    while ((size_t)units_of_size[size] * OBJECT_UNIT < bytes)
        size++;

    lock_acquire(&stripe->lock);
    while (UNLIKELY(stripe->sizes[size].free == 0) && stripe_refill(heap, stripe, size))
        continue;
    struct slab *slab = stripe->sizes[size].slab;
    uint64_t free = stripe->sizes[size].free;
    stripe->sizes[size].free = free & (free - 1);
    lock_release(&stripe->lock);
    if (UNLIKELY(free == 0))
        return NULL;

    unsigned index = (unsigned)__builtin_ctzll(free);
    slab_prefetch(slab, units_of_size[size], free, index + OBJECTS_PREFETCHED);
    return slab_object(slab, units_of_size[size], index);
}

void heap_free(void *object)
{
    struct slab *slab = (struct slab *)page_of(object);
    cpu_prefetch_for_write(slab);
    size_t unit = (size_t)((char *)object - slab_object(slab, 1, 0)) / OBJECT_UNIT;
    uint64_t bit = UINT64_C(1) << (unit * slab->reciprocal / PAGE_BYTES);
    uint64_t free = load_relaxed(&slab->free);
    do {
        assert(!(free & bit));
        if (UNLIKELY(slab_state(slab, free | bit) != slab_state(slab, free))) {
            slab_change_state(slab, bit);
            return;
        }
    } while (!cas_release(&slab->free, &free, free | bit));
}

void heap_close(struct heap *heap, void (*on_empty)(struct pages *pages))
{
    for (struct heap_stripe *stripe = heap->stripes; stripe < heap->stripes + heap->stripe_count;
         stripe++) {
        for (unsigned size = 0; size < HEAP_SIZES; size++) {
            if (stripe->sizes[size].slab)
                slab_disown(stripe->sizes[size].slab, stripe->sizes[size].free);
        }
    }
    pages_close(&heap->pages, on_empty);
}
