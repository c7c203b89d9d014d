/* Prometheus text for very many pools, and very long times. The linker sends two calls here. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int counted_strcmp(const char *one, const char *other) __asm__("__wrap_strcmp");
int real_strcmp(const char *one, const char *other) __asm__("__real_strcmp");
int leaping_clock(clockid_t clock, struct timespec *time) __asm__("__wrap_clock_gettime");
int real_clock(clockid_t clock, struct timespec *time) __asm__("__real_clock_gettime");

static atomic_size_t comparisons;
static _Atomic time_t seconds_skipped;

int counted_strcmp(const char *one, const char *other)
{
    comparisons++;
    return real_strcmp(one, other);
}

int leaping_clock(clockid_t clock, struct timespec *time)
{
    int result = real_clock(clock, time);
    time->tv_sec += seconds_skipped;
    return result;
}

/* The names are all one, all different, or each the label that a later repeat would get. */
TEST_EACH(labelling_takes_a_few_comparisons_for_each_pool, 3)
{
    enum {
        POOLS = 1000
    };
    static bobbin_pool *pools[POOLS];
    for (int i = 0; i < POOLS; i++) {
        char name[32] = "web";
        if (variant == 1 || (variant == 2 && i < POOLS / 2))
            (void)snprintf(name, sizeof name, "web#%d", i + 2);
        bobbin_config config = bobbin_config_single();
        config.name = name;
        pools[i] = pool_of(config);
    }
    char *text = NULL;
    comparisons = 0;
    EXPECT_OK(bobbin_prometheus(pools, POOLS, &text));
    EXPECT(comparisons > 0 && comparisons < 10 * (size_t)POOLS);
    EXPECT(strstr(text, "{pool=\"web#1000\"}") != NULL);
    free(text);
    for (int i = 0; i < POOLS; i++)
        pool_finish(pools[i]);
}

/* The sum is read once from a live worker, and once from what it left behind. */
TEST(the_sum_of_waits_passes_64_bits_of_nanoseconds)
{
    enum {
        TASKS = 100,
        WAIT_SECONDS = 1000000000
    };
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_measure(pool, true));
    bobbin_pause(pool);
    for (int i = 0; i < TASKS; i++)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    seconds_skipped = WAIT_SECONDS;
    bobbin_resume(pool);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));

    for (int reading = 0; reading < 2; reading++) {
        bobbin_metrics metrics;
        EXPECT_OK(bobbin_get_metrics(pool, &metrics));
        EXPECT(metrics.wait.sum == UINT64_MAX);
        EXPECT_EQ(metrics.wait.sum_seconds / 1000000, (uint64_t)TASKS * WAIT_SECONDS / 1000000);

        char line[100];
        char *text = NULL;
        (void)snprintf(line, sizeof line, "wait_seconds_sum{pool=\"bobbin\"} %ju.%09ju\n",
                       (uintmax_t)metrics.wait.sum_seconds,
                       (uintmax_t)metrics.wait.sum_nanoseconds);
        EXPECT_OK(bobbin_prometheus(&pool, 1, &text));
        EXPECT(strstr(text, line) != NULL);
        free(text);
        EXPECT_OK(bobbin_drain(pool, BOBBIN_FOREVER));
    }
    pool_finish(pool);
}
