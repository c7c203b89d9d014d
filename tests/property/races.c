/* Whatever races with whatever, each accepted task ends exactly once. */
#include "race.h"

enum {
    ROUNDS = 20
};

static void run_round(rng *random, int variant)
{
    race_plan plan = {.variant = variant,
                      .racers = MOST_RACERS,
                      .acts = 80,
                      .acting_odds = 3,
                      .timer_odds = 6,
                      .shared_teams = SHARED_TEAMS,
                      .long_while = BOBBIN_US(200)};
    race *round = round_open(plan, random);
    if (one_in(random, 4))
        round_open_neighbour(round, random);
    round_run_racers(round, random);
    round_end_pool(round, random);
    round_finish(round);
}

TEST_EACH(each_accepted_task_ends_once, RACE_VARIANTS)
{
    for_each_seed(ROUNDS, run_round, variant);
}
