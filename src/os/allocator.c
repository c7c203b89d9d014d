/* All of the library's memory: the program's, if it has supplied an allocator, or the system's.
 *
 * The choice is made once, by whichever comes first of bobbin_set_allocator and an allocation, so
 * that memory always goes back to where it came from. Each tries to swap its own choice in, and
 * neither waits for the other. */
#include "os/system_memory.h"

#include <errno.h>
#include <string.h>

enum memory_source {
    SOURCE_UNDECIDED,
    SOURCE_SYSTEM,
    SOURCE_PROGRAM
};

static ATOMIC(unsigned) memory_source;
/* Written once, by the caller that claimed it, before the source can be SOURCE_PROGRAM. */
static bobbin_allocator supplied;
static ATOMIC(bool) supplied_is_claimed;

bobbin_status bobbin_set_allocator(const bobbin_allocator *allocator)
{
    if (!allocator || !allocator->allocate || !allocator->deallocate)
        return BOBBIN_INVALID;
    if (exchange_relaxed(&supplied_is_claimed, true))
        return BOBBIN_BUSY;
    supplied = *allocator;
    unsigned source = SOURCE_UNDECIDED;
    return cas_release(&memory_source, &source, SOURCE_PROGRAM) ? BOBBIN_OK : BOBBIN_BUSY;
}

/* The acquire pairs with the release above. */
static bool memory_is_supplied(void)
{
    unsigned source;
    while ((source = load_acquire(&memory_source)) == SOURCE_UNDECIDED)
        cas_relaxed(&memory_source, &source, SOURCE_SYSTEM);
    return source == SOURCE_PROGRAM;
}

static void *supplied_take(size_t size, size_t alignment)
{
    int saved_errno = errno;
    void *memory = supplied.allocate(supplied.arg, size, alignment);
    errno = saved_errno;
    return memory;
}

static void supplied_give_back(void *memory, size_t size, size_t alignment)
{
    int saved_errno = errno;
    supplied.deallocate(supplied.arg, memory, size, alignment);
    errno = saved_errno;
}

/* It lies just before a block of the program's, since os_free is told only the address. */
struct receipt {
    size_t size, alignment; /* as they were asked for */
};

/* As malloc has it, and with room for a receipt. */
#define PLAIN_ALIGNMENT 16

_Static_assert(sizeof(struct receipt) <= PLAIN_ALIGNMENT, "a receipt fits before any block");

static struct receipt *receipt_of(void *block)
{
    return (struct receipt *)block - 1;
}

static void *supplied_allocate(size_t size, size_t alignment)
{
    if (size > PTRDIFF_MAX - 2 * alignment)
        return NULL;
    size_t whole = alignment + (size + alignment - 1) / alignment * alignment;
    char *start = supplied_take(whole, alignment);
    if (!start)
        return NULL;
    *receipt_of(start + alignment) = (struct receipt){whole, alignment};
    return start + alignment;
}

static void supplied_free(void *block)
{
    struct receipt receipt = *receipt_of(block);
    supplied_give_back((char *)block - receipt.alignment, receipt.size, receipt.alignment);
}

static void *supplied_reallocate(void *block, size_t size)
{
    void *moved = supplied_allocate(size, PLAIN_ALIGNMENT);
    if (moved && block) {
        size_t held = receipt_of(block)->size - receipt_of(block)->alignment;
        memcpy(moved, block, held < size ? held : size);
        supplied_free(block);
    }
    return moved;
}

static void *zeroed_unless_null(void *memory, size_t size)
{
    return memory ? memset(memory, 0, size) : NULL;
}

void *os_allocate(size_t size)
{
    return memory_is_supplied() ? supplied_allocate(size, PLAIN_ALIGNMENT) : system_allocate(size);
}

void *os_allocate_lines(size_t size)
{
    return memory_is_supplied() ? zeroed_unless_null(supplied_allocate(size, LINE_SIZE), size)
                                : system_allocate_lines(size);
}

void *os_reallocate(void *memory, size_t size)
{
    return memory_is_supplied() ? supplied_reallocate(memory, size)
                                : system_reallocate(memory, size);
}

void os_free(void *memory)
{
    if (!memory)
        return;
    if (memory_is_supplied())
        supplied_free(memory);
    else
        system_free(memory);
}

void *os_pages_map(size_t size)
{
    bool is_supplied = memory_is_supplied();
    void *pages = is_supplied ? supplied_take(size, OS_PAGE_SIZE) : system_pages_map(size);
    /* Systems go higher only if they are asked to, but an allocator may tag its pointers. */
    if (pages && (uint64_t)(uintptr_t)pages > (UINT64_C(1) << OS_ADDRESS_BITS) - size) {
        os_pages_unmap(pages, size);
        return NULL;
    }
    return is_supplied ? zeroed_unless_null(pages, size) : pages;
}

void os_pages_unmap(void *pages, size_t size)
{
    if (memory_is_supplied())
        supplied_give_back(pages, size, OS_PAGE_SIZE);
    else
        system_pages_unmap(pages, size);
}

/* The program's memory may be locked, shared or huge, so it goes back only whole. */
void os_pages_discard(void *pages, size_t size)
{
    if (!memory_is_supplied())
        system_pages_discard(pages, size);
}
