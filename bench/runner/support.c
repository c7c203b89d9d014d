#include "support.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const int64_t NS_PER_SECOND = 1000000000;

void fail(const char *message)
{
    (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    _Exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    require(memory != NULL, "out of memory");
    return memory;
}

unsigned parse_count(const char *text)
{
    char *end = NULL;
    const long long count = strtoll(text, &end, 10);
    require(*end == '\0' && count > 0 && count <= INT_MAX, "a count is from 1 to 2147483647");
    return (unsigned)count;
}

int64_t read_clock(clockid_t clock)
{
    struct timespec time;
    require(clock_gettime(clock, &time) == 0, "cannot read the clock");
    return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

int64_t now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void sleep_until(int64_t time)
{
    const struct timespec until = {time / NS_PER_SECOND, time % NS_PER_SECOND};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

static int by_duration(const void *left, const void *right)
{
    const int64_t gap = *(const int64_t *)left - *(const int64_t *)right;
    return (gap > 0) - (gap < 0);
}

double percentile_us(int64_t *durations, size_t count, unsigned percent)
{
    qsort(durations, count, sizeof *durations, by_duration);
    const size_t rank = count * percent / 100;
    return (double)durations[rank] / NS_PER_US;
}
