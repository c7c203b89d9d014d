/* The atomic operations that the library uses, each with its ordering in its name. A model checker
 * can replace this one file. */
#ifndef BOBBIN_OS_ATOMIC_H
#define BOBBIN_OS_ATOMIC_H

#include "os/sanitizer.h"

#include <stdatomic.h>
#include <stdint.h>

#define ATOMIC(type) _Atomic(type)

#define load_relaxed(object) atomic_load_explicit(object, memory_order_relaxed)
#define load_acquire(object) ACQUIRING(object, atomic_load_explicit(object, memory_order_acquire))
#define store_relaxed(object, value) atomic_store_explicit(object, value, memory_order_relaxed)
#define store_release(object, value) \
    RELEASING(object, atomic_store_explicit(object, value, memory_order_release))

/* Sequentially consistent operations come in pairs of threads, each of which writes one word and
 * then reads the other's: at least one of the two sees the other's write. */
#define load_seq_cst(object) ACQUIRING(object, atomic_load_explicit(object, memory_order_seq_cst))
#define store_seq_cst(object, value) \
    RELEASING(object, atomic_store_explicit(object, value, memory_order_seq_cst))

/* These return the old value. */
#define exchange_relaxed(object, value) \
    atomic_exchange_explicit(object, value, memory_order_relaxed)
#define exchange_acquire(object, value) UPDATE_ACQUIRE(atomic_exchange_explicit, object, value)
#define exchange_release(object, value) UPDATE_RELEASE(atomic_exchange_explicit, object, value)
#define exchange_seq_cst(object, value) UPDATE_SEQ_CST(atomic_exchange_explicit, object, value)
#define add_relaxed(object, value) atomic_fetch_add_explicit(object, value, memory_order_relaxed)
#define add_release(object, value) UPDATE_RELEASE(atomic_fetch_add_explicit, object, value)
#define add_acq_rel(object, value) UPDATE_ACQ_REL(atomic_fetch_add_explicit, object, value)
#define add_seq_cst(object, value) UPDATE_SEQ_CST(atomic_fetch_add_explicit, object, value)
#define sub_relaxed(object, value) atomic_fetch_sub_explicit(object, value, memory_order_relaxed)
#define sub_release(object, value) UPDATE_RELEASE(atomic_fetch_sub_explicit, object, value)
#define sub_acq_rel(object, value) UPDATE_ACQ_REL(atomic_fetch_sub_explicit, object, value)
#define sub_seq_cst(object, value) UPDATE_SEQ_CST(atomic_fetch_sub_explicit, object, value)
#define and_relaxed(object, value) atomic_fetch_and_explicit(object, value, memory_order_relaxed)
#define or_relaxed(object, value) atomic_fetch_or_explicit(object, value, memory_order_relaxed)
#define or_acquire(object, value) UPDATE_ACQUIRE(atomic_fetch_or_explicit, object, value)
#define or_release(object, value) UPDATE_RELEASE(atomic_fetch_or_explicit, object, value)

#define UPDATE_ACQUIRE(update, object, value) \
    ACQUIRING(object, update(object, value, memory_order_acquire))
#define UPDATE_RELEASE(update, object, value) \
    RELEASING(object, update(object, value, memory_order_release))
#define UPDATE_ACQ_REL(update, object, value) \
    ACQUIRING(object, RELEASING(object, update(object, value, memory_order_acq_rel)))
#define UPDATE_SEQ_CST(update, object, value) \
    ACQUIRING(object, RELEASING(object, update(object, value, memory_order_seq_cst)))

/* Strong compare-and-swap. A failure is relaxed, and updates `*expected`. */
#define cas_relaxed(object, expected, value) CAS(object, expected, value, memory_order_relaxed)
#define cas_acquire(object, expected, value) \
    ACQUIRING(object, CAS(object, expected, value, memory_order_acquire))
#define cas_release(object, expected, value) \
    RELEASING(object, CAS(object, expected, value, memory_order_release))
#define cas_acq_rel(object, expected, value) \
    ACQUIRING(object, RELEASING(object, CAS(object, expected, value, memory_order_acq_rel)))
#define cas_seq_cst(object, expected, value) \
    ACQUIRING(object, RELEASING(object, CAS(object, expected, value, memory_order_seq_cst)))
#define CAS(object, expected, value, order) \
    atomic_compare_exchange_strong_explicit(object, expected, value, order, memory_order_relaxed)

/* For what the inline code in parallel.h shares, which is not declared atomic as C++ compiles it
 * too. */
#ifndef _MSC_VER
#define BOBBIN_PUBLISH_(object, value) \
    RELEASING_AT(object, __atomic_store_n(object, value, __ATOMIC_RELEASE))
#define load_published(object) ACQUIRING_AT(object, __atomic_load_n(object, __ATOMIC_ACQUIRE))
#else
#define AS_ATOMIC(object) ((ATOMIC(__typeof__(*(object))) *)(object))
#define BOBBIN_LOAD_(object) load_relaxed(AS_ATOMIC(object))
#define BOBBIN_STORE_(object, value) store_relaxed(AS_ATOMIC(object), value)
#define BOBBIN_LIGHT_FENCE_() atomic_signal_fence(memory_order_seq_cst)
#define BOBBIN_PUBLISH_(object, value) store_release(AS_ATOMIC(object), value)
#define load_published(object) load_acquire(AS_ATOMIC(object))
#endif

/* For a counter that has one writer at a time, and so needs no locked instruction. */
#define bump_owned(object, amount) store_relaxed(object, load_relaxed(object) + (amount))

/* What a thread can sleep on. */
typedef ATOMIC(uint32_t) os_word;

#endif
