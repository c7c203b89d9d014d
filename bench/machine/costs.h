/* What things cost on the simulated machine. docs/benchmarks.md repeats the main ones. */
#ifndef MACHINE_COSTS_H
#define MACHINE_COSTS_H

#include <stdint.h>

typedef int64_t picoseconds;

#define NS(count) (INT64_C(1000) * (count))
#define US(count) (NS(1000) * (count))
/* Far from overflow, so that a cost can be added to it. */
#define NEVER (INT64_MAX / 2)

static const struct {
    /* A core by itself. Arithmetic is free. */
    picoseconds access, call, locked, pause, clock, allocation;

    /* A request travels to a line, waits its turn there, and the line travels back. */
    picoseconds travel;
    picoseconds written_turn; /* if the line was written, or is about to be */
    picoseconds clean_turn;
    picoseconds store_buffer; /* how far a core may run ahead of its stores */

    picoseconds system_call, thread_start, timer_slack;
    picoseconds wake_sent, wake_delay;     /* for the waker; until the sleeper runs */
    picoseconds interrupt_sent, interrupt; /* for the sender; for each core that gets one */
} COST = {
    .access = NS(1) / 4,
    .call = NS(1) / 2,
    .locked = NS(4),
    .pause = NS(20),
    .clock = NS(20),
    .allocation = NS(10),

    .travel = NS(30),
    .written_turn = NS(30),
    .clean_turn = NS(2),
    .store_buffer = NS(120),

    .system_call = NS(300),
    .thread_start = US(15),
    .timer_slack = US(50),
    .wake_sent = NS(1500),
    .wake_delay = US(8),
    .interrupt_sent = NS(100),
    .interrupt = US(1),
};

static inline picoseconds later(picoseconds one, picoseconds other)
{
    return one > other ? one : other;
}

#endif
