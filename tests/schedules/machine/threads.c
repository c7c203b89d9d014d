/* Threads and futexes, on the scheduler. */
#include "machine/machine.h"

#include "core/list.h"
#include "os/os.h"

#include <stdlib.h>

typedef struct guard {
    void (*on_exit)(void *);
    void *arg;
    struct guard *outer;
} guard;

struct simulated_thread {
    void *(*entry)(void *);
    void *arg;
    size_t stack_size;
    bool ended, detached;
};

static _Thread_local simulated_thread *self; /* NULL on a run's first thread */
static _Thread_local guard *innermost_guard;
static _Thread_local uintptr_t stack_floor;
static unsigned started, unjoined;

void thread_become(void (*program)(void *), void *arg)
{
    struct bobbin_fork_stack_ forks = {0};
    bobbin_own_forks_ = &forks;
    program(arg);
    os_thread_exit();
}

static void call_entry(void *thread)
{
    self = thread;
    stack_floor = (uintptr_t)__builtin_frame_address(0) - self->stack_size;
    self->entry(self->arg);
}

/* With no thread to go on in, the library has to go deeper. */
void thread_check_stack(void)
{
    if ((uintptr_t)__builtin_frame_address(0) < stack_floor && !machine_has_refused())
        scheduler_fail("a thread overflowed its stack");
}

static void begin_thread(void *thread)
{
    thread_become(call_entry, thread);
}

simulated_thread *thread_start(size_t stack_size, void *(*entry)(void *), void *arg)
{
    simulated_thread *fresh = malloc(sizeof *fresh);
    EXPECT(fresh != NULL);
    *fresh = (simulated_thread){.entry = entry, .arg = arg, .stack_size = stack_size};
    scheduler_spawn(begin_thread, fresh);
    scheduler_step(STEP_ACT);
    return fresh;
}

void thread_join(simulated_thread *other)
{
    scheduler_step(STEP_ACT);
    if (other == self) {
        self->detached = true;
        return;
    }
    while (!other->ended)
        scheduler_sleep(other, BOBBIN_FOREVER);
    free(other);
}

void os_thread_exit(void)
{
    while (innermost_guard) {
        guard *leaving = innermost_guard;
        innermost_guard = leaving->outer;
        leaving->on_exit(leaving->arg);
    }
    scheduler_step(STEP_ACT);
    if (self) {
        self->ended = true;
        scheduler_wake_all(self);
        if (self->detached)
            free(self);
    }
    scheduler_exit();
}

void os_guard(void (*body)(void *), void (*on_exit)(void *), void *arg)
{
    guard own = {on_exit, arg, innermost_guard};
    innermost_guard = &own;
    body(arg);
    innermost_guard = own.outer;
}

/* The new thread may run before `*thread` is set, as POSIX allows. */
static bool start_for_library(os_thread *thread, size_t stack_size, void *(*entry)(void *),
                              void *arg)
{
    if (machine_refuses(THREADS))
        return false;
    started++;
    unjoined++;
    *thread = (os_thread)thread_start(stack_size, entry, arg);
    return true;
}

bool os_thread_start_inheriting(os_thread *thread, size_t stack_size, void *(*entry)(void *),
                                void *arg)
{
    return start_for_library(thread, stack_size, entry, arg);
}

bool os_thread_start(os_thread *thread, const struct os_attributes *attributes,
                     void *(*entry)(void *), void *arg)
{
    return start_for_library(thread, os_attributes_stack_size(attributes), entry, arg);
}

os_thread os_thread_self(void)
{
    return (os_thread)self;
}

uintptr_t os_thread_identity(void)
{
    return scheduler_place() + 1;
}

void os_thread_detach(os_thread thread)
{
    simulated_thread *other = (simulated_thread *)thread;
    scheduler_step(STEP_ACT);
    EXPECT(!other->detached);
    other->detached = true;
    if (other->ended)
        free(other);
    unjoined--;
}

void os_thread_join(os_thread thread)
{
    thread_join((simulated_thread *)thread);
    unjoined--;
}

void threads_expect_joined(void)
{
    EXPECT_EQ(unjoined, 0);
    started = 0;
}

unsigned threads_started(void)
{
    return started;
}

unsigned threads_unjoined(void)
{
    return unjoined;
}

uint32_t os_thread_number(void)
{
    return self != NULL;
}

void os_nap(int64_t duration)
{
    scheduler_sleep(NULL, os_now() + duration);
}

typedef struct {
    struct link link;
    os_word *word;
} futex_sleeper;

static struct link futex_sleepers = {&futex_sleepers, &futex_sleepers};

bool os_wait(os_word *word, uint32_t expected, int64_t deadline)
{
    scheduler_step(STEP_ACT);
    memory_check(word, sizeof *word);
    if (*word != expected)
        return true;
    int64_t until =
        machine_wakes_spuriously() ? scheduler_now() + scheduler_choose(BOBBIN_US(100)) : deadline;
    futex_sleeper sleeper = {.word = word};
    list_append(&futex_sleepers, &sleeper.link);
    bool woken = scheduler_sleep(word, until < deadline ? until : deadline);
    list_remove(&sleeper.link);
    return woken || until < deadline;
}

void os_wake_one(os_word *word)
{
    scheduler_step(STEP_ACT);
    scheduler_wake_one(word);
    scheduler_step(STEP_ACT);
}

void os_wake_all(os_word *word)
{
    scheduler_step(STEP_ACT);
    scheduler_wake_all(word);
    scheduler_step(STEP_ACT);
}

void futex_wake_everyone(void)
{
    LIST_FOR_EACH (link, &futex_sleepers)
        scheduler_wake_all(CONTAINER_OF(link, futex_sleeper, link)->word);
}
