/* The simulator and a real pool, side by side through random scenarios. */
#include "real_pool.h"
#include "simulated_pool.h"

#include "support/expect.h"
#include "support/seed.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    SCENARIOS = 40,
    STEPS = 50,
    MOST_SIZE = 5
};

/* Every policy, with each growth rule. */
static scenario_settings random_settings(rng *random, int variant)
{
    scenario_settings settings = {.policy = (bobbin_policy)(variant / 2),
                                  .growth = (bobbin_growth)(variant % 2)};
    settings.max = 1 + rng_below(random, MOST_SIZE - 1);
    settings.core = rng_below(random, settings.max + 1);
    settings.capacity = rng_below(random, 6) == 0 ? BOBBIN_UNBOUNDED : rng_below(random, MOST_SIZE);
    settings.order = (bobbin_order)rng_below(random, 3);
    settings.core_timeout = rng_below(random, 4) == 0;
    return settings;
}

static unsigned any_of(rng *random, const id_list *list)
{
    return list->ids[rng_below(random, (unsigned)list->count)];
}

static scenario_step any_step(rng *random, bobbin_order order, const step_outcome *state)
{
    unsigned roll = rng_below(random, 100);
    if (roll < 22 && state->running.count > 0)
        return (scenario_step){STEP_FINISH, any_of(random, &state->running)};
    if (roll < 27 && state->queued.count > 0)
        return (scenario_step){STEP_REMOVE, any_of(random, &state->queued)};
    if (roll < 78)
        return (scenario_step){STEP_EXECUTE, order == BOBBIN_PRIORITY ? rng_below(random, 4) : 0};
    if (roll < 88)
        return (scenario_step){roll % 2 ? STEP_SET_CORE : STEP_SET_MAX,
                               rng_below(random, MOST_SIZE + 1)};
    if (roll < 91)
        return (scenario_step){STEP_CORE_TIMEOUT, rng_below(random, 2)};
    if (roll < 98)
        return (scenario_step){roll < 93 ? STEP_PRESTART : STEP_TIMEOUT, 0};
    return (scenario_step){roll % 2 ? STEP_SHUTDOWN : STEP_SHUTDOWN_NOW, 0};
}

/* The simulator has one submitter, which can submit no more while it is blocked. And it is a race
 * whether new threads take from the queue before or after that submitter adds to it. */
static bool has_one_outcome(scenario_step step, const step_outcome *state)
{
    bool grows = step.kind == STEP_SET_MAX && step.operand > state->threads;
    return !state->blocked || (step.kind != STEP_EXECUTE && !(grows && state->queued.count > 0));
}

static scenario_step random_step(rng *random, bobbin_order order, const step_outcome *state)
{
    scenario_step step = any_step(random, order, state);
    return has_one_outcome(step, state) ? step : random_step(random, order, state);
}

static char *line_after(const scenario_driver *driver, void *executor, scenario_step step,
                        step_outcome *outcome)
{
    *outcome = (step_outcome){0};
    driver->step(executor, step, outcome);
    return format_step(step, outcome);
}

static void play_on_both(rng *random, int variant)
{
    scenario_settings settings = random_settings(random, variant);
    void *real = plain_task_driver.open(&settings);
    void *simulated = simulator_driver.open(&settings);
    EXPECT(real && simulated);
    step_outcome state = {0};
    for (int i = 0; i < STEPS; i++) {
        scenario_step step = random_step(random, settings.order, &state);
        char *simulated_line = line_after(&simulator_driver, simulated, step, &state);
        char *real_line = line_after(&plain_task_driver, real, step, &state);
        EXPECT_STR(simulated_line, real_line);
        free(simulated_line);
        free(real_line);
    }
    plain_task_driver.close(real);
    simulator_driver.close(simulated);
}

TEST_EACH(the_simulator_does_what_a_real_pool_does, 10)
{
    for_each_seed(SCENARIOS, play_on_both, variant);
}
