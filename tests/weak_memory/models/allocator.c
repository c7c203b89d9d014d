/* os/allocator.c, with the checker's memory as the system's. */
#include "model.h"

static void *(*const checked_allocate)(size_t size) = os_allocate;
static void (*const checked_free)(void *memory) = os_free;

#define system_allocate(size) checked_allocate(size)
#define system_free(memory) checked_free(memory)
#define system_allocate_lines(size) NULL
#define system_reallocate(memory, size) NULL
#define system_pages_map(size) NULL
#define system_pages_unmap(pages, size) ((void)(pages), (void)(size))
#define system_pages_discard(pages, size) ((void)(pages), (void)(size))
#define BOBBIN_OS_SYSTEM_MEMORY_H

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define os_allocate chosen_allocate
#define os_allocate_lines chosen_allocate_lines
#define os_reallocate chosen_reallocate
#define os_free chosen_free
#define os_pages_map chosen_pages_map
#define os_pages_unmap chosen_pages_unmap
#define os_pages_discard chosen_pages_discard
void os_pages_unmap(void *pages, size_t size);
#include "os/allocator.c" // NOLINT(bugprone-suspicious-include)

struct supplier {
    bobbin_status status;
    int calls;
};

static void *take(void *supplier, size_t size, size_t alignment)
{
    (void)alignment;
    ((struct supplier *)supplier)->calls++;
    return checked_allocate(size);
}

static void give_back(void *supplier, void *memory, size_t size, size_t alignment)
{
    (void)size, (void)alignment;
    ((struct supplier *)supplier)->calls++;
    checked_free(memory);
}

static void *offer_allocator(void *supplier)
{
    bobbin_allocator allocator = {.allocate = take, .deallocate = give_back, .arg = supplier};
    ((struct supplier *)supplier)->status = bobbin_set_allocator(&allocator);
    return NULL;
}

MODEL(an_allocator_is_refused_or_gets_every_call, 2000)
{
    struct supplier suppliers[2] = {0};
    os_thread first = model_start(offer_allocator, &suppliers[0]);
    os_thread second = model_start(offer_allocator, &suppliers[1]);
    dawdle();
    os_free(os_allocate(1));
    os_thread_join(first);
    os_thread_join(second);
    for (size_t i = 0; i < COUNT_OF(suppliers); i++)
        CHECK(suppliers[i].calls == (suppliers[i].status == BOBBIN_OK ? 2 : 0));
}
