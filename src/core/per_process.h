/* For state of the whole process, which a fork() may copy in the middle of a change. The child
 * starts it afresh before its first use. */
#ifndef BOBBIN_CORE_PER_PROCESS_H
#define BOBBIN_CORE_PER_PROCESS_H

#include "core/spin.h"

/* Start from zero. */
struct per_process {
    ATOMIC(unsigned) generation, generation_claimed;
};

/* The release and acquire put the reset before any use of the state in this process. */
static inline void per_process_prepare(struct per_process *state, void (*reset)(void))
{
    unsigned generation = os_process_generation();
    if (load_acquire(&state->generation) == generation)
        return;
    if (exchange_relaxed(&state->generation_claimed, generation) != generation) {
        reset();
        store_release(&state->generation, generation);
    }
    for (unsigned turns = 0; load_acquire(&state->generation) != generation;)
        spin_or_nap(&turns);
}

#endif
