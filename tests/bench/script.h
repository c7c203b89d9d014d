/* Threads on the simulated machine that each take one step, at a set time. Virtual time is exact,
 * so it orders them as a gate would. */
#ifndef TESTS_BENCH_SCRIPT_H
#define TESTS_BENCH_SCRIPT_H

#include "machine/machine.h"
#include "support/expect.h"
#include "support/test.h"

#include <pthread.h>

/* A step's time includes a few calls and hits of the test's own. */
#define EXPECT_ABOUT(actual, expected)                                  \
    do {                                                                \
        const picoseconds excess = (actual) - (expected);               \
        if (excess < 0 || excess >= NS(3))                              \
            FAIL("%s is %.2f ns off", #actual, (double)excess / NS(1)); \
    } while (0)

struct step {
    void (*act)(void);
    picoseconds at; /* from the start of the script */
    picoseconds took;
    picoseconds origin;
    pthread_t thread;
};

__attribute__((no_sanitize("thread"))) static inline void *take_step(void *arg)
{
    struct step *step = arg;
    machine_compute(step->origin + step->at - machine_time());
    const picoseconds start = machine_time();
    step->act();
    step->took = machine_time() - start;
    return NULL;
}

/* The caller sleeps meanwhile. */
static inline void play(struct step *steps, size_t count)
{
    const picoseconds origin = machine_time() + US(1000);
    for (size_t i = 0; i < count; i++) {
        steps[i].origin = origin;
        EXPECT_EQ(pthread_create(&steps[i].thread, NULL, take_step, &steps[i]), 0);
    }
    for (size_t i = 0; i < count; i++)
        EXPECT_EQ(pthread_join(steps[i].thread, NULL), 0);
}

#endif
