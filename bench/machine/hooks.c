/* What compiled code calls: ThreadSanitizer's interface, and the hints of prelude.h. Costs are
 * those of x86-64, where only a locked instruction, or a sequentially consistent store or fence,
 * waits for earlier stores. */
#include "caches.h"
#include "cores.h"

#include <stddef.h>

/* The compiler has its own declarations of these. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

void __tsan_init(void)
{
}

void __tsan_func_entry(void *caller)
{
    (void)caller;
    running->time += COST.call;
}

void __tsan_func_exit(void)
{
}

/* A plain access that hits lets no other core run: in a program without races, none could tell. */
#define PLAIN_HOOKS(kind, bytes)                    \
    void __tsan_##kind##read##bytes(void *address)  \
    {                                               \
        cache_load((uintptr_t)address);             \
    }                                               \
    void __tsan_##kind##write##bytes(void *address) \
    {                                               \
        cache_store((uintptr_t)address);            \
    }
#define PLAIN_HOOKS_OF_SIZE(bytes) PLAIN_HOOKS(, bytes) PLAIN_HOOKS(unaligned_, bytes)

PLAIN_HOOKS_OF_SIZE(1)
PLAIN_HOOKS_OF_SIZE(2)
PLAIN_HOOKS_OF_SIZE(4)
PLAIN_HOOKS_OF_SIZE(8)
PLAIN_HOOKS_OF_SIZE(16)

static void touch_lines(void (*touch)(uintptr_t), uintptr_t first, size_t bytes)
{
    for (uintptr_t line = first - first % LINE_BYTES; line < first + bytes; line += LINE_BYTES)
        touch(line);
}

void __tsan_read_range(void *address, size_t bytes)
{
    touch_lines(cache_load, (uintptr_t)address, bytes);
}

void __tsan_write_range(void *address, size_t bytes)
{
    touch_lines(cache_store, (uintptr_t)address, bytes);
}

void __tsan_vptr_read(void *address)
{
    cache_load((uintptr_t)address);
}

void __tsan_vptr_update(void *address, void *table)
{
    (void)table;
    cache_store((uintptr_t)address);
}

void __tsan_atomic_thread_fence(int order)
{
    if (order == __ATOMIC_SEQ_CST)
        cache_fence();
}

void __tsan_atomic_signal_fence(int order)
{
    (void)order;
}

static void charge_atomic_store(uintptr_t address, int order)
{
    await_turn();
    if (order == __ATOMIC_SEQ_CST)
        cache_update(address);
    else
        cache_store(address);
}

typedef uint8_t word8;
typedef uint16_t word16;
typedef uint32_t word32;
typedef uint64_t word64;
__extension__ typedef unsigned __int128 word128;

/* Orders that make no difference to the cost are passed too, and left out here. */
#define UPDATE_HOOK(bits, name, result)                                         \
    word##bits __tsan_atomic##bits##_##name(word##bits *word, word##bits value) \
    {                                                                           \
        cache_update((uintptr_t)word);                                          \
        const word##bits old = *word;                                           \
        *word = (word##bits)(result);                                           \
        return old;                                                             \
    }

#define COMPARE_HOOK(bits, strength)                                                              \
    int __tsan_atomic##bits##_compare_exchange_##strength(word##bits *word, word##bits *expected, \
                                                          word##bits value)                       \
    {                                                                                             \
        const word##bits wanted = *expected;                                                      \
        *expected = __tsan_atomic##bits##_compare_exchange_val(word, wanted, value);              \
        return *expected == wanted;                                                               \
    }

#define ATOMIC_HOOKS(bits)                                                                       \
    word##bits __tsan_atomic##bits##_load(const word##bits *word)                                \
    {                                                                                            \
        await_turn();                                                                            \
        cache_load((uintptr_t)word);                                                             \
        return *word;                                                                            \
    }                                                                                            \
    void __tsan_atomic##bits##_store(word##bits *word, word##bits value, int order)              \
    {                                                                                            \
        charge_atomic_store((uintptr_t)word, order);                                             \
        *word = value;                                                                           \
    }                                                                                            \
    word##bits __tsan_atomic##bits##_compare_exchange_val(word##bits *word, word##bits expected, \
                                                          word##bits value)                      \
    {                                                                                            \
        cache_update((uintptr_t)word);                                                           \
        const word##bits old = *word;                                                            \
        *word = old == expected ? value : old;                                                   \
        return old;                                                                              \
    }                                                                                            \
    COMPARE_HOOK(bits, strong)                                                                   \
    COMPARE_HOOK(bits, weak)                                                                     \
    UPDATE_HOOK(bits, exchange, value)                                                           \
    UPDATE_HOOK(bits, fetch_add, (old + value))                                                  \
    UPDATE_HOOK(bits, fetch_sub, (old - value))                                                  \
    UPDATE_HOOK(bits, fetch_and, (old & value))                                                  \
    UPDATE_HOOK(bits, fetch_nand, ~(old & value))                                                \
    UPDATE_HOOK(bits, fetch_or, (old | value))                                                   \
    UPDATE_HOOK(bits, fetch_xor, (old ^ value))

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)
ATOMIC_HOOKS(128)

void machine_pause(void)
{
    spend(COST.pause);
}

void machine_prefetch(const void *address, int to_write)
{
    cache_prefetch((uintptr_t)address, to_write);
}

/* One is enough, as no other core runs during a prefetch. */
uint64_t machine_saved_rdi;

/* machine_prefetch(%rdi, 1), from a place where the compiler expects no call. */
__asm__(".pushsection .text\n"
        ".globl machine_prefetchw\n"
        "machine_prefetchw:\n"
        "    push %rbp; mov %rsp, %rbp\n"
        "    .irp register, rax, rcx, rdx, rsi, r8, r9, r10, r11\n"
        "        push %\\register\n"
        "    .endr\n"
        "    sub $512, %rsp; and $-16, %rsp; fxsave (%rsp)\n"
        "    mov $1, %esi; call machine_prefetch\n"
        "    fxrstor (%rsp); lea -64(%rbp), %rsp\n"
        "    .irp register, r11, r10, r9, r8, rsi, rdx, rcx, rax\n"
        "        pop %\\register\n"
        "    .endr\n"
        "    pop %rbp; ret\n"
        ".popsection");
