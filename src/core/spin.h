/* Spinning that is brief, bounded by the clock, and given up where it does not pay.
 *
 * Nothing here yields. On a machine that has other work a yield costs a whole time slice, where a
 * sleep costs only its wake-up. */
#ifndef BOBBIN_CORE_SPIN_H
#define BOBBIN_CORE_SPIN_H

#include "os/os.h"

/* About two sleeps and wake-ups. Any less, and two threads that take turns could never get from
 * both sleeping to both spinning. */
#define SPIN_LIMIT BOBBIN_US(30)

/* How spinning has gone lately for one thread at one kind of wait. After each spin that fails, it
 * sits out twice as many waits as before; one that pays clears the slate. Start from zero. */
struct spin_state {
    uint16_t penalty;
    uint16_t waits_to_sit_out;
};

/* Call once for each wait. False for NULL, which stands for a machine with one CPU. */
INTERNAL bool spin_is_worthwhile(struct spin_state *state);
INTERNAL void spin_learn(struct spin_state *state, bool paid);

/* If it is worthwhile, polls until `ready(subject)` or time is up. True if it saw that. */
INTERNAL bool spin_until(struct spin_state *state, bool (*ready)(void *), void *subject);

/* Touches no shared memory for that long. */
INTERNAL void spin_quietly(int64_t duration);

/* One turn of a wait for a thread that is a few instructions from the end of a step. If that thread
 * has lost its CPU, the wait turns to naps, which let a thread of any priority run. To be woken
 * instead, the waiter would have to charge every such step a fence. Start `*turns` from zero. */
INTERNAL void spin_or_nap(unsigned *turns);

#endif
