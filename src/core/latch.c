#include "core/latch.h"

enum {
    LATCH_HAS_SLEEPER = 1,
    LATCH_HAS_NEWS = 2,
    LATCH_ONE_HELPER = 4
};

void latch_enter(struct latch *latch)
{
    add_relaxed(&latch->word, LATCH_ONE_HELPER);
}

/* Pairs with the acquire in latch_is_empty: the waiter sees all that a helper did. */
void latch_leave(struct latch *latch)
{
    os_word *word = &latch->word;
    uint32_t now = sub_release(word, LATCH_ONE_HELPER) - LATCH_ONE_HELPER;
    if (now < LATCH_ONE_HELPER && (now & LATCH_HAS_SLEEPER))
        wake_sleepers(word);
}

bool latch_is_empty(struct latch *latch)
{
    return load_acquire(&latch->word) < LATCH_ONE_HELPER;
}

bool latch_is_below(const struct latch *latch, const struct latch *ancestor)
{
    while (ancestor && latch && latch != ancestor)
        latch = latch->parent;
    return !ancestor || latch;
}

/* Pairs with the acquire below: a waiter that clears this news sees the work that it told of. */
void latch_signal_news(struct latch *latch)
{
    for (; latch; latch = latch->parent) {
        uint32_t old = or_release(&latch->word, LATCH_HAS_NEWS);
        if ((old & LATCH_HAS_SLEEPER) && !(old & LATCH_HAS_NEWS))
            wake_sleepers(&latch->word);
    }
}

void latch_clear_news(struct latch *latch)
{
    uint32_t old = load_relaxed(&latch->word);
    while (!cas_acquire(&latch->word, &old, old & ~(uint32_t)(LATCH_HAS_NEWS | LATCH_HAS_SLEEPER)))
        continue;
}

void latch_sleep(struct latch *latch)
{
    assert(!holds_a_lock());
    uint32_t seen = or_relaxed(&latch->word, LATCH_HAS_SLEEPER) | LATCH_HAS_SLEEPER;
    if (seen >= LATCH_ONE_HELPER && !(seen & LATCH_HAS_NEWS))
        os_wait(&latch->word, seen, BOBBIN_FOREVER);
}
