/* Where one thread waits for others to finish work that it gave out.
 *
 * One word holds how many are still at it, whether there is news (more work that the waiter could
 * help with), and whether the waiter sleeps. Leaving is one atomic step, after which the waiter may
 * free the latch. */
#ifndef BOBBIN_CORE_LATCH_H
#define BOBBIN_CORE_LATCH_H

#include "core/lock.h"

/* Start from zero, but for `depth` and `parent`. */
struct latch {
    os_word word;
    ATOMIC(uint8_t) helper; /* a hint for the waiter: where one of them shares its own work */
    uint16_t depth;         /* a hint for thieves: about how often its work has been divided */
    struct latch *parent;   /* the latch whose work this one's is part of, if any */
};

/* The caller must know that the waiter has not gone. */
INTERNAL void latch_enter(struct latch *latch);
INTERNAL void latch_leave(struct latch *latch);
INTERNAL bool latch_is_empty(struct latch *latch);

static inline void latch_set_helper(struct latch *latch, unsigned helper)
{
    store_relaxed(&latch->helper, (uint8_t)helper);
}

static inline unsigned latch_helper(struct latch *latch)
{
    return load_relaxed(&latch->helper);
}

/* Whether `ancestor` is the latch, or one above it. Everything is below NULL. */
INTERNAL bool latch_is_below(const struct latch *latch, const struct latch *ancestor);

/* Wakes the waiters of the latch and of all above it. */
INTERNAL void latch_signal_news(struct latch *latch);

/* For the waiter: clear the news, look for work, and then sleep until the latch is empty or has
 * news. */
INTERNAL void latch_clear_news(struct latch *latch);
INTERNAL void latch_sleep(struct latch *latch);

#endif
