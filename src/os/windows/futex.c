/* Sleeping on a word, on Windows.
 *
 * WaitOnAddress does all but end on time (see alarm.h), and it cannot wait for a timer too. So a
 * timed wait uses it only until the last stretch. For that, the sleeper waits for an alarm and an
 * event of its own, and is listed in the bucket that the word's address picks.
 *
 * It checks the word and joins the list under the bucket's lock, and a waker takes that lock after
 * changing the word. So either the sleeper sees the change, or the waker sees the sleeper. */
#include "os/windows/alarm.h"

#ifdef _MSC_VER
#pragma comment(lib, "synchronization")
#endif

/* More than a tick of the system's clock. */
#define LAST_STRETCH BOBBIN_MS(20)

struct punctual_sleeper {
    const os_word *word;
    HANDLE woken;
    struct punctual_sleeper *next;
};

struct punctual_bucket {
    OWN_LINE SRWLOCK lock;
    struct punctual_sleeper *first; /* under the lock */
};

enum {
    PUNCTUAL_BUCKET_BITS = 6
};

static struct punctual_bucket *punctual_lock(const os_word *word)
{
    static struct punctual_bucket buckets[1 << PUNCTUAL_BUCKET_BITS];
    uint64_t hash = (uintptr_t)word * UINT64_C(0x9E3779B97F4A7C15);
    struct punctual_bucket *bucket = &buckets[hash >> (64 - PUNCTUAL_BUCKET_BITS)];
    AcquireSRWLockExclusive(&bucket->lock);
    return bucket;
}

/* False if the word has changed. */
static bool punctual_enter(struct punctual_sleeper *sleeper, uint32_t expected)
{
    struct punctual_bucket *bucket = punctual_lock(sleeper->word);
    bool sleeps = load_relaxed(sleeper->word) == expected;
    if (sleeps) {
        sleeper->next = bucket->first;
        bucket->first = sleeper;
    }
    ReleaseSRWLockExclusive(&bucket->lock);
    return sleeps;
}

static void punctual_leave(const struct punctual_sleeper *sleeper)
{
    struct punctual_bucket *bucket = punctual_lock(sleeper->word);
    struct punctual_sleeper **link = &bucket->first;
    while (*link != sleeper)
        link = &(*link)->next;
    *link = sleeper->next;
    ReleaseSRWLockExclusive(&bucket->lock);
}

/* False if the system has no alarm or event to give. */
static bool punctual_wait(const os_word *word, uint32_t expected, int64_t duration)
{
    HANDLE timer = alarm_start(duration);
    if (!timer)
        return false;
    struct punctual_sleeper sleeper = {word, CreateEventW(NULL, TRUE, FALSE, NULL), NULL};
    if (sleeper.woken && punctual_enter(&sleeper, expected)) {
        HANDLE either[] = {sleeper.woken, timer};
        WaitForMultipleObjects(2, either, FALSE, INFINITE);
        punctual_leave(&sleeper);
    }
    if (sleeper.woken)
        CloseHandle(sleeper.woken);
    CloseHandle(timer);
    return sleeper.woken != NULL;
}

/* Under the lock, because a sleeper that has left closes its event. */
static void punctual_wake_all(const os_word *word)
{
    struct punctual_bucket *bucket = punctual_lock(word);
    for (struct punctual_sleeper *sleeper = bucket->first; sleeper; sleeper = sleeper->next) {
        if (sleeper->word == word)
            SetEvent(sleeper->woken);
    }
    ReleaseSRWLockExclusive(&bucket->lock);
}

static void address_wait(os_word *word, uint32_t expected, DWORD timeout)
{
    WaitOnAddress((void *)word, &expected, sizeof expected, timeout);
}

bool os_wait(os_word *word, uint32_t expected, int64_t deadline)
{
    if (deadline == BOBBIN_FOREVER) {
        address_wait(word, expected, INFINITE);
        return true;
    }
    int64_t now = os_now();
    if (deadline <= now)
        return false;
    int64_t left = deadline - now;
    if (left > LAST_STRETCH)
        address_wait(word, expected, coarse_timeout(left - LAST_STRETCH));
    else if (!punctual_wait(word, expected, left))
        address_wait(word, expected, coarse_timeout(left));
    return os_now() < deadline;
}

void os_wake_one(os_word *word)
{
    WakeByAddressSingle((void *)word);
    punctual_wake_all(word);
}

void os_wake_all(os_word *word)
{
    WakeByAddressAll((void *)word);
    punctual_wake_all(word);
}
