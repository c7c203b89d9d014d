#include "core/spin.h"

#include "os/cpu.h"

#define SHORTEST_NAP BOBBIN_US(16)

enum {
    POLLS_PER_CLOCK_READ = 32,
    /* Where spinning never pays, this leaves it about 0.1 us a wait. */
    LARGEST_PENALTY = 255,
    TURNS_BEFORE_NAPS = 256,
    MOST_NAP_DOUBLINGS = 6
};

bool spin_is_worthwhile(struct spin_state *state)
{
    if (!state || state->waits_to_sit_out == 0)
        return state != NULL;
    state->waits_to_sit_out--;
    return false;
}

void spin_learn(struct spin_state *state, bool paid)
{
    if (paid)
        state->penalty = 0;
    else if (state->penalty < LARGEST_PENALTY)
        state->penalty = (uint16_t)(state->penalty * 2 + 1);
    state->waits_to_sit_out = state->penalty;
}

static ALWAYS_INLINE bool poll_briefly(bool (*ready)(void *), void *subject)
{
    for (unsigned i = 0; i < POLLS_PER_CLOCK_READ; i++) {
        if (ready(subject))
            return true;
        cpu_relax();
    }
    return false;
}

ALWAYS_INLINE bool spin_until(struct spin_state *state, bool (*ready)(void *), void *subject)
{
    if (!spin_is_worthwhile(state))
        return false;
    bool seen = poll_briefly(ready, subject);
    bool in_time = true;
    for (int64_t limit = seen ? 0 : os_stopwatch() + SPIN_LIMIT; !seen && in_time;) {
        seen = poll_briefly(ready, subject);
        /* What turns up after a preemption would have come sooner by a wake-up. */
        in_time = os_stopwatch() < limit;
    }
    spin_learn(state, in_time);
    return seen;
}

void spin_quietly(int64_t duration)
{
    int64_t end = os_stopwatch() + duration;
    do
        cpu_relax();
    while (os_stopwatch() < end);
}

OUT_OF_LINE void spin_or_nap(unsigned *turns)
{
    if (*turns < TURNS_BEFORE_NAPS)
        cpu_relax();
    else
        os_nap(SHORTEST_NAP << (*turns - TURNS_BEFORE_NAPS));
    *turns += *turns < TURNS_BEFORE_NAPS + MOST_NAP_DOUBLINGS;
}
