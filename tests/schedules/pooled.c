/* The library keeps the objects and pages that it frees, to use them again. The linker's --wrap
 * puts these around its allocators, so that any access in between fails. */
#include "machine/machine.h"
#include "task/header.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

__typeof__(heap_allocate) __real_heap_allocate;
__typeof__(heap_free) __real_heap_free;
__typeof__(heap_allocate_tracked) __real_heap_allocate_tracked;
__typeof__(heap_free_tracked) __real_heap_free_tracked;
__typeof__(page_take) __real_page_take;
__typeof__(page_give_back) __real_page_give_back;

void *__wrap_heap_allocate(struct heap *heap, unsigned stripe, size_t size)
{
    void *object = __real_heap_allocate(heap, stripe, size);
    if (object)
        memory_begin_object(object, size);
    return object;
}

void __wrap_heap_free(void *object, size_t size)
{
    memory_end_object(object);
    __real_heap_free(object, size);
}

void *__wrap_heap_allocate_tracked(struct heap *heap, unsigned stripe, size_t size)
{
    void *object = __real_heap_allocate_tracked(heap, stripe, size);
    if (object)
        memory_begin_object(object, size);
    return object;
}

/* It is a header, and a shutdown may still look at what kind of task it had, and where. */
void __wrap_heap_free_tracked(void *object)
{
    bobbin_future *header = object;
    memory_end_object(object);
    memory_set_live(&header->parts, sizeof header->parts, true);
    memory_set_live((void *)&header->place, sizeof header->place, true);
    __real_heap_free_tracked(object);
}

/* A spare page keeps its contents, and its supply goes on using its header. */
static void set_page_live(struct page *page, bool live)
{
    memory_set_live(page + 1, PAGE_BYTES - sizeof *page, live);
}

struct page *__wrap_page_take(struct pages *pages)
{
    struct page *page = __real_page_take(pages);
    if (page)
        set_page_live(page, true);
    return page;
}

void __wrap_page_give_back(struct page *page)
{
    memory_check(page + 1, 1);
    set_page_live(page, false);
    __real_page_give_back(page);
}
