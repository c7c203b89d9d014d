/* The part of process.h that is the same on every platform. */
#include "support/process.h"

#include "support/sync.h"

/* How often the threads have gone to sleep, or -1 if one is awake. */
static long total_sleeps(const int *ids, size_t count)
{
    long total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!thread_is_asleep(ids[i]))
            return -1;
        total += thread_sleep_count(ids[i]);
    }
    return total;
}

/* Two equal readings show that all slept at once, so that none is only waiting for a lock. */
bool threads_are_at_rest(const int *ids, size_t count)
{
    long first = total_sleeps(ids, count);
    return first >= 0 && total_sleeps(ids, count) == first;
}

void threads_await_rest(const int *ids, size_t count)
{
    AWAIT(threads_are_at_rest(ids, count));
}

void threads_expect_quiet(const int *ids, size_t count)
{
    threads_await_rest(ids, count);
    long sleeps = total_sleeps(ids, count);
    thread_nap(BOBBIN_MS(250));
    EXPECT_EQ(total_sleeps(ids, count), sleeps);
}
