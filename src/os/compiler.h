/* What C11 has no words for, in those of each compiler. */
#ifndef BOBBIN_OS_COMPILER_H
#define BOBBIN_OS_COMPILER_H

#include <bobbin/base.h>

#define LIKELY(condition) BOBBIN_EXPECT_(!!(condition), 1)
#define UNLIKELY(condition) BOBBIN_EXPECT_(!!(condition), 0)

/* Keeps a slow path's registers and stack out of the fast path that calls it. */
#define OUT_OF_LINE BOBBIN_NOINLINE_
#define ALWAYS_INLINE BOBBIN_ALWAYS_INLINE_

/* The place of the lowest or the highest 1, in `bits` that are not 0. */
static inline unsigned lowest_bit(uint64_t bits);
static inline unsigned highest_bit(uint64_t bits);
/* If it does, `*product` is unspecified. */
static inline bool product_overflows(size_t left, size_t right, size_t *product);

#ifndef _MSC_VER

/* On the thread's real stack, where a sanitizer may not have put the locals. */
#define FRAME_ADDRESS() __builtin_frame_address(0)

static inline unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

static inline unsigned highest_bit(uint64_t bits)
{
    return (unsigned)(63 - __builtin_clzll(bits));
}

static inline bool product_overflows(size_t left, size_t right, size_t *product)
{
    return __builtin_mul_overflow(left, right, product);
}

#else

#include <intrin.h>

#define FRAME_ADDRESS() _AddressOfReturnAddress()

/* MSVC has it only for C++, and there it is aligned less strictly than what malloc gives. */
typedef struct {
    _Alignas(16) char bytes[16];
} malloc_alignment;
#define max_align_t malloc_alignment

static inline unsigned lowest_bit(uint64_t bits)
{
    unsigned long place;
    _BitScanForward64(&place, bits);
    return place;
}

static inline unsigned highest_bit(uint64_t bits)
{
    unsigned long place;
    _BitScanReverse64(&place, bits);
    return place;
}

static inline bool product_overflows(size_t left, size_t right, size_t *product)
{
    *product = left * right;
    return right != 0 && left > SIZE_MAX / right;
}

#endif

#endif
