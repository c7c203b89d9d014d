/* Stands between the library and the system's memory and threads, to count them and to run out. */
#ifndef TESTS_SUPPORT_SUPPLY_H
#define TESTS_SUPPORT_SUPPLY_H

#include "expect.h"

enum {
    EMPTY_POOL_BYTES = 64 * 1024,
    /* Each page that is still in use may keep up to eight spare ones beside it. */
    DRAINED_POOL_BYTES = 2 * EMPTY_POOL_BYTES
};

typedef enum {
    MEMORY,
    THREADS,
    RESOURCE_KINDS
} resource;

/* Grants that many more requests, and refuses all later ones until supply_restore. */
void supply_limit(resource kind, long grants);
/* Returns how many requests were refused since supply_limit. */
long supply_restore(resource kind);

/* Bytes, with the allocator's rounding and a word of its bookkeeping for each block. Mapped
 * memory counts as far as it is resident. */
size_t memory_in_use(void);
size_t memory_peak(void);
/* Threads that were started, and have been neither joined nor detached. */
long threads_unjoined(void);
/* Fails unless both are 0, and nothing is mapped. */
void expect_nothing_left(void);

#define EXPECT_MEMORY_UNDER(used, limit) expect_under(SITE(#used), (used), (limit))

void expect_under(source_site site, size_t used, size_t limit);

#endif
