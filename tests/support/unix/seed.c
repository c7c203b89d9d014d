/* The rounds run in a child process, and note each seed in memory that the parent shares. So the
 * parent can name the seed however the child ends: by an assertion, a sanitizer or a hang. */
#include "support/seed.h"

#include "support/expect.h"
#include "support/setting.h"
#include "support/test.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* After a stuck AWAIT has named its condition, and before the whole test is killed. */
enum {
    ROUND_DEADLINE_SECONDS = TEST_DEADLINE_SECONDS * 3 / 5
};

static void await_rounds(pid_t child, const uint64_t *seed)
{
    int status = 0;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    if (status == 0)
        return;
    bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    (void)fprintf(stderr, "The round with BOBBIN_SEED=%" PRIu64 " %s\n", *seed,
                  hung ? "hung" : "failed");
    _exit(EXIT_FAILURE);
}

void for_each_seed(unsigned count, void (*round)(rng *random, int variant), int variant)
{
    uint64_t rounds = setting_number("BOBBIN_ROUNDS", count);
    uint64_t *seed =
        mmap(NULL, sizeof *seed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(seed != MAP_FAILED && rounds > 0);
    *seed = setting_number("BOBBIN_SEED", 1);

    pid_t child = fork();
    EXPECT(child >= 0);
    if (child > 0) {
        await_rounds(child, seed);
        munmap(seed, sizeof *seed);
        return;
    }
    (void)signal(SIGALRM, SIG_DFL);
    for (uint64_t i = 0; i < rounds; i++) {
        *seed += i > 0;
        alarm(ROUND_DEADLINE_SECONDS);
        seed_play(*seed, round, variant);
    }
    exit(EXIT_SUCCESS);
}
