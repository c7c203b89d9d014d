/* Long streams through one pool, whose memory must be as small after the last as after the first.
 */
#include "size.h"
#include "traffic.h"

#include "support/supply.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LAPS = 10,
    /* Each of the threads that have come and gone may have left a page for its successor. */
    IDLE_BYTES = 4 * EMPTY_POOL_BYTES,
    MOST_BYTES = TRAFFIC_MOST_QUEUED * 128
};

static void stream(bobbin_order order, uint64_t tasks)
{
    bobbin_pool *pool = traffic_pool(order);
    for (uint64_t lap = 0; lap < LAPS; lap++) {
        traffic_send(pool, tasks / LAPS, lap);
        AWAIT(memory_in_use() < IDLE_BYTES);
    }
    bobbin_stats stats = bobbin_get_stats(pool);
    pool_finish(pool);
    expect_nothing_left();
    EXPECT_MEMORY_UNDER(memory_peak(), MOST_BYTES);
    printf("%" PRIu64 " accepted, %" PRIu64 " completed, %" PRIu64 " dropped; at most %zu bytes\n",
           stats.accepted, stats.completed, stats.dropped, memory_peak());
}

TEST(a_billion_tasks_race_resizing_cancellation_and_timers)
{
    stream(BOBBIN_FIFO, soak_size(1000000000, LAPS));
}

TEST_EACH(the_other_orders_keep_up, ORDERS - 1)
{
    stream((bobbin_order)(BOBBIN_LIFO + variant), soak_size(30000000, LAPS));
}

TEST(one_cpu_is_enough)
{
    process_use_one_cpu();
    stream(BOBBIN_FIFO, soak_size(100000000, LAPS));
}
