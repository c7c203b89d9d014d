/* Statuses, durations and the types that the other headers share. */
#ifndef BOBBIN_BASE_H
#define BOBBIN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The version of these headers, as text and in parts. */
#define BOBBIN_VERSION "0.2.0"
#define BOBBIN_VERSION_MAJOR 0
#define BOBBIN_VERSION_MINOR 2
#define BOBBIN_VERSION_PATCH 0

/** The same as one number, for `#if`: 1.2.3 is 1002003. */
#define BOBBIN_VERSION_NUMBER 2000

/* Only the shared library insists on exporting them. In any other copy they follow -fvisibility, so
 * that two shared objects which each have one do not bind to each other's. A program on Windows
 * imports only functions, and so need not say which kind of library it links. */
#if defined(_WIN32) && defined(BOBBIN_SHARED_LIBRARY_)
#define BOBBIN_VISIBLE_ __declspec(dllexport)
#elif defined(_WIN32) || (defined(BOBBIN_ONE_UNIT) && !defined(BOBBIN_SHARED_LIBRARY_))
#define BOBBIN_VISIBLE_
#else
#define BOBBIN_VISIBLE_ __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define BOBBIN_API extern "C" BOBBIN_VISIBLE_
#else
#define BOBBIN_API extern BOBBIN_VISIBLE_
#endif

#ifdef _MSC_VER
#define BOBBIN_ALWAYS_INLINE_ __forceinline
#define BOBBIN_NOINLINE_ __declspec(noinline)
#define BOBBIN_COLD_
#define BOBBIN_EXPECT_(condition, value) (condition)
#else
#define BOBBIN_ALWAYS_INLINE_ inline __attribute__((always_inline))
#define BOBBIN_NOINLINE_ __attribute__((noinline))
#define BOBBIN_COLD_ __attribute__((cold))
#define BOBBIN_EXPECT_(condition, value) __builtin_expect(condition, value)
#endif

/* C++17 cannot name the fields in an initializer, so a short struct often gets a list of them all.
 * This keeps -Wextra from asking for the private one too. */
#if defined(__cplusplus) && __cplusplus >= 201402L
#define BOBBIN_ZEROED_ = {}
#else
#define BOBBIN_ZEROED_
#endif

/** BOBBIN_VERSION of the library that is running, which may be later than that of the headers. The
 * string is static. */
BOBBIN_API const char *bobbin_version(void);

/** Its BOBBIN_VERSION_NUMBER. */
BOBBIN_API int bobbin_version_number(void);

/** The size of the public struct of that name, such as "bobbin_task", or 0 if there is none. It
 * lets a binding for another language check its own declarations. */
BOBBIN_API size_t bobbin_sizeof(const char *type);

/** What a call answers, and how a task ends. A later version may add more. */
typedef enum {
    BOBBIN_OK = 0,        /**< The call succeeded, or the task ran and returned 0. */
    BOBBIN_FAILED,        /**< The task ran and returned an error. */
    BOBBIN_INVALID,       /**< A bad argument or configuration; nothing changed. */
    BOBBIN_NO_RESOURCES,  /**< Out of memory, or no thread exists and none can be started. */
    BOBBIN_REJECTED,      /**< The pool is saturated, or a group's window is full. */
    BOBBIN_SHUTDOWN,      /**< Submitted after a shutdown, or dropped by one. */
    BOBBIN_TIMEOUT,       /**< A wait ran out. No task ends this way. */
    BOBBIN_CANCELLED,     /**< Cancelled or removed before it started; an interrupted sleep. */
    BOBBIN_DISCARDED,     /**< Dropped by a discard policy. */
    BOBBIN_EXPIRED,       /**< Not started within its timeout. */
    BOBBIN_THREAD_EXITED, /**< The task called pthread_exit. Its worker is replaced. */
    BOBBIN_BUSY,          /**< From a cancel: the task is running. Or something is in use. */
    BOBBIN_ENDED,         /**< From a cancel: the task had already ended. */
    BOBBIN_DEADLOCK,      /**< The wait could never end, since it depends on the waiter. */
    BOBBIN_EMPTY,         /**< Nothing is left to collect. */
    BOBBIN_WRONG_PROCESS, /**< The pool belongs to the parent of this fork()ed process. */
    BOBBIN_SKIPPED        /**< Not run, because what it came after did not succeed. */
} bobbin_status;

/** Describes a status. The string is static, and never NULL. */
BOBBIN_API const char *bobbin_strerror(bobbin_status status);

/** A duration that never passes. As a timeout, it waits for as long as it takes. */
#define BOBBIN_FOREVER INT64_MAX

/** `n` microseconds, milliseconds or seconds as a duration, which is int64_t nanoseconds on the
 * monotonic clock. A negative one has already passed, and one too long to represent is
 * BOBBIN_FOREVER. These are constant expressions, so they evaluate `n` more than once; it may be
 * fractional. */
#define BOBBIN_US(n) BOBBIN_DURATION_(n, INT64_C(1000))
#define BOBBIN_MS(n) BOBBIN_DURATION_(n, INT64_C(1000000))
#define BOBBIN_SEC(n) BOBBIN_DURATION_(n, INT64_C(1000000000))

/* The comparisons are in floating point so that they suit every type of `n`, and the factor
 * shrinks to 0 so that the branch not taken does not overflow either. */
#define BOBBIN_FITS_(n, unit) \
    ((double)(n) * (unit) < 9.2233e18 && (double)(n) * (unit) > -9.2233e18)
#define BOBBIN_DURATION_(n, unit)                                            \
    (BOBBIN_FITS_(n, unit) ? (int64_t)((n) * ((unit)*BOBBIN_FITS_(n, unit))) \
     : (n) > 0             ? BOBBIN_FOREVER                                  \
                           : -BOBBIN_FOREVER)

/** A queue capacity with no limit. */
#define BOBBIN_UNBOUNDED SIZE_MAX

/** The one task signature. 0 is success, and anything else is the task's own error code.
 * Larger results go into `*arg`. */
typedef int bobbin_fn(void *arg);

/** Threads and a queue of tasks, from bobbin_create. Opaque. */
typedef struct bobbin_pool bobbin_pool;

/** A handle on one task, promise or group that has yet to end, or has ended. Opaque. */
typedef struct bobbin_future bobbin_future;

/** The right to end one future, from bobbin_promise_create. Opaque. */
typedef struct bobbin_promise bobbin_promise;

/** Tasks to wait for, cancel, limit or collect together, from bobbin_group_create. Opaque. */
typedef struct bobbin_group bobbin_group;

typedef struct bobbin_task bobbin_task;

/** How many CPUs the caller can use: its affinity mask, capped by the tightest cgroup (v1 or v2)
 * quota above it, or on Windows by its job's CPU rate, rounded up. At least 1. On Linux it reads a
 * few files each time. */
BOBBIN_API unsigned bobbin_cpu_count(void);

/** A source of memory. Any thread may call these, under the library's locks, so they must not call
 * the library. */
typedef struct bobbin_allocator {
    /** Returns memory below address 2^48, or NULL. `alignment` is a power of two up to 4096, and
     * divides `size`. */
    void *(*allocate)(void *arg, size_t size, size_t alignment);
    /** Takes a block back, with the size and alignment that were asked for. */
    void (*deallocate)(void *arg, void *memory, size_t size, size_t alignment);
    /** Passed to both. */
    void *arg;
    void *reserved_[4] BOBBIN_ZEROED_;
} bobbin_allocator;

/** Takes the library's memory from a copy of `*allocator`, for good. Call it first: it is
 * BOBBIN_BUSY once the library has allocated, or has an allocator. BOBBIN_INVALID without both
 * functions. Threads' stacks, libc's own buffers, the C++ layer's objects and bobbin_prometheus's
 * text do not come from it. */
BOBBIN_API bobbin_status bobbin_set_allocator(const bobbin_allocator *allocator);

#endif
