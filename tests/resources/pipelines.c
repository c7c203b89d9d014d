/* A pipeline's memory does not grow with its stream, and it needs no thread. */
#include "support/supply.h"

#include "pipelines/audit.h"

TEST(a_pipeline_has_flat_memory)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    EXPECT_OK(bobbin_prestart(pool, 3));
    size_t before = memory_peak();
    audit_run_whole(&(audit){.shape = "sps", .items = 100000, .pool = pool});
    EXPECT_MEMORY_UNDER(memory_peak() - before, 8192);
    bobbin_destroy(pool);
    expect_nothing_left();
}

TEST_EACH(a_pipeline_runs_whole_or_not_at_all_in_a_shortage, RESOURCE_KINDS)
{
    for (long grants = 0; grants < 5; grants++) {
        audit run = {.shape = "sps", .items = 100, .pool = pool_of(bobbin_config_fixed(3))};
        supply_limit((resource)variant, grants);
        bool starts = variant == THREADS || grants != 0;
        EXPECT_EQ(audit_run(&run), starts ? BOBBIN_OK : BOBBIN_NO_RESOURCES);
        supply_restore((resource)variant);
        EXPECT_EQ(latch_count(&run.finished), starts ? run.items : 0);
        bobbin_destroy(run.pool);
        expect_nothing_left();
    }
}
