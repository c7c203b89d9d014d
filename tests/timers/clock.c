/* Replaces the platform's clock.c and futex.c.
 *
 * `awake` counts the threads, other than the main one, that are not asleep here. Whoever starts or
 * wakes a thread counts it at that moment, so the count cannot touch 0 while work is changing
 * hands. */
#include "clock.h"

#include "os/os.h"
#include "support/sync.h"

#include <stdlib.h>

/* Not round, so that the tests' round times fall on no boundary of the library's. */
#define ORIGIN INT64_C(987654321987)

typedef struct sleeper {
    os_word *word;
    int64_t deadline;
    bool counted, woken;
    pthread_cond_t wake;
    struct sleeper *next;
} sleeper;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t rested = PTHREAD_COND_INITIALIZER;
/* Written under `lock`. */
static _Atomic(int64_t) now = ORIGIN;
static atomic_uint wake_ups;
static sleeper *sleepers;
static int awake;

static _Thread_local bool is_counted;

int64_t os_now(void)
{
    return load_relaxed(&now);
}

int64_t os_stopwatch(void)
{
    return monotonic_now();
}

static void count_awake(int change)
{
    awake += change;
    if (awake == 0)
        pthread_cond_signal(&rested);
}

static void sleep_locked(os_word *word, int64_t deadline)
{
    sleeper self = {word, deadline, is_counted, false, PTHREAD_COND_INITIALIZER, sleepers};
    sleepers = &self;
    count_awake(-self.counted);
    while (!self.woken)
        pthread_cond_wait(&self.wake, &lock);
    pthread_cond_destroy(&self.wake);
    sleeper **link = &sleepers;
    while (*link != &self)
        link = &(*link)->next;
    *link = self.next;
}

/* Wakes up to `most` of those who sleep on `word` or whose deadline has come. */
static void wake_locked(const os_word *word, size_t most)
{
    for (sleeper *other = sleepers; other && most > 0; other = other->next) {
        if (other->woken || (other->word != word && other->deadline > now))
            continue;
        other->woken = true;
        count_awake(other->counted);
        pthread_cond_signal(&other->wake);
        wake_ups++;
        most--;
    }
}

bool os_wait(os_word *word, uint32_t expected, int64_t deadline)
{
    pthread_mutex_lock(&lock);
    if (load_relaxed(word) == expected && now < deadline)
        sleep_locked(word, deadline);
    bool in_time = now < deadline;
    pthread_mutex_unlock(&lock);
    return in_time;
}

static void wake(const os_word *word, size_t most)
{
    pthread_mutex_lock(&lock);
    wake_locked(word, most);
    pthread_mutex_unlock(&lock);
}

void os_wake_one(os_word *word)
{
    wake(word, 1);
}

void os_wake_all(os_word *word)
{
    wake(word, SIZE_MAX);
}

typedef struct {
    void *(*entry)(void *);
    void *arg;
} thread_start;

static void count_threads(int change)
{
    pthread_mutex_lock(&lock);
    count_awake(change);
    pthread_mutex_unlock(&lock);
}

static void leave_thread(void *start)
{
    free(start);
    count_threads(-1);
}

static void enter_thread(void *arg)
{
    const thread_start *start = arg;
    is_counted = true;
    start->entry(start->arg);
    leave_thread(arg);
}

static void *run_counted(void *start)
{
    os_guard(enter_thread, leave_thread, start);
    return NULL;
}

typedef int thread_creator(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
thread_creator __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*entry)(void *), void *arg)
{
    thread_start *start = malloc(sizeof *start);
    EXPECT(start != NULL);
    *start = (thread_start){entry, arg};
    count_threads(1);
    EXPECT_EQ(__real_pthread_create(thread, attributes, run_counted, start), 0);
    return 0;
}

int64_t clock_now(void)
{
    return os_now() - ORIGIN;
}

/* Returns the earliest deadline, on the test's scale. */
static int64_t rest(void)
{
    int64_t earliest = BOBBIN_FOREVER;
    pthread_mutex_lock(&lock);
    while (awake > 0)
        pthread_cond_wait(&rested, &lock);
    for (const sleeper *other = sleepers; other; other = other->next)
        earliest = other->deadline < earliest ? other->deadline : earliest;
    pthread_mutex_unlock(&lock);
    return earliest - ORIGIN;
}

void clock_rest(void)
{
    rest();
}

void clock_jump_to(int64_t time)
{
    EXPECT(time >= clock_now());
    rest();
    pthread_mutex_lock(&lock);
    now = ORIGIN + time;
    wake_locked(NULL, SIZE_MAX);
    pthread_mutex_unlock(&lock);
    rest();
}

void clock_run_to(int64_t time)
{
    for (int64_t next = rest(); next < time; next = rest())
        clock_jump_to(next);
    clock_jump_to(time);
}

void clock_reset(void)
{
    now = ORIGIN;
}

void clock_spend(int64_t duration)
{
    os_word unsignalled = 0;
    int64_t deadline = os_now() + duration;
    while (os_wait(&unsignalled, 0, deadline))
        continue;
}

unsigned clock_wake_ups(void)
{
    return wake_ups;
}
