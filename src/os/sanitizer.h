/* Telling a program's ThreadSanitizer about the library's synchronisation.
 *
 * It cannot see atomics in code that was built without it, so to it every task would race with its
 * submitter. Its entry points are weak references, which are NULL in any other program. */
#ifndef BOBBIN_OS_SANITIZER_H
#define BOBBIN_OS_SANITIZER_H

#include <stdint.h>

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define LIBRARY_IS_INSTRUMENTED
#endif
#elif defined(__SANITIZE_THREAD__)
#define LIBRARY_IS_INSTRUMENTED
#endif

/* An instrumented library says nothing, so that its orderings are what gets checked. */
#if defined(__ELF__) && !defined(LIBRARY_IS_INSTRUMENTED)
__attribute__((weak, cold, visibility("default"))) void __tsan_acquire(void *address);
__attribute__((weak, cold, visibility("default"))) void __tsan_release(void *address);

/* By the time an acquire is noted, another thread may be freeing the object, and with it what the
 * sanitizer keeps there. So notes go to a place that lasts. Objects that happen to share one can
 * hide a race, but never invent one. The library must be one translation unit for this. */
__attribute__((cold)) static inline void *sanitizer_proxy(uintptr_t address)
{
    static char proxies[1 << 14];
    return &proxies[address * UINT64_C(0x9E3779B97F4A7C15) >> (64 - 14)];
}

#define SANITIZER_NOTE(call, object) ((call) ? (call)((void *)(uintptr_t)(object)) : (void)0)
/* Where this is known to be false, the compiler drops every note. */
#define SANITIZER_IS_WATCHING (__tsan_acquire || __tsan_release)

/* With no proxy, for an object that the program's own instrumented code uses too. */
#define RELEASING_AT(object, operation) (SANITIZER_NOTE(__tsan_release, object), operation)
#define ACQUIRING_AT(object, operation)         \
    __extension__({                             \
        __auto_type acquired = operation;       \
        SANITIZER_NOTE(__tsan_acquire, object); \
        acquired;                               \
    })
#else
#define SANITIZER_IS_WATCHING false
#define RELEASING_AT(object, operation) (operation)
#define ACQUIRING_AT(object, operation) (operation)
#endif

/* Each has the value of `operation`, and evaluates `object` again. */
#define RELEASING(object, operation) RELEASING_AT(sanitizer_proxy((uintptr_t)(object)), operation)
#define ACQUIRING(object, operation) ACQUIRING_AT(sanitizer_proxy((uintptr_t)(object)), operation)

#endif
