/* An event count: a condition variable that is tied to no lock. Start from zero.
 *
 * A waiter reads the epoch, checks its condition, and waits for the epoch to change. A signal after
 * that read makes the wait return, whether it had begun or not. The word holds the epoch, and a bit
 * that a waiter sets before it sleeps, so a signal makes a system call only for a sleeper. Both
 * change the word by compare-and-swap: either the signal sees the bit, or the waiter sees the new
 * epoch.
 *
 * A signal accesses the word once, so a waiter may free it as soon as it returns. */
#ifndef BOBBIN_CORE_EVENT_H
#define BOBBIN_CORE_EVENT_H

#include "core/lock.h"
#include "core/spin.h"

struct event {
    os_word word;
};

INTERNAL uint32_t event_epoch(struct event *event);
INTERNAL void event_signal(struct event *event);

/* The waits return false if the deadline came first. `spin` may be NULL. */

INTERNAL bool event_wait(struct event *event, uint32_t epoch, int64_t deadline,
                         struct spin_state *spin);

/* Waits with `lock` released, for a signal that is made under it. */
INTERNAL bool event_wait_unlocking(struct event *event, struct lock *lock, int64_t deadline,
                                   struct spin_state *spin);

#endif
