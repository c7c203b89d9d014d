/* Memory, time, threads and fences for the library, from the checker. */
#include "models/model.h"
#include "support/setting.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GARBAGE = 0xA5
};

static int64_t now = BOBBIN_MS(1), stopwatch = BOBBIN_MS(1);
static bool heavy_fence_forbidden, heavy_fence_refused;
static unsigned generation;

/* In place of glibc's, so that a failed assertion shows the steps that led to it. */
_Noreturn void __wrap___assert_fail(const char *condition, const char *file, unsigned line);
_Noreturn void __wrap___assert_fail(const char *condition, const char *file, unsigned line)
{
    checker_fail(condition, (struct site){file, line});
    abort();
}

void *os_allocate(size_t size)
{
    return checker_allocate(size, 1, GARBAGE);
}

void *os_allocate_lines(size_t size)
{
    return checker_allocate(size, LINE_SIZE, 0);
}

void *os_reallocate(void *memory, size_t size)
{
    void *moved = os_allocate(size);
    if (memory)
        memcpy(moved, memory, size < checker_size_of(memory) ? size : checker_size_of(memory));
    os_free(memory);
    return moved;
}

void os_free(void *memory)
{
    if (memory)
        checker_free(memory);
}

void *os_pages_map(size_t size)
{
    return checker_allocate(size, OS_PAGE_SIZE, 0);
}

void os_pages_unmap(void *pages, size_t size)
{
    (void)size;
    os_free(pages);
}

/* As a write, it races with any use that is not ordered against it. */
void os_pages_discard(void *pages, size_t size)
{
    memset(pages, GARBAGE, size);
}

UNCHECKED int64_t os_now(void)
{
    return now += BOBBIN_US(5);
}

/* Its leaps end some spins at once, and let others go round. */
UNCHECKED int64_t os_stopwatch(void)
{
    return stopwatch += checker_choose(3) == 0 ? BOBBIN_US(40) : 400;
}

UNCHECKED bool os_wait(os_word *word, uint32_t expected, int64_t deadline)
{
    if (checker_sleep(word, expected, deadline != BOBBIN_FOREVER))
        return true;
    if (now < deadline)
        now = deadline;
    return false;
}

void os_wake_one(os_word *word)
{
    checker_wake(word, 1);
}

void os_wake_all(os_word *word)
{
    checker_wake(word, UINT_MAX);
}

UNCHECKED void model_forbid_heavy_fence(void)
{
    heavy_fence_forbidden = true;
}

UNCHECKED void os_heavy_fence_check(void)
{
    heavy_fence_refused = heavy_fence_forbidden;
}

UNCHECKED bool os_heavy_fence_works(void)
{
    return !heavy_fence_refused;
}

bool os_heavy_fence(void)
{
    os_heavy_fence_check();
    if (!os_heavy_fence_works())
        return false;
    checker_heavy_fence(THIS_SITE);
    return true;
}

UNCHECKED void model_become_forked_child(void)
{
    generation++;
}

UNCHECKED unsigned os_process_generation(void)
{
    return generation;
}

struct thread {
    void *(*entry)(void *);
    void *arg;
    struct bobbin_fork_stack_ forks;
};

static struct thread *thread_new(void *(*entry)(void *), void *arg)
{
    struct thread *thread = os_allocate(sizeof *thread);
    *thread = (struct thread){.entry = entry, .arg = arg};
    return thread;
}

static void *thread_main(void *subject)
{
    struct thread *thread = subject;
    bobbin_own_forks_ = &thread->forks;
    thread->entry(thread->arg);
    os_free(thread);
    return NULL;
}

os_thread model_start(void *(*entry)(void *), void *arg)
{
    return checker_start(thread_main, thread_new(entry, arg));
}

bool os_thread_start_inheriting(os_thread *thread, size_t stack_size, void *(*entry)(void *),
                                void *arg)
{
    (void)stack_size;
    *thread = model_start(entry, arg);
    return true;
}

bool os_thread_start(os_thread *thread, const struct os_attributes *attributes,
                     void *(*entry)(void *), void *arg)
{
    (void)attributes;
    return os_thread_start_inheriting(thread, 0, entry, arg);
}

os_thread os_thread_self(void)
{
    return checker_self();
}

uintptr_t os_thread_identity(void)
{
    return (uintptr_t)checker_self() + 1;
}

/* A run ends when all its threads have, joined or not. */
void os_thread_detach(os_thread thread)
{
    (void)thread;
}

void os_thread_join(os_thread thread)
{
    checker_join((unsigned)thread);
}

void os_nap(int64_t duration)
{
    (void)duration;
    checker_yield();
}

void os_guard(void (*body)(void *), void (*on_exit)(void *), void *arg)
{
    (void)on_exit;
    body(arg);
}

static void *call_body(void *body)
{
    (*(void (**)(void))body)();
    return NULL;
}

static void *run_once(void *body)
{
    return thread_main(thread_new(call_body, body));
}

/* The linker's names for the two ends of the program's variables. */
extern char data_start[], end[];

void model_run(const char *name, void (*body)(void), unsigned schedules, const char *fault)
{
    uint64_t scaled = schedules * setting_number("BOBBIN_MODEL_PERCENT", 100) / 100;
    checker_restore_each_run(data_start, end);
    const char *found = checker_explore(run_once, &body, scaled ? scaled : 1, !fault);
    if (found && fault ? strcmp(found, fault) == 0 : found == fault)
        return;
    fprintf(stderr, "The checker found %s in %s\n", found ? found : "no fault", name);
    exit(EXIT_FAILURE);
}
