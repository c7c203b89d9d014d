/* The build renames the library's calls of malloc to supply_malloc, and so on. */
#include "supply.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    atomic_bool limited;
    atomic_long grants, refusals;
} supplies[RESOURCE_KINDS];

typedef struct {
    char *start;
    size_t size;
    size_t resident; /* when it was last measured */
} mapping;

static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
/* Written under ledger_lock. */
static void *charged_blocks, *mappings;
static mapping *newest_mapping;
static atomic_size_t in_use, peak;

static atomic_long unjoined;

void supply_limit(resource kind, long grants)
{
    supplies[kind].grants = grants;
    supplies[kind].refusals = 0;
    supplies[kind].limited = true;
}

long supply_restore(resource kind)
{
    supplies[kind].limited = false;
    return supplies[kind].refusals;
}

static void add_to_use(size_t bytes)
{
    in_use += bytes;
    if (in_use > peak)
        peak = atomic_load(&in_use);
}

static size_t resident_bytes(char *start, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t pages = (size + page - 1) / page;
    size_t resident = 0;
    unsigned char states[256];
    for (size_t done = 0; done < pages; done += sizeof states) {
        size_t count = pages - done < sizeof states ? pages - done : sizeof states;
        EXPECT_EQ(mincore(start + done * page, count * page, states), 0);
        for (size_t i = 0; i < count; i++)
            resident += states[i] & 1;
    }
    return resident * page;
}

static void measure(mapping *mapped)
{
    in_use -= mapped->resident;
    mapped->resident = resident_bytes(mapped->start, mapped->size);
    add_to_use(mapped->resident);
}

static void measure_node(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if (visit == postorder || visit == leaf)
        measure(*(mapping *const *)node);
}

size_t memory_in_use(void)
{
    pthread_mutex_lock(&ledger_lock);
    twalk(mappings, measure_node);
    pthread_mutex_unlock(&ledger_lock);
    return in_use;
}

size_t memory_peak(void)
{
    (void)memory_in_use();
    return peak;
}

long threads_unjoined(void)
{
    return unjoined;
}

void expect_nothing_left(void)
{
    EXPECT_EQ(memory_in_use(), 0);
    EXPECT(mappings == NULL);
    EXPECT_EQ(threads_unjoined(), 0);
}

static bool grant(resource kind)
{
    if (!supplies[kind].limited || supplies[kind].grants-- > 0)
        return true;
    supplies[kind].refusals++;
    errno = ENOMEM;
    return false;
}

static size_t cost_of(void *block)
{
    return malloc_usable_size(block) + sizeof(size_t);
}

static int compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static void *charge(void *block)
{
    if (!block)
        return NULL;
    pthread_mutex_lock(&ledger_lock);
    if (!tsearch(block, &charged_blocks, compare_addresses))
        abort();
    add_to_use(cost_of(block));
    pthread_mutex_unlock(&ledger_lock);
    return block;
}

/* The library also frees what calls such as getline allocated, which was never charged. */
static void refund(void *block)
{
    pthread_mutex_lock(&ledger_lock);
    if (tdelete(block, &charged_blocks, compare_addresses))
        in_use -= cost_of(block);
    pthread_mutex_unlock(&ledger_lock);
}

/* Defines supply_NAME, with the prototype that no header has reason to give. */
#define SUPPLY(type, name, ...)      \
    type supply_##name(__VA_ARGS__); \
    type supply_##name(__VA_ARGS__)

SUPPLY(void *, malloc, size_t size)
{
    return grant(MEMORY) ? charge(malloc(size)) : NULL;
}

/* A compiler may turn malloc and memset into this. */
SUPPLY(void *, calloc, size_t count, size_t size)
{
    return grant(MEMORY) ? charge(calloc(count, size)) : NULL;
}

SUPPLY(void *, aligned_alloc, size_t alignment, size_t size)
{
    return grant(MEMORY) ? charge(aligned_alloc(alignment, size)) : NULL;
}

SUPPLY(void *, realloc, void *block, size_t size)
{
    if (!grant(MEMORY))
        return NULL;
    refund(block);
    void *resized = realloc(block, size);
    if (!resized)
        abort();
    return charge(resized);
}

SUPPLY(void, free, void *block)
{
    refund(block);
    free(block);
}

/* Those that overlap are equal, so that any part of a mapping finds it. */
static int compare_mappings(const void *left, const void *right)
{
    const mapping *one = left;
    const mapping *other = right;
    return ((uintptr_t)one->start >= (uintptr_t)other->start + other->size) -
           ((uintptr_t)other->start >= (uintptr_t)one->start + one->size);
}

static mapping *mapping_around(void *start, size_t size)
{
    mapping **node = tfind(&(mapping){start, size, 0}, &mappings, compare_mappings);
    EXPECT(node != NULL);
    return *node;
}

/* Pages become resident unseen. For the peak, a mapping is measured when the next one is made, and
 * just before it gives any back. */
SUPPLY(void *, mmap, void *hint, size_t size, int protection, int flags, int file, int64_t offset)
{
    void *start =
        grant(MEMORY) ? mmap(hint, size, protection, flags, file, (off_t)offset) : MAP_FAILED;
    if (start == MAP_FAILED)
        return start;
    mapping *mapped = malloc(sizeof *mapped);
    EXPECT(mapped != NULL);
    *mapped = (mapping){start, size, 0};
    pthread_mutex_lock(&ledger_lock);
    EXPECT(tsearch(mapped, &mappings, compare_mappings) != NULL);
    if (newest_mapping)
        measure(newest_mapping);
    newest_mapping = mapped;
    pthread_mutex_unlock(&ledger_lock);
    return start;
}

/* glibc's name for it, where file offsets have 64 bits. */
__attribute__((alias("supply_mmap"))) __typeof__(supply_mmap) supply_mmap64;

SUPPLY(int, madvise, void *start, size_t size, int advice)
{
    pthread_mutex_lock(&ledger_lock);
    mapping *mapped = mapping_around(start, size);
    measure(mapped);
    int result = madvise(start, size, advice);
    measure(mapped);
    pthread_mutex_unlock(&ledger_lock);
    return result;
}

SUPPLY(int, munmap, void *start, size_t size)
{
    pthread_mutex_lock(&ledger_lock);
    mapping *mapped = mapping_around(start, size);
    EXPECT(mapped->start == start && mapped->size == size);
    measure(mapped);
    in_use -= mapped->resident;
    tdelete(mapped, &mappings, compare_mappings);
    if (newest_mapping == mapped)
        newest_mapping = NULL;
    pthread_mutex_unlock(&ledger_lock);
    free(mapped);
    return munmap(start, size);
}

SUPPLY(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
       void *(*run)(void *), void *arg)
{
    int error = grant(THREADS) ? pthread_create(thread, attributes, run, arg) : EAGAIN;
    unjoined += error == 0;
    return error;
}

SUPPLY(int, pthread_join, pthread_t thread, void **result)
{
    int error = pthread_join(thread, result);
    unjoined -= error == 0;
    return error;
}

SUPPLY(int, pthread_detach, pthread_t thread)
{
    int error = pthread_detach(thread);
    unjoined -= error == 0;
    return error;
}

void expect_under(source_site site, size_t used, size_t limit)
{
    if (used > limit)
        fail_at(site, " is %zu bytes, which is over %zu", used, limit);
}
