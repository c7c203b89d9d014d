/* Seeds for property tests. */
#ifndef TESTS_SUPPORT_SEED_H
#define TESTS_SUPPORT_SEED_H

#include "support/random.h"

/* Calls `round` `count` times, each with a seed of its own. If the process fails, crashes or runs
 * out of time meanwhile, stderr names that seed.
 *
 * BOBBIN_SEED in the environment is the first seed, and the rest count up from it. BOBBIN_ROUNDS
 * replaces `count`; raise BOBBIN_TEST_DEADLINE with it. A seed fixes every choice, but not how
 * threads interleave. */
void for_each_seed(unsigned count, void (*round)(rng *random, int variant), int variant);

/* One round, for each platform's seed.c. */
static inline void seed_play(uint64_t seed, void (*round)(rng *random, int variant), int variant)
{
    round(&(rng){seed * (uint64_t)(2 * variant + 1)}, variant);
}

#endif
