/* Sleeping on a word, with only mutexes and condition variables.
 *
 * A word's address picks a bucket. A sleeper checks the word and joins the bucket's list under its
 * mutex, and a waker takes that mutex after changing the word. So either the sleeper sees the
 * change, or the waker sees the sleeper.
 *
 * Each sleeper brings its own condition variable. With one for the bucket, every wake would have to
 * be a broadcast, and would disturb the threads of words that only share a hash. */
#include "os/os.h"
#include "os/unix/at_fork.h"

#include "os/posix/condition.h"
#include "os/unix/cancellation.h"

#include <errno.h>

struct parked {
    const os_word *word;
    pthread_cond_t condition;
    struct parked *next;
    struct parked **link; /* What points here; NULL once it has left the list. */
};

struct parking_bucket {
    OWN_LINE pthread_mutex_t mutex;
    struct parked *first; /* Guarded by the mutex, as all the sleepers' fields are. */
};

enum {
    BUCKET_BITS = 6
};

/* Ready without any call, because a program's constructors may run before the library's. */
#define EMPTY_BUCKET                    \
    {                                   \
        PTHREAD_MUTEX_INITIALIZER, NULL \
    }
#define FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
static struct parking_bucket parking_buckets[] = {FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(EMPTY_BUCKET)))};
_Static_assert(sizeof parking_buckets == sizeof *parking_buckets << BUCKET_BITS,
               "one for each hash");

/* A child of fork() has none of the threads that slept in a bucket or held its mutex. */
static void parking_reset(void)
{
    for (size_t i = 0; i < 1 << BUCKET_BITS; i++)
        parking_buckets[i] = (struct parking_bucket)EMPTY_BUCKET;
}

/* At load time, so that the handler runs before any of the program's. Also before each use, in case
 * that comes first or memory was short. Registering twice is harmless. */
__attribute__((constructor)) static void parking_watch_forks(void)
{
    static ATOMIC(bool) watching;
    at_fork_once(&watching, parking_reset);
}

static struct parking_bucket *parking_lock(const os_word *word)
{
    /* Fibonacci hashing spreads words that lie a power of two apart, as those of workers do. */
    uint64_t hash = (uintptr_t)word * UINT64_C(0x9E3779B97F4A7C15);
    struct parking_bucket *bucket = &parking_buckets[hash >> (64 - BUCKET_BITS)];
    parking_watch_forks();
    /* FreeBSD allocates a static mutex at its first use, which can fail. */
    while (pthread_mutex_lock(&bucket->mutex) != 0)
        os_nap(BOBBIN_MS(1));
    return bucket;
}

static void parking_enter(struct parking_bucket *bucket, struct parked *sleeper)
{
    sleeper->link = &bucket->first;
    sleeper->next = bucket->first;
    if (sleeper->next)
        sleeper->next->link = &sleeper->next;
    bucket->first = sleeper;
}

static void parking_leave(struct parked *sleeper)
{
    *sleeper->link = sleeper->next;
    if (sleeper->next)
        sleeper->next->link = sleeper->link;
    sleeper->link = NULL;
}

static void parking_sleep(struct parked *sleeper, uint32_t expected, int64_t deadline)
{
    struct parking_bucket *bucket = parking_lock(sleeper->word);
    if (load_relaxed(sleeper->word) == expected) {
        parking_enter(bucket, sleeper);
        /* Sixty-eight years of uptime is as good as never, and the most that any time_t holds. */
        if (deadline / BOBBIN_SEC(1) <= INT32_MAX)
            condition_wait_until(&sleeper->condition, &bucket->mutex, deadline);
        else
            pthread_cond_wait(&sleeper->condition, &bucket->mutex);
        if (sleeper->link)
            parking_leave(sleeper);
    }
    pthread_mutex_unlock(&bucket->mutex);
}

bool os_wait(os_word *word, uint32_t expected, int64_t deadline)
{
    int saved_errno = errno;
    int cancel_state = cancellation_suspend();
    struct parked sleeper = {.word = word};
    if (condition_init(&sleeper.condition)) {
        parking_sleep(&sleeper, expected, deadline);
        pthread_cond_destroy(&sleeper.condition);
    } else {
        /* Some systems allocate one. While they cannot, the caller's loop polls. */
        os_nap(BOBBIN_MS(1));
    }
    cancellation_restore(cancel_state);
    errno = saved_errno;
    return os_now() < deadline;
}

/* Signals under the mutex, because a sleeper that has left may destroy its condition variable. */
static void parking_wake(const os_word *word, size_t most)
{
    struct parking_bucket *bucket = parking_lock(word);
    for (struct parked *sleeper = bucket->first; sleeper && most > 0; sleeper = sleeper->next) {
        if (sleeper->word != word)
            continue;
        parking_leave(sleeper);
        pthread_cond_signal(&sleeper->condition);
        most--;
    }
    pthread_mutex_unlock(&bucket->mutex);
}

void os_wake_one(os_word *word)
{
    parking_wake(word, 1);
}

void os_wake_all(os_word *word)
{
    parking_wake(word, SIZE_MAX);
}
