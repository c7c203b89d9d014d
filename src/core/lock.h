/* A mutex for short critical sections. Zero is unlocked.
 *
 * A thread that finds it held looks again a few times, ever less often, so that the holder can do a
 * run of operations from its own cache. Then it marks the lock as contended and sleeps, and the
 * unlock that clears the mark wakes one sleeper. That exchange is also the unlock's last access, so
 * the next holder may free the memory.
 *
 * No thread makes the system call that wakes a waiter while it holds a lock: wake_sleepers puts
 * that off until the thread's last unlock. */
#ifndef BOBBIN_CORE_LOCK_H
#define BOBBIN_CORE_LOCK_H

#include "os/os.h"

#include <assert.h>

struct lock {
    os_word word;
    uint32_t holder; /* only for assertions */
};

INTERNAL bool lock_try(struct lock *lock);
INTERNAL void lock_acquire(struct lock *lock);
INTERNAL void lock_release(struct lock *lock);

INTERNAL bool lock_seems_held(struct lock *lock);

/* For a holder that is about to take the lock again, and would otherwise starve its sleepers. */
INTERNAL bool lock_has_sleepers(struct lock *lock);

/* Wakes all who sleep on the word, once the caller holds no lock. It uses only the address. */
INTERNAL void wake_sleepers(os_word *word);

/* Between these two the caller counts as holding a lock. They nest. */
INTERNAL void wake_ups_defer(void);
INTERNAL void wake_ups_flush(void);

/* Whether the caller is in a critical section. */
INTERNAL bool holds_a_lock(void);

#ifndef NDEBUG
INTERNAL bool lock_is_held(const struct lock *lock);
#endif

#endif
