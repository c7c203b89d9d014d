#include "memory/heap.h"

#include "core/spin.h"

#include <string.h>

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

#define SIZE_OF_UNITS(units)                                                       \
    {                                                                              \
        units, 63 / (units) < MOST_SLAB_OBJECTS ? 63 / (units) : MOST_SLAB_OBJECTS \
    }

#define EACH_SIZE                                                                             \
    SIZE_OF_UNITS(1), SIZE_OF_UNITS(2), SIZE_OF_UNITS(3), SIZE_OF_UNITS(4), SIZE_OF_UNITS(6), \
        SIZE_OF_UNITS(9), SIZE_OF_UNITS(15), SIZE_OF_UNITS(31), SIZE_OF_UNITS(63)

static const struct {
    uint8_t units, capacity;
} size_classes[HEAP_SIZES] = {EACH_SIZE, EACH_SIZE};

struct slab {
    struct page page;
    ATOMIC(uint64_t) free; /* an object's bit is that of its first unit */
    /* Under the heap's lock. */
    struct link link; /* `next` is NULL while it is on no list */
    unsigned marks_reported;
    /* Only if its objects are tracked. */
    unsigned size;          /* constant */
    struct link in_tracked; /* under the heap's lock */
};

_Static_assert(sizeof(struct slab) <= PAGE_HEADER_BYTES, "objects follow the slab's header");

void heap_init(struct heap *heap, struct heap_stripe *stripes, unsigned stripe_count)
{
    heap->stripes = stripes;
    heap->stripe_count = stripe_count;
    for (unsigned size = 0; size < HEAP_SIZES; size++)
        list_init(&heap->slabs_with_room[size]);
    list_init(&heap->tracked_slabs);
    pages_init(&heap->pages);
}

static ALWAYS_INLINE unsigned size_for(size_t bytes)
{
    assert(bytes <= LARGEST_OBJECT);
    unsigned size = 0;
    while ((size_t)size_classes[size].units * OBJECT_UNIT < bytes)
        size++;
    return size;
}

static ALWAYS_INLINE char *slab_unit(struct slab *slab, unsigned unit)
{
    return (char *)slab + PAGE_HEADER_BYTES + (size_t)unit * OBJECT_UNIT;
}

/* The compiler's own is a call into its library, where the processor may lack the instruction. */
static unsigned count_bits(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (unsigned)(bits * UINT64_C(0x0101010101010101) >> 56);
}

/* How many of the two marks the slab's word is past. */
static ALWAYS_INLINE unsigned marks_passed(unsigned size, uint64_t free)
{
    if (free & SLAB_IS_OWNED)
        return 0;
    unsigned count = count_bits(free);
    return (unsigned)(4 * count >= size_classes[size].capacity) +
           (count == size_classes[size].capacity);
}

static void slab_unlist(struct slab *slab)
{
    list_remove(&slab->link);
    slab->link.next = NULL;
}

static OUT_OF_LINE void slab_report(struct slab *slab, unsigned size, unsigned before,
                                    unsigned after)
{
    struct heap *heap = heap_of(slab);
    lock_acquire(&heap->lock);
    slab->marks_reported += after - before;
    bool is_empty = slab->marks_reported == 2;
    if (is_empty && slab->link.next)
        slab_unlist(slab);
    else if (!is_empty && after == 1)
        list_append(&heap->slabs_with_room[size], &slab->link);
    if (is_empty && size >= OBJECT_SIZES)
        list_remove(&slab->in_tracked);
    lock_release(&heap->lock);
    if (is_empty)
        page_give_back(&slab->page);
}

/* acq_rel orders every use of an object before its next use, and before the page's. */
static ALWAYS_INLINE void slab_add(struct slab *slab, unsigned size, uint64_t change)
{
    uint64_t old = add_acq_rel(&slab->free, change);
    assert((change & old & ~SLAB_IS_OWNED) == 0);
    unsigned before = marks_passed(size, old);
    unsigned after = marks_passed(size, old + change);
    if (UNLIKELY(after != before))
        slab_report(slab, size, before, after);
}

static void slab_disown(struct slab *slab, unsigned size, uint64_t unused)
{
    slab_add(slab, size, unused - SLAB_IS_OWNED);
}

static void slab_track(struct heap *heap, struct slab *slab, unsigned size)
{
    slab->size = size;
    memset(slab_unit(slab, 0), 0, LARGEST_OBJECT);
    lock_acquire(&heap->lock);
    list_append(&heap->tracked_slabs, &slab->in_tracked);
    lock_release(&heap->lock);
}

static struct slab *slab_new(struct heap *heap, unsigned size, uint64_t *free)
{
    struct slab *slab = (struct slab *)page_take(&heap->pages);
    *free = 0;
    if (!slab)
        return NULL;
    slab->page.contents = 0;
    slab->link.next = NULL;
    slab->marks_reported = 0;
    store_relaxed(&slab->free, SLAB_IS_OWNED);
    if (size >= OBJECT_SIZES)
        slab_track(heap, slab, size);
    for (unsigned index = 0; index < size_classes[size].capacity; index++)
        *free |= UINT64_C(1) << index * size_classes[size].units;
    return slab;
}

/* With the heap's lock. False if it is empty, and so about to be given back. */
static bool slab_own(struct slab *slab, unsigned size, uint64_t *free)
{
    slab_unlist(slab);
    for (*free = load_relaxed(&slab->free); marks_passed(size, *free) == 1;) {
        if (cas_acquire(&slab->free, free, SLAB_IS_OWNED)) {
            slab->marks_reported = 0;
            return true;
        }
    }
    return false;
}

/* Owns a slab that has room, and sets `*free` to that room. NULL if out of memory. */
static struct slab *slab_own_another(struct heap *heap, unsigned size, uint64_t *free)
{
    struct link *list = &heap->slabs_with_room[size];
    struct slab *slab = NULL;
    lock_acquire(&heap->lock);
    while (!slab && !list_is_empty(list)) {
        slab = CONTAINER_OF(list->next, struct slab, link);
        slab = slab_own(slab, size, free) ? slab : NULL;
    }
    lock_release(&heap->lock);
    return slab ? slab : slab_new(heap, size, free);
}

/* The first of `free`. Another thread freed it, and still has its lines. */
static ALWAYS_INLINE void slab_prefetch(struct slab *slab, unsigned size, uint64_t free)
{
    for (unsigned unit = 0; free != 0 && unit < size_classes[size].units && unit < UNITS_PREFETCHED;
         unit++)
        cpu_prefetch_for_write(slab_unit(slab, lowest_bit(free) + unit));
}

static ALWAYS_INLINE uint64_t without_first(uint64_t bits, unsigned count)
{
    for (; count > 0; count--)
        bits &= bits - 1;
    return bits;
}

/* It leaves nothing free if out of memory. */
static OUT_OF_LINE void stripe_refill(struct heap *heap, struct heap_stripe *stripe, unsigned size)
{
    if (stripe->sizes[size].slab)
        slab_disown(stripe->sizes[size].slab, size, 0);
    uint64_t free;
    struct slab *slab = slab_own_another(heap, size, &free);
    for (unsigned index = 0; index < OBJECTS_PREFETCHED; index++)
        slab_prefetch(slab, size, without_first(free, index));
    stripe->sizes[size].slab = slab;
    stripe->sizes[size].free = free;
}

/* Pairs with the release in allocate_of_size. */
static ALWAYS_INLINE bool stripe_claim(struct heap_stripe *stripe)
{
    return !exchange_acquire(&stripe->is_claimed, true);
}

static OUT_OF_LINE struct heap_stripe *stripe_claim_another(struct heap *heap, unsigned own)
{
    for (unsigned index = own, turns = 0;;) {
        index = index + 1 < heap->stripe_count ? index + 1 : 0;
        if (index == own)
            spin_or_nap(&turns);
        if (stripe_claim(&heap->stripes[index]))
            return &heap->stripes[index];
    }
}

static ALWAYS_INLINE void *allocate_of_size(struct heap *heap, unsigned stripe_index, unsigned size)
{
    assert(stripe_index < heap->stripe_count);
    struct heap_stripe *stripe = &heap->stripes[stripe_index];
    if (UNLIKELY(!stripe_claim(stripe)))
        stripe = stripe_claim_another(heap, stripe_index);
    if (UNLIKELY(stripe->sizes[size].free == 0))
        stripe_refill(heap, stripe, size);
    struct slab *slab = stripe->sizes[size].slab;
    uint64_t free = stripe->sizes[size].free;
    stripe->sizes[size].free = free & (free - 1);
    store_release(&stripe->is_claimed, false);
    if (UNLIKELY(free == 0))
        return NULL;

    slab_prefetch(slab, size, without_first(free, OBJECTS_PREFETCHED));
    return slab_unit(slab, lowest_bit(free));
}

ALWAYS_INLINE void *heap_allocate(struct heap *heap, unsigned stripe, size_t size)
{
    return allocate_of_size(heap, stripe, size_for(size));
}

ALWAYS_INLINE void *heap_allocate_tracked(struct heap *heap, unsigned stripe, size_t size)
{
    return allocate_of_size(heap, stripe, OBJECT_SIZES + size_for(size));
}

void heap_each_tracked(struct heap *heap, void (*visit)(void *object, void *context), void *context)
{
    lock_acquire(&heap->lock);
    LIST_FOR_EACH (link, &heap->tracked_slabs) {
        struct slab *slab = CONTAINER_OF(link, struct slab, in_tracked);
        for (unsigned index = 0; index < size_classes[slab->size].capacity; index++)
            visit(slab_unit(slab, index * size_classes[slab->size].units), context);
    }
    lock_release(&heap->lock);
}

static ALWAYS_INLINE void free_of_size(void *object, unsigned size)
{
    struct slab *slab = (struct slab *)page_of(object);
    size_t unit = (size_t)((char *)object - slab_unit(slab, 0)) / OBJECT_UNIT;
    slab_add(slab, size, UINT64_C(1) << unit);
}

void heap_free(void *object, size_t bytes)
{
    free_of_size(object, size_for(bytes));
}

void heap_free_tracked(void *object)
{
    struct slab *slab = (struct slab *)page_of(object);
    free_of_size(object, slab->size);
}

void heap_close(struct heap *heap, void (*on_empty)(struct pages *pages))
{
    for (struct heap_stripe *stripe = heap->stripes; stripe < heap->stripes + heap->stripe_count;
         stripe++) {
        for (unsigned size = 0; size < HEAP_SIZES; size++) {
            if (stripe->sizes[size].slab)
                slab_disown(stripe->sizes[size].slab, size, stripe->sizes[size].free);
        }
    }
    pages_close(&heap->pages, on_empty);
}
