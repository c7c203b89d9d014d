/* Workers' numbers. */
#include "support/support.h"

TEST(outside_a_worker_there_is_no_pool_or_number)
{
    EXPECT(bobbin_current_pool() == NULL);
    EXPECT_EQ(bobbin_worker_index(), -1);
}

TEST(a_worker_takes_the_lowest_free_number)
{
    bobbin_config config = bobbin_config_cached();
    config.keep_alive = BOBBIN_MS(1);
    bobbin_pool *pool = pool_of(config);
    gate hold = {0};
    gate early = {0};
    probe tasks[6] = {0};
    static const int numbers[] = {0, 1, 2, 3, 1, 4};
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        if (i == 4) {
            gate_open(&early);
            AWAIT(!thread_exists(tasks[1].thread));
        }
        probe_occupy(pool, &tasks[i], i == 1 ? &early : &hold);
        EXPECT_EQ(tasks[i].worker, numbers[i]);
    }
    gate_open(&hold);
    pool_finish(pool);
}
