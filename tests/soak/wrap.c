/* Starts a pool's counters just short of where they wrap, or would if they were narrower. */
#include "engine/pool.h" /* first, as it configures the public headers */

#include "size.h"
#include "traffic.h"

#include "support/supply.h"
#include "support/support.h"

enum {
    TASKS = 3000,
    MOST_SIGNALS = 16
};

static const uint64_t edges[] = {UINT64_C(1) << 31, UINT64_C(1) << 32, UINT64_C(1) << 63, 0};

static void age_event(struct event *event, rng *random)
{
    store_relaxed(&event->word, 0 - 2 * (1 + rng_below(random, MOST_SIGNALS)));
}

/* The pool has no threads yet. */
static void age_pool(bobbin_pool *pool, uint64_t tasks, rng *random)
{
    pool->roster.departed[COUNT_ACCEPTED] = pool->roster.departed[COUNT_COMPLETED] = tasks;
    age_event(&pool->lifecycle.changed, random);
    age_event(&pool->timers.alarm, random);
}

TEST_EACH(counters_pass_their_limits_under_load, 3 * COUNT_OF(edges))
{
    uint64_t edge = edges[variant / 3];
    rng random = {(uint64_t)variant};
    for (uint64_t round = soak_size(200, 2); round > 0; round--) {
        bobbin_pool *pool = traffic_pool((bobbin_order)(variant % 3));
        age_pool(pool, edge - 1 - rng_below(&random, TASKS / 2), &random);
        traffic_send(pool, TASKS, round);
        EXPECT(bobbin_get_stats(pool).accepted - edge < UINT32_MAX / 4);
        pool_finish(pool);
        expect_nothing_left();
    }
}
