/* The library's memory. No address is used twice in a run, and a map says which bytes are live, so
 * every access after a free or past an end is seen. */
#include "machine/machine.h"

#include "os/os.h"

#include <string.h>

enum {
    HEAP_SIZE = 64 << 20,
    OBJECT_ALIGNMENT = 64,
    JUNK = 0xA5
};

/* Each allocation follows a dead line, which ends with its size. */
static _Alignas(OS_PAGE_SIZE) unsigned char heap[HEAP_SIZE];
static bool is_live[HEAP_SIZE];
static uint16_t object_sizes[HEAP_SIZE / OBJECT_ALIGNMENT];
static size_t used, live_allocations;

bool memory_is_simulated(const void *address)
{
    return (uintptr_t)address - (uintptr_t)heap < HEAP_SIZE;
}

static bool *liveness_of(const void *address)
{
    return &is_live[(const unsigned char *)address - heap];
}

static size_t size_of(const void *memory)
{
    return ((const size_t *)memory)[-1];
}

void memory_check(const void *address, size_t size)
{
    if (memory_is_simulated(address) && size > 0 &&
        !(liveness_of(address)[0] && liveness_of(address)[size - 1]))
        scheduler_fail("memory was used after it was freed, or past its end");
}

void memory_set_live(void *address, size_t size, bool live)
{
    EXPECT(memory_is_simulated(address));
    memset(liveness_of(address), live, size);
}

static uint16_t *object_size_of(const void *object)
{
    return &object_sizes[((const unsigned char *)object - heap) / OBJECT_ALIGNMENT];
}

void memory_begin_object(void *object, size_t size)
{
    EXPECT((uintptr_t)object % OBJECT_ALIGNMENT == 0 && size <= UINT16_MAX);
    memory_set_live(memset(object, JUNK, size), size, true);
    *object_size_of(object) = (uint16_t)size;
}

void memory_end_object(void *object)
{
    size_t size = *object_size_of(object);
    memory_check(object, size);
    memory_set_live(memset(object, JUNK, size), size, false);
}

void memory_expect_freed(void)
{
    EXPECT_EQ(live_allocations, 0);
    used = 0;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void *allocate_aligned(size_t size, size_t alignment)
{
    if (machine_refuses(MEMORY))
        return NULL;
    size_t start = round_up(used + LINE_SIZE, alignment);
    unsigned char *memory = heap + start;
    used = round_up(start + size + 1, LINE_SIZE);
    if (used >= HEAP_SIZE)
        scheduler_fail("the threads never stop allocating");
    memcpy(memory - sizeof size, &size, sizeof size);
    memory_set_live(memory, size, true);
    live_allocations++;
    return memset(memory, JUNK, size);
}

void *os_allocate(size_t size)
{
    return allocate_aligned(size, LINE_SIZE);
}

void *os_allocate_lines(size_t size)
{
    void *memory = os_allocate(size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *os_reallocate(void *memory, size_t size)
{
    void *moved = os_allocate(size);
    if (moved && memory) {
        memcpy(moved, memory, size < size_of(memory) ? size : size_of(memory));
        os_free(memory);
    }
    return moved;
}

void os_free(void *memory)
{
    if (!memory)
        return;
    scheduler_step(STEP_ACT);
    EXPECT(memory_is_simulated(memory) && !liveness_of(memory)[-1]);
    memory_check(memory, 1);
    memory_set_live(memory, size_of(memory), false);
    memset(memory, JUNK, size_of(memory));
    live_allocations--;
}

void *os_pages_map(size_t size)
{
    EXPECT(size > 0 && size % OS_PAGE_SIZE == 0);
    void *pages = allocate_aligned(size, OS_PAGE_SIZE);
    return pages ? memset(pages, 0, size) : NULL;
}

void os_pages_unmap(void *pages, size_t size)
{
    EXPECT_EQ(size, size_of(pages));
    os_free(pages);
}

void os_pages_discard(void *pages, size_t size)
{
    scheduler_step(STEP_ACT);
    EXPECT(memory_is_simulated(pages) && ((uintptr_t)pages | size) % OS_PAGE_SIZE == 0);
    memory_check(pages, 1);
    memset(pages, JUNK, size);
}
