#include "support/seed.h"

#include "support/expect.h"
#include "support/setting.h"
#include "support/windows/report.h"

void for_each_seed(unsigned count, void (*round)(rng *random, int variant), int variant)
{
    uint64_t rounds = setting_number("BOBBIN_ROUNDS", count);
    uint64_t first = setting_number("BOBBIN_SEED", 1);
    EXPECT(rounds > 0);
    report->in_round = true;
    for (report->seed = first; report->seed - first < rounds; report->seed++)
        seed_play(report->seed, round, variant);
    report->in_round = false;
}
