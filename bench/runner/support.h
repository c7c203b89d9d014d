/* Clocks, percentiles and error handling for runners. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* Two cache lines, because CPUs fetch them in pairs. */
enum {
    ISOLATED = 128
};

static const double NS_PER_US = 1000;

__attribute__((noreturn)) void fail(const char *message);

/* A run that goes wrong has no figure worth printing, so it ends the process. */
static inline void require(bool condition, const char *message)
{
    if (!condition)
        fail(message);
}

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t size);

/* Fails unless the text is a number from 1 to INT_MAX. */
unsigned parse_count(const char *text);

int64_t read_clock(clockid_t clock);
int64_t now(void);
void sleep_until(int64_t time);

/* Sorts the durations, which are nanoseconds, and gives one in microseconds. `percent` < 100. */
double percentile_us(int64_t *durations, size_t count, unsigned percent);

#endif
