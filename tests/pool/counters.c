/* What bobbin_get_stats counts. */
#include "support/support.h"

TEST(each_outcome_has_its_counter)
{
    busy_pool busy = {.queued = {{.returns = 1}, {.returns = 2}}};
    busy_saturate(&busy, 4, BOBBIN_POLICY_ABORT);
    static const bobbin_policy policies[] = {BOBBIN_POLICY_ABORT, BOBBIN_POLICY_ABORT,
                                             BOBBIN_POLICY_CALLER_RUNS, BOBBIN_POLICY_DISCARD};
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        RECONFIGURE(busy.pool, policy, policies[i]);
        EXPECT_STATUS(bobbin_execute(busy.pool, task_nothing, NULL),
                      i < 2 ? BOBBIN_REJECTED : BOBBIN_OK);
    }
    EXPECT_STATUS(bobbin_execute(busy.pool, NULL, NULL), BOBBIN_INVALID);
    EXPECT_EQ(bobbin_remove_if(busy.pool, match_arg, &busy.queued[3]), 1);
    EXPECT_STAT(busy.pool, active, 1);
    EXPECT_STAT(busy.pool, queued, 3);
    EXPECT_STAT(busy.pool, completed, 0);

    gate_open(&busy.hold);
    EXPECT_OK(bobbin_wait_idle(busy.pool, BOBBIN_FOREVER));
    bobbin_stats stats = bobbin_get_stats(busy.pool);
    EXPECT_EQ(stats.accepted, 7);
    EXPECT_EQ(stats.completed, 4);
    EXPECT_EQ(stats.failed, 2);
    EXPECT_EQ(stats.dropped, 2);
    EXPECT_EQ(stats.caller_ran, 1);
    EXPECT_EQ(stats.rejected, 2);
    EXPECT_EQ(stats.threads, 1);
    EXPECT_EQ(stats.active + stats.queued + stats.held + stats.scheduled + stats.steals, 0);
    busy_finish(&busy);
}

TEST_EACH(a_task_is_counted_by_the_time_its_future_is_ready, 2)
{
    bobbin_config config = config_of(0, 2, 0, BOBBIN_POLICY_BLOCK);
    bool workers_retire = variant == 1;
    config.keep_alive = workers_retire ? 0 : BOBBIN_FOREVER;
    bobbin_pool *pool = pool_of(config);
    for (int count = 1; count <= 500; count++) {
        EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
        bobbin_stats stats = bobbin_get_stats(pool);
        EXPECT_EQ(stats.accepted, count);
        EXPECT_EQ(stats.completed, count);
        EXPECT_EQ(stats.active, 0);
    }
    pool_finish(pool);
}

enum {
    STREAM = 50000
};

static int submit_stream(void *pool)
{
    for (int i = 0; i < STREAM; i++)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    return 0;
}

enum {
    SUBMITS_OF_A_VISITOR = 500
};

static int submit_and_leave(void *pool)
{
    for (int i = 0; i < SUBMITS_OF_A_VISITOR; i++)
        EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
    return 0;
}

/* Each starts while others are at work, and may take over the counters of one that has ended. */
TEST(threads_that_come_and_go_are_counted_exactly)
{
    outsider visitors[6];
    const size_t visits = 20 * COUNT_OF(visitors);
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    for (size_t visit = 0; visit < visits + COUNT_OF(visitors); visit++) {
        outsider *visitor = &visitors[visit % COUNT_OF(visitors)];
        if (visit >= COUNT_OF(visitors))
            outsider_join(visitor);
        if (visit < visits)
            outsider_start(visitor, submit_and_leave, pool);
    }
    EXPECT_STAT(pool, accepted, visits * SUBMITS_OF_A_VISITOR);
    pool_finish(pool);
}

TEST(snapshots_under_load_are_plausible_and_never_go_back)
{
    bobbin_pool *pool = pool_of(config_of(1, 3, 64, BOBBIN_POLICY_BLOCK));
    outsider producer;
    outsider_start(&producer, submit_stream, pool);
    for (bobbin_stats last = {0}; last.completed < STREAM;) {
        bobbin_stats stats = bobbin_get_stats(pool);
        EXPECT(stats.accepted >= last.accepted && stats.completed >= last.completed);
        EXPECT(stats.completed + stats.queued <= stats.accepted);
        EXPECT(stats.active <= stats.threads && stats.threads <= stats.largest);
        EXPECT(stats.largest <= 3 && stats.queued <= 64 + stats.threads);
        last = stats;
        EXPECT_OK(bobbin_sleep(BOBBIN_US(20)));
    }
    outsider_join(&producer);
    pool_finish(pool);
}
