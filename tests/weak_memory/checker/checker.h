/* Relacy, as seen from C. */
#ifndef WEAK_MEMORY_CHECKER_H
#define WEAK_MEMORY_CHECKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct site {
    const char *file;
    unsigned line;
};

#define THIS_SITE ((struct site){__FILE__, __LINE__})

/* threads.cpp */

/* Each run starts with these variables as they are now, so that it depends on no run before it. */
void checker_restore_each_run(void *begin, void *end);
/* Calls `entry(arg)` under that many schedules. Returns NULL, or what went wrong. */
const char *checker_explore(void *(*entry)(void *), void *arg, uint64_t schedules, bool explain);
void checker_fail(const char *why, struct site site);
/* Any number below `limit`. */
unsigned checker_choose(unsigned limit);

unsigned checker_start(void *(*entry)(void *), void *arg);
unsigned checker_self(void);
/* A thread that joins itself is detached. */
void checker_join(unsigned thread);
void checker_yield(void);
/* A futex that orders nothing. False if a timed sleep ran out. */
bool checker_sleep(const void *word, uint32_t expected, bool timed);
void checker_wake(const void *word, unsigned most);

/* atomics.cpp. An `order` is one of the compiler's __ATOMIC_ constants. */

enum checker_update {
    CHECKER_EXCHANGE,
    CHECKER_ADD,
    CHECKER_SUB,
    CHECKER_AND,
    CHECKER_OR
};

uint64_t checker_load(const void *object, size_t size, int order, struct site site);
void checker_store(void *object, size_t size, uint64_t value, int order, struct site site);
uint64_t checker_update(void *object, size_t size, enum checker_update update, uint64_t operand,
                        int order, struct site site);
/* A failure is relaxed. */
bool checker_cas(void *object, size_t size, void *expected, uint64_t value, int order,
                 struct site site);
void checker_light_fence(struct site site);
void checker_heavy_fence(struct site site);

/* memory.cpp */

void *checker_allocate(size_t size, size_t alignment, int fill);
size_t checker_size_of(const void *memory);
void checker_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
