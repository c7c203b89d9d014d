/* A program's own allocator gets every request, and may refuse any. */
#include "support/supply.h"

#include "support/support.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096,
    JUNK = 0xA5,
    /* More than a chunk of pages holds. */
    HUGE_ARGUMENT = 300 * 1024
};

typedef struct {
    atomic_long grants; /* that are left */
    atomic_long requests, refusals, blocks;
} ledger;

/* It follows each block, so it also shows a write past the end. */
typedef struct {
    size_t size, alignment;
} label;

static ledger books = {.grants = LONG_MAX};

static void *take(void *arg, size_t size, size_t alignment)
{
    ledger *own = arg;
    EXPECT(size > 0 && size % alignment == 0);
    EXPECT(alignment >= sizeof(void *) && alignment <= PAGE && (alignment & (alignment - 1)) == 0);
    own->requests++;
    if (own->grants-- <= 0) {
        own->refusals++;
        return NULL;
    }
    char *block = aligned_alloc(alignment, size + alignment);
    EXPECT(block != NULL);
    memcpy(block + size, &(label){size, alignment}, sizeof(label));
    own->blocks++;
    errno = EDOM;
    return memset(block, JUNK, size);
}

static void give_back(void *arg, void *block, size_t size, size_t alignment)
{
    EXPECT(memcmp((char *)block + size, &(label){size, alignment}, sizeof(label)) == 0);
    ((ledger *)arg)->blocks--;
    free(block);
    errno = EDOM;
}

static const bobbin_allocator counting = {.allocate = take, .deallocate = give_back, .arg = &books};

static bool had_enough(bobbin_status status)
{
    EXPECT(status == BOBBIN_OK || status == BOBBIN_NO_RESOURCES);
    return status == BOBBIN_OK;
}

static void use_queue(bobbin_pool *pool)
{
    static char huge[HUGE_ARGUMENT];
    bobbin_pause(pool);
    for (int task = 0; task < 3000; task++)
        had_enough(bobbin_execute(pool, task_nothing, NULL));
    bobbin_task copying = {.run = task_nothing, .arg = huge, .arg_size = sizeof huge};
    had_enough(bobbin_submit(pool, &copying, NULL));
    bobbin_resume(pool);
    had_enough(bobbin_submit(pool, &(bobbin_task){task_nothing, .name = "late", .delay = 1}, NULL));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
}

static int skip_range(void *unused, size_t begin, size_t end, unsigned slot)
{
    (void)unused, (void)begin, (void)end, (void)slot;
    return 0;
}

/* False if there was no memory for the pool itself. */
static bool live_a_life(void)
{
    bobbin_config config = bobbin_config_fixed(2);
    config.name = "supplied";
    bobbin_pool *pool;
    if (!had_enough(bobbin_create(&pool, &config)))
        return false;
    had_enough(bobbin_measure(pool, true));
    had_enough(bobbin_trace_start(pool, "/dev/null", 64));
    use_queue(pool);
    EXPECT_EQ(bobbin_for(pool, 0, 1000, 1, skip_range, NULL), 0);
    pool_finish(pool);
    return true;
}

TEST(a_supplied_allocator_is_the_only_source_and_gets_everything_back)
{
    EXPECT_OK(bobbin_set_allocator(&counting));
    supply_limit(MEMORY, 0);
    EXPECT(live_a_life());
    EXPECT_EQ(supply_restore(MEMORY), 0);
    EXPECT(books.requests >= 10);
    EXPECT_EQ(books.blocks, 0);
}

TEST(a_supplied_allocator_may_refuse_at_every_point)
{
    EXPECT_OK(bobbin_set_allocator(&counting));
    long grants = 0;
    do {
        books.grants = grants++;
        books.refusals = 0;
        EXPECT(live_a_life() || books.refusals > 0);
        EXPECT_EQ(books.blocks, 0);
    } while (books.refusals > 0);
    EXPECT(grants >= 10);
    expect_nothing_left();
}

TEST(a_stream_of_tasks_seldom_calls_the_allocator)
{
    EXPECT_OK(bobbin_set_allocator(&counting));
    bobbin_pool *pool = pool_of(bobbin_config_single());
    for (int task = 0; task < 10000; task++)
        EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    EXPECT(books.requests < 100);
    pool_finish(pool);
}

TEST(a_supplied_allocator_does_not_change_errno)
{
    EXPECT_OK(bobbin_set_allocator(&counting));
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_pause(pool);
    errno = 0;
    for (long before = books.requests; books.requests < before + 3;)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    EXPECT(errno != EDOM);
    bobbin_resume(pool);
    pool_finish(pool);
}

/* From supply.c, which stands in for the library's malloc. */
void supply_free(void *memory);

/* The text is long enough to be moved as it grows. */
TEST(prometheus_text_is_still_for_free)
{
    EXPECT_OK(bobbin_set_allocator(&counting));
    bobbin_pool *pool = pool_of(bobbin_config_single());
    char *text;
    EXPECT_OK(bobbin_prometheus((bobbin_pool *[]){pool, pool, pool, pool}, 4, &text));
    EXPECT(strlen(text) > PAGE && !strchr(text, JUNK));
    pool_finish(pool);
    EXPECT_EQ(books.blocks, 0);
    EXPECT(memory_in_use() > PAGE);
    supply_free(text);
    expect_nothing_left();
}

#if UINTPTR_MAX > UINT32_MAX
static const uintptr_t tag = (uintptr_t)0xB4 << 56;

static void *take_tagging_pages(void *arg, size_t size, size_t alignment)
{
    return (void *)((uintptr_t)take(arg, size, alignment) | (alignment == PAGE ? tag : 0));
}

static void give_back_untagged(void *arg, void *block, size_t size, size_t alignment)
{
    give_back(arg, (void *)((uintptr_t)block & ~tag), size, alignment);
}

TEST(pages_at_too_high_an_address_are_a_shortage)
{
    EXPECT_OK(bobbin_set_allocator(&(bobbin_allocator){
        .allocate = take_tagging_pages, .deallocate = give_back_untagged, .arg = &books}));
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_future *future;
    EXPECT_STATUS(bobbin_submit(pool, &(bobbin_task){.run = task_nothing}, &future),
                  BOBBIN_NO_RESOURCES);
    pool_finish(pool);
    EXPECT_EQ(books.blocks, 0);
}
#endif

TEST(it_is_too_late_once_anything_has_been_allocated)
{
    pool_finish(pool_of(bobbin_config_single()));
    EXPECT_STATUS(bobbin_set_allocator(&counting), BOBBIN_BUSY);
    EXPECT(live_a_life());
    EXPECT_EQ(books.requests, 0);
}

TEST(the_first_valid_allocator_is_copied_and_stays)
{
    EXPECT_STATUS(bobbin_set_allocator(NULL), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_set_allocator(&(bobbin_allocator){.allocate = take}), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_set_allocator(&(bobbin_allocator){.deallocate = give_back}),
                  BOBBIN_INVALID);
    bobbin_allocator allocator = counting;
    EXPECT_OK(bobbin_set_allocator(&allocator));
    allocator.arg = NULL;
    EXPECT_STATUS(bobbin_set_allocator(&allocator), BOBBIN_BUSY);
    EXPECT(live_a_life());
    EXPECT(books.requests > 0);
}
