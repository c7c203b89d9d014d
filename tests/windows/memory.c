/* What the library takes from Windows, and gives back. */
#include "support/support.h"
#include "support/windows/imports.h"

#include <windows.h>

enum {
    BURST = 100000,
    ENTRY_BYTES = 32
};

static __typeof__(&VirtualAlloc) real_allocate;
static __typeof__(&VirtualFree) real_free;
static atomic_bool is_refused;
static atomic_size_t mapped;

static size_t size_of_mapping(const char *start)
{
    size_t size = 0;
    MEMORY_BASIC_INFORMATION region;
    while (VirtualQuery(start + size, &region, sizeof region) && region.AllocationBase == start)
        size += region.RegionSize;
    return size;
}

static void *WINAPI allocate(void *start, SIZE_T size, DWORD kind, DWORD protection)
{
    if (kind != MEM_RESET && is_refused)
        return NULL;
    void *pages = real_allocate(start, size, kind, protection);
    EXPECT(pages != NULL);
    mapped += kind == MEM_RESET ? 0 : size;
    return pages;
}

static BOOL WINAPI release(void *start, SIZE_T size, DWORD kind)
{
    mapped -= size_of_mapping(start);
    EXPECT(real_free(start, size, kind));
    return TRUE;
}

static bobbin_pool *paused_pool_under_watch(void)
{
    real_allocate = REPLACE_IMPORT(VirtualAlloc, allocate);
    real_free = REPLACE_IMPORT(VirtualFree, release);
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    bobbin_pause(pool);
    return pool;
}

TEST(a_bursts_memory_goes_back_when_the_pool_is_idle_and_the_rest_when_it_is_destroyed)
{
    bobbin_pool *pool = paused_pool_under_watch();
    for (int i = 0; i < BURST; i++)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    EXPECT(mapped >= BURST * ENTRY_BYTES);
    bobbin_resume(pool);
    AWAIT(mapped < BURST * ENTRY_BYTES / 2);
    pool_finish(pool);
    EXPECT_EQ(mapped, 0);
}

TEST(a_shortage_of_pages_is_reported_and_passes)
{
    bobbin_pool *pool = paused_pool_under_watch();
    is_refused = true;
    bobbin_status status = BOBBIN_OK;
    for (int i = 0; i < BURST && status == BOBBIN_OK; i++)
        status = bobbin_execute(pool, task_nothing, NULL);
    EXPECT_STATUS(status, BOBBIN_NO_RESOURCES);
    is_refused = false;
    EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    bobbin_resume(pool);
    pool_finish(pool);
    EXPECT_EQ(mapped, 0);
}
