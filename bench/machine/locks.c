/* Mutexes, conditions, semaphores and once, on the simulated futex. This file is compiled with the
 * hooks, so they cost what their accesses do. Like glibc's, they sleep without spinning first.
 * Mutexes are of the default kind. Each object lies at the start of libc's own, which begins as 0.
 */
#include "futex.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    FREE,
    HELD,
    WANTED /* held, and somebody may be asleep on it */
};

static bool try_lock(atomic_uint *state)
{
    unsigned expected = FREE;
    return atomic_compare_exchange_strong(state, &expected, HELD);
}

static void lock(atomic_uint *state)
{
    if (try_lock(state))
        return;
    while (atomic_exchange(state, WANTED) != FREE)
        futex_wait(state, WANTED, NEVER);
}

static void unlock(atomic_uint *state)
{
    if (atomic_exchange(state, FREE) == WANTED)
        futex_wake(state, 1);
}

int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return try_lock((atomic_uint *)mutex) ? 0 : EBUSY;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    lock((atomic_uint *)mutex);
    return 0;
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    unlock((atomic_uint *)mutex);
    return 0;
}

/* A once is a lock, which is left in a state of its own when the routine has run. */
int pthread_once(pthread_once_t *once, void (*routine)(void))
{
    const unsigned done = WANTED + 1;
    atomic_uint *state = (atomic_uint *)once;
    while (atomic_load(state) != done) {
        if (try_lock(state)) {
            routine();
            atomic_store(state, done);
            futex_wake(state, INT_MAX);
        } else {
            futex_wait(state, HELD, NEVER);
        }
    }
    return 0;
}

/* A sleeper counts itself and then has the futex check `value`; a waker changes `value` and then
 * reads the count. So one of them sees the other. */
struct counter {
    atomic_uint value, sleepers;
};

static void raise_and_wake(struct counter *counter, int most)
{
    atomic_fetch_add(&counter->value, 1);
    if (atomic_load(&counter->sleepers) > 0)
        futex_wake(&counter->value, most);
}

/* A condition's value counts its signals. */
static int await_signal(struct counter *signals, pthread_mutex_t *mutex, picoseconds deadline)
{
    atomic_fetch_add(&signals->sleepers, 1);
    const unsigned seen = atomic_load(&signals->value);
    pthread_mutex_unlock(mutex);
    const int error = futex_wait(&signals->value, seen, deadline);
    atomic_fetch_sub(&signals->sleepers, 1);
    pthread_mutex_lock(mutex);
    return error == ETIMEDOUT ? error : 0;
}

/* A waiter is counted before it lets go of the mutex, so with none there is nothing to write. */
static int send_signal(struct counter *signals, int most)
{
    if (atomic_load(&signals->sleepers) > 0)
        raise_and_wake(signals, most);
    return 0;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return await_signal((struct counter *)condition, mutex, NEVER);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                           const struct timespec *deadline)
{
    return await_signal((struct counter *)condition, mutex, from_timespec(deadline));
}

int pthread_cond_signal(pthread_cond_t *condition)
{
    return send_signal((struct counter *)condition, 1);
}

int pthread_cond_broadcast(pthread_cond_t *condition)
{
    return send_signal((struct counter *)condition, INT_MAX);
}

int sem_init(sem_t *semaphore, int shared, unsigned value)
{
    (void)shared;
    struct counter *permits = (struct counter *)semaphore;
    atomic_init(&permits->value, value);
    atomic_init(&permits->sleepers, 0);
    return 0;
}

static bool try_take(struct counter *permits)
{
    for (unsigned value = atomic_load(&permits->value); value > 0;)
        if (atomic_compare_exchange_strong(&permits->value, &value, value - 1))
            return true;
    return false;
}

int sem_wait(sem_t *semaphore)
{
    struct counter *permits = (struct counter *)semaphore;
    while (!try_take(permits)) {
        atomic_fetch_add(&permits->sleepers, 1);
        futex_wait(&permits->value, 0, NEVER);
        atomic_fetch_sub(&permits->sleepers, 1);
    }
    return 0;
}

int sem_post(sem_t *semaphore)
{
    raise_and_wake((struct counter *)semaphore, 1);
    return 0;
}
