/* What groups cost, at scale and when memory runs out. */
#include "support/supply.h"

#include "groups/team.h"

#if UNDER_TOOL
#define SERIAL_GROUPS 10000
#define ORDERED_ITEMS 100000
#else
#define SERIAL_GROUPS 100000
#define ORDERED_ITEMS 2000000
#endif

enum {
    IDLE_GROUP_BYTES = 256,
    STEPS = 5,
    WINDOW = 64
};

static struct strand {
    bobbin_group *group;
    int steps; /* Not atomic: the group must order its members' writes. */
} strands[SERIAL_GROUPS];

struct step {
    struct strand *strand;
    int number;
};

static int take_step(void *arg)
{
    struct step *step = arg;
    EXPECT_EQ(step->strand->steps++, step->number);
    return 0;
}

static void submit_steps(bobbin_pool *pool, struct strand *strand)
{
    for (struct step step = {strand, 0}; step.number < STEPS; step.number++) {
        bobbin_task task = {take_step, &step, sizeof step, .group = strand->group};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
}

TEST(many_serial_groups_keep_their_order_and_are_small_when_idle)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    EXPECT_OK(bobbin_prestart(pool, 2));
    size_t budget = memory_in_use() + (size_t)SERIAL_GROUPS * IDLE_GROUP_BYTES;
    for (size_t i = 0; i < SERIAL_GROUPS; i++)
        strands[i].group = group_of(pool, SERIAL);
    EXPECT_MEMORY_UNDER(memory_in_use(), budget);
    for (size_t i = 0; i < SERIAL_GROUPS; i++)
        submit_steps(pool, &strands[i]);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    AWAIT(memory_in_use() <= budget + DRAINED_POOL_BYTES);
    for (size_t i = 0; i < SERIAL_GROUPS; i++) {
        EXPECT_EQ(strands[i].steps, STEPS);
        bobbin_group_destroy(strands[i].group);
    }
    pool_finish(pool);
    expect_nothing_left();
}

static int echo_number(void *number)
{
    return (int)(intptr_t)number;
}

static void submit_number(team *crew, intptr_t number)
{
    bobbin_task task = {echo_number, (void *)number, .group = crew->group};
    EXPECT_OK(bobbin_submit(crew->pool, &task, NULL));
}

static void collect_number(team *crew, intptr_t number)
{
    bobbin_future *ended = NULL;
    int result = -1;
    EXPECT_OK(bobbin_group_next(crew->group, BOBBIN_FOREVER, &ended));
    bobbin_future_wait(ended, 0, &result);
    EXPECT_EQ(result, number);
    bobbin_future_release(ended);
}

TEST(a_stream_passes_a_window_in_order_and_in_flat_memory)
{
    team crew = {0};
    team_start(&crew, bobbin_config_fixed(2),
               GROUP(.window = WINDOW, .collect = BOBBIN_COLLECT_IN_ORDER));
    team_occupy(&crew, 0);
    for (intptr_t i = 1; i < WINDOW; i++)
        submit_number(&crew, i);
    AWAIT_STAT(crew.pool, completed, WINDOW - 1);
    EXPECT_STATUS(team_submit(&crew, LAST), BOBBIN_REJECTED);
    gate_open(&crew.hold);
    for (intptr_t i = 0; i < ORDERED_ITEMS; i++) {
        collect_number(&crew, i);
        if (i + WINDOW < ORDERED_ITEMS)
            submit_number(&crew, i + WINDOW);
    }
    EXPECT_NO_NEXT(&crew, 0, BOBBIN_EMPTY);
    EXPECT_MEMORY_UNDER(memory_peak(), (size_t)4 * EMPTY_POOL_BYTES);
    team_finish(&crew);
    expect_nothing_left();
}

/* The pool or the group goes first. */
TEST_EACH(a_race_of_three_leaves_nothing, 2)
{
    team crew = {0};
    team_start(&crew, bobbin_config_fixed(3), AS_COMPLETED);
    team_add_sleeper(&crew, 0);
    team_add_sleeper(&crew, 1);
    team_add(&crew, 2, 3);
    EXPECT_NEXT(&crew, 2, BOBBIN_OK);
    bobbin_group_cancel(crew.group);
    if (variant)
        pool_finish(crew.pool);
    bobbin_group_detach(crew.group);
    if (!variant)
        pool_finish(crew.pool);
    expect_nothing_left();
}

TEST(without_memory_there_is_no_group)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_group *group = (bobbin_group *)pool;
    supply_limit(MEMORY, 0);
    EXPECT_STATUS(bobbin_group_create(&group, pool, NULL), BOBBIN_NO_RESOURCES);
    EXPECT(group == NULL);
    pool_finish(pool);
    expect_nothing_left();
}

static unsigned submit_what_fits(team *crew, latch *runs)
{
    unsigned accepted = 0;
    bobbin_task task = {task_raise_latch, runs, .group = crew->group};
    for (int i = 0; i < 300; i++) {
        bobbin_status status = bobbin_submit(crew->pool, &task, NULL);
        EXPECT(status == BOBBIN_OK || status == BOBBIN_NO_RESOURCES);
        accepted += status == BOBBIN_OK;
    }
    return accepted;
}

/* Returns whether memory ran out. */
static bool group_lives_on(long grants, const bobbin_config *config, unsigned limit)
{
    team crew = {0};
    latch runs = {0};
    team_start(&crew, *config, GROUP(.limit = limit, .collect = BOBBIN_COLLECT_IN_ORDER));
    EXPECT_OK(bobbin_prestart(crew.pool, 2));
    bobbin_pause(crew.pool);
    supply_limit(MEMORY, grants);
    unsigned accepted = submit_what_fits(&crew, &runs);
    EXPECT_EQ(bobbin_group_pending(crew.group), accepted);
    bobbin_resume(crew.pool);
    for (unsigned i = 0; i < accepted; i++)
        EXPECT_OK((bobbin_status)task_collect_one(&crew));
    EXPECT_WAIT(&crew, BOBBIN_OK, 0);
    EXPECT_EQ(latch_count(&runs), accepted);
    team_finish(&crew);
    expect_nothing_left();
    return supply_restore(MEMORY) > 0;
}

/* A held member that was accepted must not need memory when its turn comes. */
TEST_EACH(a_group_loses_nothing_wherever_memory_runs_out, 3 * ORDERS)
{
    const unsigned limits[] = {0, 1, 100};
    bobbin_config config = bobbin_config_fixed(2);
    config.order = (bobbin_order)(variant % ORDERS);
    long grants = 0;
    while (group_lives_on(grants, &config, limits[variant / ORDERS]))
        grants++;
    EXPECT(grants > 0);
}
