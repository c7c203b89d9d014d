/* A count that changes with no lock, until somebody waits for it to fall. Start from zero.
 *
 * The count and the mark of being watched share a word. A watcher sets the mark and then reads the
 * count, under its owner's lock. A thread that leaves either does so first, and is not counted, or
 * sees the mark, and leaves under that lock. So leaving is also a safe last access to the owner. */
#ifndef BOBBIN_CORE_WATCHED_COUNT_H
#define BOBBIN_CORE_WATCHED_COUNT_H

#include "os/os.h"

#include <assert.h>

enum {
    COUNT_IS_WATCHED = 1,
    COUNT_ONE = 2
};

struct watched_count {
    ATOMIC(unsigned) word;
};

/* True if it is watched. */
static inline bool count_enter(struct watched_count *count)
{
    return add_relaxed(&count->word, COUNT_ONE) & COUNT_IS_WATCHED;
}

/* False if it is watched: the caller must take the lock, and call count_leave_locked. The release
 * pairs with the acquire in count_watch. */
static inline bool count_try_to_leave(struct watched_count *count)
{
    unsigned word = load_relaxed(&count->word);
    while (!(word & COUNT_IS_WATCHED)) {
        if (cas_release(&count->word, &word, word - COUNT_ONE))
            return true;
    }
    return false;
}

static inline void count_leave_locked(struct watched_count *count)
{
    sub_relaxed(&count->word, COUNT_ONE);
}

static inline unsigned count_read(struct watched_count *count)
{
    unsigned word = load_relaxed(&count->word);
    assert(word & COUNT_IS_WATCHED);
    return word / COUNT_ONE;
}

/* For a guess: it may be out of date. */
static inline unsigned count_estimate(struct watched_count *count)
{
    return load_relaxed(&count->word) / COUNT_ONE;
}

/* With the lock. From here on the watcher sees all that was done by those who have left. */
static inline void count_watch(struct watched_count *count, bool watched)
{
    if (watched == (load_relaxed(&count->word) & COUNT_IS_WATCHED))
        return;
    if (watched)
        or_acquire(&count->word, COUNT_IS_WATCHED);
    else
        and_relaxed(&count->word, ~(unsigned)COUNT_IS_WATCHED);
}

#endif
