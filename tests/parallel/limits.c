/* bobbin_for_with's limits on threads and on the length of a range. */
#include "work.h"

enum {
    THREADS_IN_POOL = 6
};

typedef struct {
    size_t longest;
    unsigned slots;
    atomic_size_t covered;
    atomic_uint running;
} bounds;

static int check_range(void *subject, size_t begin, size_t end, unsigned slot)
{
    bounds *allowed = subject;
    EXPECT(begin < end && end - begin <= allowed->longest);
    EXPECT(slot < allowed->slots && ++allowed->running <= allowed->slots);
    allowed->covered += end - begin;
    allowed->running--;
    return 0;
}

static void limits_round(rng *random, int has_pool)
{
    bobbin_pool *pool = has_pool ? pool_of(bobbin_config_fixed(THREADS_IN_POOL)) : NULL;
    for (int i = 0; i < 50; i++) {
        size_t length = rng_below(random, 2U << rng_below(random, 15));
        size_t begin = rng_below(random, 2) ? SIZE_MAX - length : 3;
        bobbin_loop_limits limits = {.grain = rng_below(random, 2U << rng_below(random, 8)),
                                     .max_range = rng_below(random, 2U << rng_below(random, 8)),
                                     .max_threads = rng_below(random, THREADS_IN_POOL + 3)};
        unsigned most = bobbin_parallelism(pool);
        bounds allowed = {.longest = limits.max_range ? limits.max_range : SIZE_MAX,
                          .slots = limits.max_threads - 1 < most ? limits.max_threads : most};
        EXPECT_EQ(bobbin_for_with(pool, begin, begin + length, &limits, check_range, &allowed), 0);
        EXPECT_EQ(allowed.covered, length);
    }
    if (pool)
        pool_finish(pool);
}

TEST_EACH(no_range_or_slot_passes_its_limit, 2)
{
    for_each_seed(10, limits_round, variant);
}

TEST_EACH(a_loop_gets_all_the_threads_that_it_allows, 3)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(THREADS_IN_POOL));
    meeting place = {.size = 2 + (unsigned)variant};
    bobbin_loop_limits limits = {.max_range = 1, .max_threads = place.size};
    EXPECT_EQ(bobbin_for_with(pool, 0, place.size, &limits, body_meet, &place), 0);
    pool_finish(pool);
}

static int fail_at_once(void *calls, size_t begin, size_t end, unsigned slot)
{
    (void)begin, (void)end, (void)slot;
    return ++*(int *)calls;
}

TEST(one_thread_starts_no_worker_and_stops_at_an_error)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(THREADS_IN_POOL));
    bobbin_loop_limits limits = {.max_range = 1, .max_threads = 1};
    int calls = 0;
    EXPECT_EQ(bobbin_for_with(pool, 0, 1000, &limits, fail_at_once, &calls), 1);
    EXPECT_EQ(calls, 1);
    EXPECT_STAT(pool, largest, 0);
    pool_finish(pool);
}

TEST(the_limits_may_be_null_but_the_body_may_not)
{
    bounds allowed = {.longest = SIZE_MAX, .slots = 1};
    EXPECT_EQ(bobbin_for_with(NULL, 0, 10, NULL, check_range, &allowed), 0);
    EXPECT_EQ(allowed.covered, 10);
    EXPECT_EQ(bobbin_for_with(NULL, 0, 10, NULL, NULL, NULL), BOBBIN_INVALID);
}
