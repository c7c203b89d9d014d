#include "os/os.h"

#include "os/unix/cancellation.h"
#include "os/unix/spawn.h"

#include <limits.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <link.h>

static int add_thread_locals(struct dl_phdr_info *object, size_t size, void *total)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)total += object->dlpi_phdr[i].p_memsz + 2 * object->dlpi_phdr[i].p_align;
    }
    return 0;
}

/* glibc takes them out of each stack. Their size is fixed when the program starts. */
static size_t thread_locals_on_stack(void)
{
    static ATOMIC(size_t) measured;
    size_t total = load_relaxed(&measured);
    if (total == 0) {
        dl_iterate_phdr(add_thread_locals, &total);
        store_relaxed(&measured, total);
    }
    return total;
}

/* Measuring takes a lock of the loader's, which a later fork() could leave held. */
__attribute__((constructor)) static void measure_thread_locals(void)
{
    (void)thread_locals_on_stack();
}
#else
static size_t thread_locals_on_stack(void)
{
    return 0;
}
#endif

/* For libc's record of the thread, and the library's frames under a task. */
#define STACK_OVERHEAD ((size_t)16 << 10)

static size_t whole_stack_size(size_t usable)
{
    size_t size = usable + STACK_OVERHEAD + thread_locals_on_stack();
    size_t least = (size_t)PTHREAD_STACK_MIN;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return size < least ? least : (size + page - 1) / page * page;
}

static bool spawn_thread(const struct spawn *spawn)
{
    pthread_attr_t attributes;
    /* Adding to a larger size, here or in libc, could wrap around. */
    if (spawn->stack_size > SIZE_MAX / 2 || pthread_attr_init(&attributes) != 0)
        return false;
    bool started =
        pthread_attr_setstacksize(&attributes, whole_stack_size(spawn->stack_size)) == 0 &&
        pthread_create(spawn->thread, &attributes, spawn->entry, spawn->arg) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void asynchronous_signals(sigset_t *signals)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigfillset(signals);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(signals, faults[i]);
}

bool spawn_without_signals(const struct spawn *spawn)
{
    sigset_t blocked;
    sigset_t saved;
    asynchronous_signals(&blocked);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    bool started = spawn_thread(spawn);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return started;
}

bool os_thread_start_inheriting(os_thread *thread, size_t stack_size, void *(*entry)(void *),
                                void *arg)
{
    return spawn_thread(&(struct spawn){thread, stack_size, entry, arg});
}

os_thread os_thread_self(void)
{
    return pthread_self();
}

uintptr_t os_thread_identity(void)
{
    return (uintptr_t)pthread_self();
}

void os_thread_detach(os_thread thread)
{
    pthread_detach(thread);
}

void os_thread_join(os_thread thread)
{
    if (pthread_equal(thread, os_thread_self())) {
        os_thread_detach(thread);
        return;
    }
    int cancel_state = cancellation_suspend();
    pthread_join(thread, NULL);
    cancellation_restore(cancel_state);
}

void os_thread_exit(void)
{
    pthread_exit(NULL);
}

void os_nap(int64_t duration)
{
    int cancel_state = cancellation_suspend();
    nanosleep(&(struct timespec){.tv_nsec = (long)duration}, NULL);
    cancellation_restore(cancel_state);
}

void os_guard(void (*body)(void *), void (*on_exit)(void *), void *arg)
{
    pthread_cleanup_push(on_exit, arg);
    body(arg);
    pthread_cleanup_pop(0);
}
