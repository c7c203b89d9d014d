/* Comes before every checked file, and turns the compiler's atomics into calls of the checker. The
 * orderings are still those that os/atomic.h and parallel.h choose. */
#ifndef WEAK_MEMORY_PRELUDE_H
#define WEAK_MEMORY_PRELUDE_H

#include "checker.h"

#include <stdatomic.h>

/* Relacy's threads take turns in one native thread's storage, but a thief needs the address of its
 * victim's forks. So that variable becomes a pointer, which os.c sets. */
#define bobbin_forks_ (*bobbin_own_forks_)

/* So that a model can rename the slow paths. */
#define BOBBIN_FORK_SYMBOL_(name)

/* Here an update ends in a cast, which Clang minds where its result is not wanted. */
#pragma GCC diagnostic ignored "-Wunused-value"

#define VALUE_TYPE(object) __typeof__((void)0, *(object))
#define SIZED(object) (object), sizeof(VALUE_TYPE(object))
#define AS_VALUE(object, bits) __extension__({ (VALUE_TYPE(object))(bits); })
#define CHECKED_UPDATE(update, object, value, order) \
    AS_VALUE(object, checker_update(SIZED(object), update, (uint64_t)(value), order, THIS_SITE))

#define __atomic_load_n(object, order) \
    AS_VALUE(object, checker_load(SIZED(object), order, THIS_SITE))
#define __atomic_store_n(object, value, order) \
    checker_store(SIZED(object), (uint64_t)(VALUE_TYPE(object))(value), order, THIS_SITE)
#define __atomic_signal_fence(order) checker_light_fence(THIS_SITE)

#undef atomic_load_explicit
#undef atomic_store_explicit
#undef atomic_exchange_explicit
#undef atomic_fetch_add_explicit
#undef atomic_fetch_sub_explicit
#undef atomic_fetch_and_explicit
#undef atomic_fetch_or_explicit
#undef atomic_compare_exchange_strong_explicit

#define atomic_load_explicit __atomic_load_n
#define atomic_store_explicit __atomic_store_n
#define atomic_exchange_explicit(...) CHECKED_UPDATE(CHECKER_EXCHANGE, __VA_ARGS__)
#define atomic_fetch_add_explicit(...) CHECKED_UPDATE(CHECKER_ADD, __VA_ARGS__)
#define atomic_fetch_sub_explicit(...) CHECKED_UPDATE(CHECKER_SUB, __VA_ARGS__)
#define atomic_fetch_and_explicit(...) CHECKED_UPDATE(CHECKER_AND, __VA_ARGS__)
#define atomic_fetch_or_explicit(...) CHECKED_UPDATE(CHECKER_OR, __VA_ARGS__)
#define atomic_compare_exchange_strong_explicit(object, expected, value, order, on_failure) \
    checker_cas(SIZED(object), expected, (uint64_t)(value), order, THIS_SITE)

#endif
