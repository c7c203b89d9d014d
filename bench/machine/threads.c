/* Starting and joining threads. Each is a real one, with its own stack, thread-locals and keys,
 * whose context the machine has taken over. Its memory is never given back. */
#include "cores.h"
#include "futex.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>

struct thread {
    pthread_t id;
    void *(*entry)(void *);
    void *arg, *result;
    struct core *core;
    unsigned destructor_rounds;
    uint32_t ended; /* joiners sleep on it */
};

static struct thread threads[MAX_CORES];
static unsigned thread_count;
static pthread_key_t exit_key;

/* A thread ends in libc's last round of key destructors. So however it exits, the program's own
 * destructors have run by then, on the thread's core. */
static void end_thread(void *arg)
{
    struct thread *thread = arg;
    if (++thread->destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
        pthread_setspecific(exit_key, thread);
        return;
    }
    thread->ended = true;
    futex_wake(&thread->ended, INT_MAX);
    core_sleep(NEVER);
}

static void *run_thread(void *arg)
{
    struct thread *thread = arg;
    context_give(&thread->core->context);
    if (pthread_setspecific(exit_key, thread) != 0)
        host_fail("out of memory");
    thread->result = thread->entry(thread->arg);
    return NULL;
}

static void prepare_for_threads(void)
{
    if (pthread_key_create(&exit_key, end_thread) != 0)
        host_fail("cannot make a thread key");
    /* By default the number of malloc's arenas follows the host's CPUs. */
    mallopt(M_ARENA_MAX, MAX_CORES);
}

int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*entry)(void *),
                   void *arg)
{
    spend(COST.thread_start);
    if (thread_count == 0)
        prepare_for_threads();
    struct thread *thread = &threads[thread_count];
    *thread = (struct thread){.entry = entry, .arg = arg, .core = core_unused()};
    if (!thread->core)
        return EAGAIN;
    const int error = HOST(pthread_create)(&thread->id, attributes, run_thread, thread);
    if (error != 0)
        return error;
    thread_count++;
    context_await(&thread->core->context);
    core_start(running->time + COST.wake_delay);
    *id = thread->id;
    return 0;
}

/* The result of a thread that called pthread_exit is NULL. */
int pthread_join(pthread_t id, void **result)
{
    for (struct thread *thread = threads; thread < threads + thread_count; thread++) {
        if (!pthread_equal(thread->id, id))
            continue;
        while (!thread->ended)
            futex_wait(&thread->ended, false, NEVER);
        if (result)
            *result = thread->result;
        return 0;
    }
    return ESRCH;
}
