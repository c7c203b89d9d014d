/* The library and the programs are compiled for ThreadSanitizer, so the compiler turns each of
 * their accesses to memory into a call. These stand in for its run time: every access is checked
 * against memory.c, and other threads may run before each atomic one, and after each that writes.
 */
#include "machine/machine.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, bugprone-macro-parentheses)

static void before_load(const void *object, size_t size)
{
    scheduler_step(STEP_READ);
    memory_check(object, size);
}

static void before_update(void *object, size_t size)
{
    scheduler_step(STEP_ACT);
    memory_check(object, size);
    statics_note_write(object, size);
}

#define UPDATE(bits, name, result)                                                            \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *object, uint##bits##_t value, \
                                                int order)                                    \
    {                                                                                         \
        before_update(object, sizeof *object);                                                \
        uint##bits##_t old = *object;                                                         \
        *object = (uint##bits##_t)(result);                                                   \
        scheduler_step(STEP_ACT);                                                             \
        return old;                                                                           \
    }

#define SWAP_IF(bits, name)                                                              \
    int __tsan_atomic##bits##_##name(uint##bits##_t *object, uint##bits##_t *expected,   \
                                     uint##bits##_t value, int order, int on_failure)    \
    {                                                                                    \
        uint##bits##_t wanted = *expected;                                               \
        uint##bits##_t old =                                                             \
            __tsan_atomic##bits##_compare_exchange_val(object, wanted, value, order, 0); \
        if (old != wanted)                                                               \
            *expected = old;                                                             \
        return old == wanted;                                                            \
    }

#define ATOMICS(bits)                                                                         \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *object, int order)        \
    {                                                                                         \
        before_load(object, sizeof *object);                                                  \
        return *object;                                                                       \
    }                                                                                         \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                \
        uint##bits##_t *object, uint##bits##_t expected, uint##bits##_t value, int order,     \
        int on_failure)                                                                       \
    {                                                                                         \
        before_update(object, sizeof *object);                                                \
        uint##bits##_t old = *object;                                                         \
        *object = old == expected ? value : old;                                              \
        scheduler_step(STEP_ACT);                                                             \
        return old;                                                                           \
    }                                                                                         \
    SWAP_IF(bits, compare_exchange_strong)                                                    \
    SWAP_IF(bits, compare_exchange_weak)                                                      \
    UPDATE(bits, exchange, value)                                                             \
    UPDATE(bits, fetch_add, (old + value))                                                    \
    UPDATE(bits, fetch_sub, (old - value))                                                    \
    UPDATE(bits, fetch_and, (old & value))                                                    \
    UPDATE(bits, fetch_or, (old | value))                                                     \
    void __tsan_atomic##bits##_store(uint##bits##_t *object, uint##bits##_t value, int order) \
    {                                                                                         \
        __tsan_atomic##bits##_exchange(object, value, order);                                 \
    }

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

#define ACCESS(name, size)                        \
    void __tsan_##name##size(const void *address) \
    {                                             \
        memory_check(address, size);              \
    }
#define ACCESSES(size) \
    ACCESS(read, size) \
    ACCESS(write, size) ACCESS(unaligned_read, size) ACCESS(unaligned_write, size)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

void __tsan_read_range(const void *address, size_t size)
{
    memory_check(address, size);
}

void __tsan_write_range(const void *address, size_t size)
{
    memory_check(address, size);
}

void *__tsan_memmove(void *to, const void *from, size_t size)
{
    memory_check(to, size);
    memory_check(from, size);
    return memmove(to, from, size);
}

void *__tsan_memcpy(void *to, const void *from, size_t size)
{
    return __tsan_memmove(to, from, size);
}

void *__tsan_memset(void *to, int byte, size_t size)
{
    memory_check(to, size);
    return memset(to, byte, size);
}

void __tsan_func_entry(void *caller)
{
    thread_check_stack();
}

/* One thread runs at a time, so fences have nothing to do. Nor have the other calls. */
#define IGNORE(name, parameter)   \
    void __tsan_##name(parameter) \
    {                             \
    }

IGNORE(atomic_signal_fence, int order)
IGNORE(atomic_thread_fence, int order)
IGNORE(func_exit, void)
IGNORE(init, void)

// NOLINTEND(misc-unused-parameters, bugprone-macro-parentheses)
