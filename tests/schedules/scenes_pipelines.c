/* Pipelines: no ready item is left behind, and no thread that could take one. */
#include "stage.h"

#include "pipelines/audit.h"

static int wander(audit *self, unsigned step, unsigned item)
{
    (void)self, (void)step, (void)item;
    if (scheduler_choose(3) == 0)
        spin_for(BOBBIN_US(scheduler_choose(60)));
    return 0;
}

static audit any_pipeline(void)
{
    static const char *const shapes[] = {"s", "sp", "ss", "sps", "ssp", "spsps"};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(1 + scheduler_choose(3)));
    return (audit){.shape = shapes[scheduler_choose(COUNT_OF(shapes))],
                   .items = scheduler_choose(7),
                   .in_flight = scheduler_choose(4),
                   .visit = wander,
                   .pool = pool};
}

SCENE(a_pipeline_finishes_whatever_the_pool_is_doing)
{
    gate door = {0};
    audit run = any_pipeline();
    outsider caller;
    if (scheduler_choose(2) == 0)
        EXPECT_OK(bobbin_execute(run.pool, task_pass_gate, &door));
    outsider_start(&caller, audit_run_whole, &run);
    wander(NULL, 0, 0);
    switch (scheduler_choose(5)) {
    case 0:
        bobbin_shutdown(run.pool);
        break;
    case 1:
        bobbin_shutdown_now(run.pool, NULL, NULL);
        break;
    case 2:
        bobbin_pause(run.pool);
        break;
    default:
        EXPECT_OK(bobbin_execute(run.pool, task_pass_gate, &door));
    }
    outsider_join(&caller);
    gate_open(&door);
    bobbin_destroy(run.pool);
}

static int fail_from_third_item(audit *self, unsigned step, unsigned item)
{
    wander(self, step, item);
    return item >= 2 && step == *(unsigned *)self->context ? (int)item : 0;
}

SCENE(the_earliest_error_ends_a_pipeline_while_its_pool_is_destroyed)
{
    audit run = any_pipeline();
    run.shape = "spsp";
    run.items = UINT32_MAX;
    run.visit = fail_from_third_item;
    run.context = &(unsigned){scheduler_choose(4)};
    EXPECT_OK(bobbin_execute(run.pool, audit_run, &run));
    bobbin_destroy(run.pool);
    EXPECT_EQ(run.result, 2);
    EXPECT_EQ(latch_count(&run.finished), 2);
}

enum {
    WIDTH = 3
};

static int meet_across_stages(audit *self, unsigned step, unsigned item)
{
    wander(self, step, item);
    if (step + item == self->items - 1) {
        latch_raise(self->context);
        latch_await(self->context, WIDTH);
    }
    return 0;
}

SCENE(every_ready_stage_gets_a_thread)
{
    audit run = {.shape = scheduler_choose(2) == 0 ? "sss" : "sps",
                 .items = WIDTH + scheduler_choose(4),
                 .in_flight = WIDTH + scheduler_choose(2),
                 .visit = meet_across_stages,
                 .context = &(latch){0},
                 .pool = pool_of(bobbin_config_fixed(WIDTH))};
    if (scheduler_choose(2) == 0)
        audit_run_whole(&run);
    else
        EXPECT_OK(bobbin_invoke(run.pool, audit_run_whole, &run, NULL));
    bobbin_destroy(run.pool);
}

/* The end of the first item makes both the source and the last stage ready. */
static int meet_behind_first_item(audit *self, unsigned step, unsigned item)
{
    if (step == 2 && item == 0)
        spin_for(BOBBIN_US(200));
    if ((step == 2 && item == 1) || (step == 0 && item == 2)) {
        latch_raise(self->context);
        latch_await(self->context, 2);
    }
    return 0;
}

RACY_SCENE(a_thread_that_takes_one_of_two_ready_items_calls_another)
{
    audit run = {.shape = "sps",
                 .items = 3,
                 .in_flight = 2,
                 .visit = meet_behind_first_item,
                 .context = &(latch){0},
                 .pool = pool_of(bobbin_config_fixed(2))};
    audit_run_whole(&run);
    bobbin_destroy(run.pool);
}

static int await_earlier_items(audit *self, unsigned step, unsigned item)
{
    if (step == 0 && item == self->items - 1)
        latch_await(&self->finished, item);
    if (step == 1 && scheduler_choose(3) == 0)
        EXPECT_OK(bobbin_execute(self->pool, task_pass_gate, self->context));
    return wander(self, step, item);
}

SCENE(items_come_out_while_the_source_waits_and_tasks_arrive)
{
    gate door = {0};
    audit run = any_pipeline();
    run.visit = await_earlier_items;
    run.context = &door;
    audit_run_whole(&run);
    gate_open(&door);
    bobbin_destroy(run.pool);
}
