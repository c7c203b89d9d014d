/* The library's only door to the operating system. Each group of calls is one file, which a port or
 * a test can replace. Each platform has a folder, and unix/ has what linux/ and posix/ share. */
#ifndef BOBBIN_OS_OS_H
#define BOBBIN_OS_OS_H

#include "os/atomic.h"
#include "os/internal.h"

#include <bobbin/parallel.h>
#include <bobbin/pool.h>

#ifdef _WIN32
#include "os/windows/types.h"
#else
#include "os/unix/types.h"
#endif

#define THREAD_LOCAL BOBBIN_THREAD_LOCAL_

/* allocator.c: from the program's allocator, or else from system_memory.h. */

INTERNAL void *os_allocate(size_t size);
/* Zeroed, for a type that has OWN_LINE members. */
INTERNAL void *os_allocate_lines(size_t size);
INTERNAL void *os_reallocate(void *memory, size_t size);
INTERNAL void os_free(void *memory);

/* These leave errno alone. Addresses and sizes are multiples of OS_PAGE_SIZE. */

#define OS_PAGE_SIZE 4096
#define OS_ADDRESS_BITS 48

/* Zeroed, at an address that fits in OS_ADDRESS_BITS. NULL if out of memory. */
INTERNAL void *os_pages_map(size_t size);
/* Takes the whole of what one os_pages_map gave. */
INTERNAL void os_pages_unmap(void *pages, size_t size);
/* May give the memory back but keeps the addresses, whose contents are then unspecified. Where the
 * system's pages are larger, only those wholly inside the range go. */
INTERNAL void os_pages_discard(void *pages, size_t size);

/* clock.c */

/* Monotonic nanoseconds, above 0. */
INTERNAL int64_t os_now(void);
/* The same, for timing spins and costs. It must advance even where a test stops os_now. */
INTERNAL int64_t os_stopwatch(void);

/* futex.c */

/* Sleeps if `*word` is `expected`, until a wake or the deadline. It may also return for no reason.
 * False once the deadline has passed. */
INTERNAL bool os_wait(os_word *word, uint32_t expected, int64_t deadline);
/* Uses only the address, so the word may have been freed. */
INTERNAL void os_wake_one(os_word *word);
INTERNAL void os_wake_all(os_word *word);

/* fence.c */

/* Acts as a full fence on every running thread of the process. False if the system refuses. */
INTERNAL bool os_heavy_fence(void);
/* False for good once it has been refused. */
INTERNAL bool os_heavy_fence_works(void);
/* Finds out ahead of need. A sandbox can forbid it at any time, and thread by thread. */
INTERNAL void os_heavy_fence_check(void);

/* thread.c */

/* glibc's usual size. musl's own default is 128 KiB, which overflows where glibc does not. */
#define OS_DEFAULT_STACK_SIZE ((size_t)8 << 20)

/* What a thread has for its own use, given a configuration's stack_size. */
static inline size_t os_usable_stack_size(size_t wanted)
{
    /* Some systems allow less, but not so little as libc's own functions need. */
    const size_t least = (size_t)16 << 10;
    if (wanted == 0)
        return OS_DEFAULT_STACK_SIZE;
    return wanted < least ? least : wanted;
}

/* Starts a thread like the caller, signal mask included, with that much stack to use. */
INTERNAL bool os_thread_start_inheriting(os_thread *thread, size_t stack_size,
                                         void *(*entry)(void *), void *arg);
/* Only for a thread that was started here. */
INTERNAL os_thread os_thread_self(void);
/* For any thread. It is not 0, and no other living thread has it. A new thread often has that of
 * one that has ended, and then sees all that that one did. */
INTERNAL uintptr_t os_thread_identity(void);
INTERNAL void os_thread_detach(os_thread thread);
/* Waits for the thread to exit. A thread that joins itself is detached instead. */
INTERNAL void os_thread_join(os_thread thread);
INTERNAL _Noreturn void os_thread_exit(void);
/* Sleeps for under a second, as a pause between tries and not to keep time. */
INTERNAL void os_nap(int64_t duration);
/* Calls `body(arg)`, and `on_exit(arg)` if pthread_exit ends the thread inside it. */
INTERNAL void os_guard(void (*body)(void *), void (*on_exit)(void *), void *arg);

/* attributes.c: a thread inherits from whichever thread starts it, which for a worker is some
 * submitter. Thread attributes make it take after the pool's creator instead. */

struct os_attributes;

/* The caller's, as `config` changes them. NULL if out of memory. */
INTERNAL struct os_attributes *os_attributes_capture(const bobbin_config *config);
/* NULL is fine. */
INTERNAL void os_attributes_free(struct os_attributes *attributes);
/* How many CPUs the threads can use at once: their mask, capped by any quota. At least 1. */
INTERNAL unsigned os_attributes_cpus(const struct os_attributes *attributes);
/* The bytes of stack that a task may use. */
INTERNAL size_t os_attributes_stack_size(const struct os_attributes *attributes);
/* `entry` must call os_attributes_adopt first. */
INTERNAL bool os_thread_start(os_thread *thread, const struct os_attributes *attributes,
                              void *(*entry)(void *), void *arg);
/* A timer thread takes no asynchronous signal, and its timed waits end as punctually as they can.
 */
INTERNAL void os_attributes_adopt(const struct os_attributes *attributes, bool timer_thread);

/* scheduling.c, with its helpers */

INTERNAL bool os_cpu_exists(int cpu);
/* Names the calling thread "name-suffix", cutting `name` to fit. */
INTERNAL void os_name_thread(const char *name, const char *suffix);

/* notifier.c: a descriptor or handle for an event loop, which the library makes readable or not. */

/* Not yet readable. Close it with os_file_close. -1, with errno set, on failure. */
INTERNAL int os_notifier_open(void);
/* It must be in the other state. */
INTERNAL void os_notifier_set(int notifier, bool readable);

/* file.c */

#define OS_LONGEST_OPENING 128

/* -1, with errno set, on failure: EBUSY while the file is open from this call, in any process, or
 * if `size` is not 0 and the file opens with those bytes. */
INTERNAL int os_file_create(const char *path, const char *opening_to_keep, size_t size);
INTERNAL bool os_file_is_regular(int file);
/* These return an errno, or 0. */
INTERNAL int os_file_write(int file, const char *bytes, size_t size);
INTERNAL int os_file_seek(int file, uint64_t offset);
/* It also goes back to the start. */
INTERNAL int os_file_empty(int file);
INTERNAL int os_file_close(int file);

/* door.c: where processes of the same user can reach this one. It leaves nothing behind, and the
 * child of a fork() does not have it. The waits end at the deadline, or from an interrupt on. */

/* False, with errno set, on failure: ENOSYS if the system has no such thing. */
INTERNAL bool os_door_open(const char *name);
INTERNAL void os_door_interrupt(void);
INTERNAL void os_door_close(void);
/* A caller, or -1, which can also come early. */
INTERNAL int os_door_accept(int64_t deadline);
/* One message, and the file that came with it, or -1. */
INTERNAL size_t os_door_receive(int caller, char *bytes, size_t size, int *file, int64_t deadline);
INTERNAL void os_door_send(int caller, const char *bytes, size_t size, int64_t deadline);
INTERNAL void os_door_hang_up(int caller);

/* environment.c */

/* From the environment, unless the program has more privileges than whoever set that. It lasts
 * until the thread asks for another. */
INTERNAL const char *os_trusted_setting(const char *name);

/* loader.c */

/* From here on, unloading leaves in place the shared object that `variable` is in. It takes the
 * loader's lock. */
INTERNAL void os_stay_loaded(const void *variable);

typedef void os_exit_handler(void);

/* Has it called once, at exit() or unloading, while the other threads still run. Asking again
 * changes nothing. It may take the loader's lock. */
INTERNAL void os_at_exit(os_exit_handler *handler);

/* run.c */

/* Stands for the furthest ancestor that started with that variable so set, or else for this
 * process. 0 if it is not known. */
INTERNAL uint64_t os_run_id(const char *name, const char *value);

/* usage.c */

struct os_usage {
    int64_t cpu_time;
    /* Both wrap around, and stay 0 where the system does not count them. */
    uint32_t sleeps;     /* how often it gave up its CPU to wait */
    uint32_t stalled_us; /* how long it was ready to run, and had no CPU */
};

INTERNAL struct os_usage os_thread_usage(void);
/* Small, and unique among the threads that exist. */
INTERNAL uint32_t os_thread_number(void);

/* process.c */

/* Makes os_process_generation work. False if out of memory. */
INTERNAL bool os_watch_forks(void);
/* Differs in the child of a fork(). */
INTERNAL unsigned os_process_generation(void);

#endif
