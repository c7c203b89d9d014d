/* Statuses, durations and presets. */
#include "support/support.h"

#include <limits.h>
#include <string.h>

TEST(every_status_has_its_own_description)
{
    for (int status = BOBBIN_OK; status <= BOBBIN_STATUS_COUNT; status++) {
        const char *text = bobbin_strerror((bobbin_status)status);
        EXPECT(text != NULL && *text != '\0');
        for (int earlier = BOBBIN_OK; earlier < status; earlier++)
            EXPECT(strcmp(text, bobbin_strerror((bobbin_status)earlier)) != 0);
    }
    EXPECT(bobbin_strerror((bobbin_status)-1) != NULL);
}

TEST(durations_are_constant_nanoseconds)
{
    static const int64_t cases[][2] = {
        {BOBBIN_US(3), 3000},
        {BOBBIN_MS(1 + 2), 3000000},
        {BOBBIN_SEC(3), INT64_C(3000000000)},
        {BOBBIN_SEC(0), 0},
        {BOBBIN_MS(-2), -2000000},
        {BOBBIN_SEC(0.25), 250000000},
        {BOBBIN_SEC(INT_MAX), INT64_C(2147483647000000000)},
        {BOBBIN_SEC(UINT_MAX), INT64_C(4294967295000000000)},
        {BOBBIN_US(INT64_C(9007199254740993)), INT64_C(9007199254740993000)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_EQ(cases[i][0], cases[i][1]);
}

TEST(durations_saturate)
{
    volatile int64_t huge = INT64_MAX / 999;
    EXPECT_EQ(BOBBIN_US(huge), BOBBIN_FOREVER);
    EXPECT_EQ(BOBBIN_SEC(-huge), -BOBBIN_FOREVER);
    EXPECT_EQ(BOBBIN_SEC(BOBBIN_FOREVER), BOBBIN_FOREVER);
    EXPECT_EQ(BOBBIN_MS(INT64_MIN), -BOBBIN_FOREVER);
    EXPECT_EQ(BOBBIN_SEC(1e30), BOBBIN_FOREVER);
}

static void expect_preset(bobbin_config config, unsigned core, unsigned max, size_t capacity)
{
    EXPECT(bobbin_config_error(&config) == NULL);
    EXPECT_EQ(config.core_threads, core);
    EXPECT_EQ(config.max_threads, max);
    EXPECT_EQ(config.queue_capacity, capacity);
    EXPECT_EQ(config.keep_alive, BOBBIN_SEC(60));
    EXPECT_EQ(config.policy, BOBBIN_POLICY_BLOCK);
    EXPECT_EQ(config.order, BOBBIN_FIFO);
    EXPECT_EQ(config.growth, BOBBIN_QUEUE_FIRST);
    EXPECT(!config.core_timeout && !config.block_signals);
}

TEST(the_presets_are_as_documented)
{
    unsigned cpus = bobbin_cpu_count();
    EXPECT(cpus >= 1);
    expect_preset(bobbin_config_default(), cpus, cpus, 65536);
    expect_preset(bobbin_config_fixed(7), 7, 7, BOBBIN_UNBOUNDED);
    expect_preset(bobbin_config_single(), 1, 1, BOBBIN_UNBOUNDED);
    expect_preset(bobbin_config_cached(), 0, UINT_MAX, 0);

    bobbin_pool *pool = NULL;
    EXPECT_OK(bobbin_create(&pool, NULL));
    expect_preset(bobbin_get_config(pool), cpus, cpus, 65536);
    pool_finish(pool);
}

TEST(a_zeroed_config_with_a_thread_is_a_hand_off)
{
    busy_pool busy = {0};
    busy_start(&busy, (bobbin_config){.max_threads = 1}, 0);
    bobbin_task task = {.run = task_nothing};
    EXPECT_STATUS(bobbin_submit_within(busy.pool, &task, 0, NULL), BOBBIN_TIMEOUT);
    busy_finish(&busy);
}
