/* Which stages run at once. Each test hangs unless they do. */
#include "audit.h"

enum {
    THREADS = 4
};

/* The last four items meet, each in a stage of its own. */
static int meet_across_stages(audit *self, unsigned stage, unsigned item)
{
    if (stage + item == self->items - 1) {
        latch_raise(self->context);
        latch_await(self->context, THREADS);
    }
    return 0;
}

/* Long enough, in one variant, for the other threads to decide that they are not needed. */
TEST_EACH(serial_stages_overlap, 2)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(THREADS));
    audit_run_whole(&(audit){.shape = "ssss",
                             .items = variant == 0 ? THREADS : 20000,
                             .visit = meet_across_stages,
                             .context = &(latch){0},
                             .pool = pool});
    pool_finish(pool);
}

static int meet_in_parallel_stage(audit *self, unsigned stage, unsigned item)
{
    if (self->shape[stage] == 'p') {
        latch_raise(self->context);
        latch_await(self->context, (item / THREADS + 1) * THREADS);
    }
    return 0;
}

TEST(a_parallel_stage_uses_every_thread)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(THREADS));
    audit_run_whole(&(audit){.shape = "ssps",
                             .items = 50 * THREADS,
                             .visit = meet_in_parallel_stage,
                             .context = &(latch){0},
                             .pool = pool});
    pool_finish(pool);
}

static int await_earlier_items(audit *self, unsigned stage, unsigned item)
{
    if (stage == 0)
        latch_await(&self->finished, item);
    return 0;
}

TEST_EACH(an_item_comes_out_while_the_source_waits, THREADS)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed((unsigned)variant + 1));
    audit_run_whole(
        &(audit){.shape = "spsps", .items = 200, .visit = await_earlier_items, .pool = pool});
    pool_finish(pool);
}

static int hold_first_item(audit *self, unsigned stage, unsigned item)
{
    if (stage == 1 && item == 0)
        latch_await(&self->begun, self->in_flight);
    return 0;
}

TEST(items_go_on_beginning_behind_a_slow_one)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    audit_run_whole(&(audit){
        .shape = "sps", .items = 100, .in_flight = 30, .visit = hold_first_item, .pool = pool});
    pool_finish(pool);
}

static int stall_source(audit *self, unsigned stage, unsigned item)
{
    if (stage == 0 && item == self->items - 1)
        gate_pass(self->context);
    return 0;
}

TEST(a_pipeline_that_waits_for_its_source_lets_the_other_workers_go)
{
    gate more = {0};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(THREADS));
    audit run = {
        .shape = "sps", .items = 1000, .visit = stall_source, .context = &more, .pool = pool};
    outsider caller;
    outsider_start(&caller, audit_run_whole, &run);
    latch_await(&run.finished, run.items - 1);
    AWAIT(bobbin_get_stats(pool).active <= 1);
    gate_open(&more);
    outsider_join(&caller);
    pool_finish(pool);
}

static int compute_until_told(audit *self, unsigned stage, unsigned item)
{
    (void)item;
    if (stage == 1)
        spin_for(BOBBIN_US(50));
    return gate_is_open(self->context) ? BOBBIN_PIPELINE_END : 0;
}

TEST(an_endless_stream_lets_queued_tasks_run)
{
    gate enough = {0};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    audit run = {.shape = "sp",
                 .items = UINT32_MAX,
                 .in_flight = 100000,
                 .visit = compute_until_told,
                 .context = &enough,
                 .pool = pool};
    EXPECT_OK(bobbin_execute(pool, audit_run, &run));
    AWAIT(bobbin_get_stats(pool).steals != 0);
    for (int i = 0; i < 20; i++)
        EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    gate_open(&enough);
    pool_finish(pool);
}
