#include "memory/large.h"

static size_t pages_for(size_t size)
{
    return (PAGE_HEADER_BYTES + size + PAGE_BYTES - 1) / PAGE_BYTES;
}

void *large_allocate(struct pages *pages, size_t size)
{
    if (size > PTRDIFF_MAX)
        return NULL;
    size_t count = pages_for(size);
    char *first = count <= LONGEST_RUN ? (void *)pages_take_run(pages, (unsigned)count)
                                       : os_pages_map(count * PAGE_BYTES);
    return first ? first + PAGE_HEADER_BYTES : NULL;
}

void large_free(void *object, size_t size)
{
    size_t count = pages_for(size);
    if (count <= LONGEST_RUN)
        pages_give_back_run(page_of(object), (unsigned)count);
    else
        os_pages_unmap(page_of(object), count * PAGE_BYTES);
}
