/* What tasks that come after others cost, and what they do when memory runs out. */
#include "support/supply.h"

#include "graph/after.h"

enum {
    DEPENDENTS = UNDER_TOOL ? 20000 : 300000,
    MANY_SOURCES = 100
};

/* Each is cancelled, or needs only its other source. */
TEST_EACH(dependents_that_have_ended_leave_nothing_on_an_open_promise, 2)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    pledge open = pledge_make();
    for (int i = 0; i < DEPENDENTS; i++) {
        pledge other = pledge_make();
        bobbin_task task = {
            .run = task_nothing, AFTER(open.future, other.future), .after_mode = BOBBIN_AFTER_ANY};
        bobbin_future *future;
        EXPECT_OK(bobbin_submit(pool, &task, &future));
        if (variant)
            EXPECT_OK(bobbin_future_cancel(future));
        pledge_end(other, 0);
        bobbin_future_release(future);
        if (i % 256 == 0)
            EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    }
    EXPECT_MEMORY_UNDER(memory_peak(), 4 * (size_t)EMPTY_POOL_BYTES);
    pool_finish(pool);
    pledge_end(open, 0);
    expect_nothing_left();
}

static int build_and_wait_in_a_shortage(void *grants)
{
    bobbin_pool *pool = bobbin_current_pool();
    bobbin_future *sources[MANY_SOURCES];
    bobbin_future *last;
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing}, &sources[0]));
    for (size_t i = 1; i < MANY_SOURCES; i++)
        sources[i] = sources[0];
    supply_limit(MEMORY, *(long *)grants);
    bobbin_task task = {.run = task_nothing, .after = sources, .after_count = MANY_SOURCES};
    bobbin_status status = bobbin_submit(pool, &task, &last);
    if (status == BOBBIN_OK)
        status = future_finish(last);
    pledge made;
    if (status == BOBBIN_OK)
        status = bobbin_promise_create(&made.promise, &made.future);
    if (status == BOBBIN_OK)
        pledge_end(made, 0);
    long refusals = supply_restore(MEMORY);
    EXPECT(status == BOBBIN_OK || (status == BOBBIN_NO_RESOURCES && refusals != 0));
    bobbin_future_release(sources[0]);
    return refusals != 0;
}

TEST(a_graph_that_runs_out_of_memory_says_so_and_loses_nothing)
{
    bobbin_status status = BOBBIN_FAILED;
    long grants = 0;
    for (; status == BOBBIN_FAILED; grants++) {
        bobbin_pool *pool = pool_of(bobbin_config_single());
        status = bobbin_invoke(pool, build_and_wait_in_a_shortage, &grants, NULL);
        pool_finish(pool);
        expect_nothing_left();
    }
    EXPECT_OK(status);
    EXPECT(grants > 3);
}
