#include "core/lock.h"

#include "core/deadline.h"
#include "core/spin.h"

#define FIRST_BACKOFF INT64_C(50)
#define LONGEST_BACKOFF BOBBIN_US(2)
/* Sleepers get the lock one wake-up apart, so a crowd that comes at once does better to spin. */
#define LONGEST_SPIN BOBBIN_US(20)

enum {
    LOCK_FREE,
    LOCK_HELD,
    LOCK_CONTENDED
};

enum {
    MOST_DEFERRED_WAKE_UPS = 8
};

static THREAD_LOCAL struct {
    unsigned depth, count;
    os_word *words[MOST_DEFERRED_WAKE_UPS];
} deferred;

void wake_sleepers(os_word *word)
{
    if (deferred.depth == 0 || deferred.count == MOST_DEFERRED_WAKE_UPS)
        os_wake_all(word);
    else
        deferred.words[deferred.count++] = word;
}

static OUT_OF_LINE void wake_deferred(void)
{
    for (unsigned i = 0; i < deferred.count; i++)
        os_wake_all(deferred.words[i]);
    deferred.count = 0;
}

ALWAYS_INLINE void wake_ups_defer(void)
{
    deferred.depth++;
}

ALWAYS_INLINE void wake_ups_flush(void)
{
    if (--deferred.depth == 0 && UNLIKELY(deferred.count != 0))
        wake_deferred();
}

bool holds_a_lock(void)
{
    return deferred.depth != 0;
}

#ifndef NDEBUG
bool lock_is_held(const struct lock *lock)
{
    return lock->holder == (uint32_t)(uintptr_t)&deferred;
}
#endif

static ALWAYS_INLINE void lock_note_holder(struct lock *lock, bool held)
{
#ifndef NDEBUG
    assert(held ? lock->holder == 0 : lock_is_held(lock));
    lock->holder = held ? (uint32_t)(uintptr_t)&deferred : 0;
#else
    (void)lock, (void)held;
#endif
}

/* This acquire, and the one in lock_contend, pair with the release in lock_release. */
static ALWAYS_INLINE bool lock_take_if_free(struct lock *lock)
{
    uint32_t expected = LOCK_FREE;
    return cas_acquire(&lock->word, &expected, LOCK_HELD);
}

static OUT_OF_LINE void lock_contend(struct lock *lock)
{
    for (int64_t spun = 0, backoff = FIRST_BACKOFF; spun < LONGEST_SPIN;
         spun += backoff, backoff = time_earlier(2 * backoff, LONGEST_BACKOFF)) {
        spin_quietly(backoff);
        if (!lock_seems_held(lock) && lock_take_if_free(lock))
            return;
    }
    while (exchange_acquire(&lock->word, LOCK_CONTENDED) != LOCK_FREE)
        os_wait(&lock->word, LOCK_CONTENDED, BOBBIN_FOREVER);
}

ALWAYS_INLINE bool lock_try(struct lock *lock)
{
    if (!lock_take_if_free(lock))
        return false;
    lock_note_holder(lock, true);
    wake_ups_defer();
    return true;
}

ALWAYS_INLINE void lock_acquire(struct lock *lock)
{
    if (UNLIKELY(!lock_take_if_free(lock)))
        lock_contend(lock);
    lock_note_holder(lock, true);
    wake_ups_defer();
}

ALWAYS_INLINE void lock_release(struct lock *lock)
{
    lock_note_holder(lock, false);
    if (UNLIKELY(exchange_release(&lock->word, LOCK_FREE) == LOCK_CONTENDED))
        os_wake_one(&lock->word);
    wake_ups_flush();
}

ALWAYS_INLINE bool lock_seems_held(struct lock *lock)
{
    return load_relaxed(&lock->word) != LOCK_FREE;
}

bool lock_has_sleepers(struct lock *lock)
{
    assert(lock_is_held(lock));
    return load_relaxed(&lock->word) == LOCK_CONTENDED;
}
