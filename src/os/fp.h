/* A thread's floating-point mode: rounding, flush-to-zero, traps and the other control bits, but
 * not the flags that record what has happened. <fenv.h> would need libm, and is far slower. */
#ifndef BOBBIN_OS_FP_H
#define BOBBIN_OS_FP_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t os_fp_mode;

static inline os_fp_mode os_fp_get(void);
static inline void os_fp_set(os_fp_mode mode);

#ifdef _MSC_VER

#include <float.h>

static inline os_fp_mode os_fp_get(void)
{
    return _control87(0, 0);
}

static inline void os_fp_set(os_fp_mode mode)
{
    _control87(mode, _MCW_EM | _MCW_RC | _MCW_DN);
}

#elif defined(__x86_64__) || defined(__i386__)

/* The mode has x87's control word above SSE's MXCSR. In each the low six bits are for exceptions:
 * MXCSR's flags, and the control word's masks for the flags of the status word. */
enum {
    FP_EXCEPTION_BITS = 0x3F,
    FP_X87_SHIFT = 16
};

/* The program may use SSE even if the library was compiled without it. */
static inline bool fp_has_sse(void)
{
#ifdef __SSE__
    return true;
#else
    return __builtin_cpu_supports("sse");
#endif
}

static inline uint32_t fp_read_mxcsr(void)
{
    uint32_t mxcsr = 0;
    if (fp_has_sse())
        __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
    return mxcsr;
}

static inline os_fp_mode os_fp_get(void)
{
    uint16_t control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    return (uint32_t)control << FP_X87_SHIFT | (fp_read_mxcsr() & ~(uint32_t)FP_EXCEPTION_BITS);
}

static inline void os_fp_set(os_fp_mode mode)
{
    uint16_t control = (uint16_t)(mode >> FP_X87_SHIFT);
    uint16_t status;
    __asm__ volatile("fnstsw %0" : "=m"(status));
    /* x87 would trap at once for an old flag whose mask is lifted. */
    if (status & ~control & FP_EXCEPTION_BITS)
        __asm__ volatile("fnclex");
    __asm__ volatile("fldcw %0" : : "m"(control) : "memory");

    uint32_t mxcsr = (uint16_t)mode | (fp_read_mxcsr() & FP_EXCEPTION_BITS);
    if (fp_has_sse())
        __asm__ volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory");
}

#elif defined(__aarch64__)

/* FPCR has only control bits, all in its lower half. */
static inline os_fp_mode os_fp_get(void)
{
    uint64_t fpcr;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    return (os_fp_mode)fpcr;
}

static inline void os_fp_set(os_fp_mode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode) : "memory");
}

#elif defined(__arm__) && defined(__ARM_FP)

/* The rest of FPSCR is flags. */
#define FP_CONTROL_BITS UINT32_C(0x07FF9F00)

static inline uint32_t fp_read_fpscr(void)
{
    uint32_t fpscr;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(fpscr));
    return fpscr;
}

static inline os_fp_mode os_fp_get(void)
{
    return fp_read_fpscr() & FP_CONTROL_BITS;
}

static inline void os_fp_set(os_fp_mode mode)
{
    uint32_t fpscr = mode | (fp_read_fpscr() & ~FP_CONTROL_BITS);
    __asm__ volatile("vmsr fpscr, %0" : : "r"(fpscr) : "memory");
}

#elif defined(__riscv_flen)

/* Rounding is the only mode there is. */
static inline os_fp_mode os_fp_get(void)
{
    os_fp_mode mode;
    __asm__ volatile("frrm %0" : "=r"(mode));
    return mode;
}

static inline void os_fp_set(os_fp_mode mode)
{
    __asm__ volatile("fsrm %0" : : "r"(mode) : "memory");
}

#elif defined(__powerpc__) && !defined(_SOFT_FLOAT) && !defined(__NO_FPRS__)

/* FPSCR moves through a floating-point register. Its last two 4-bit fields are the control bits. */
union fp_register {
    double value;
    uint64_t bits;
};

static inline os_fp_mode os_fp_get(void)
{
    union fp_register fpscr;
    __asm__ volatile("mffs %0" : "=f"(fpscr.value));
    return (uint8_t)fpscr.bits;
}

static inline void os_fp_set(os_fp_mode mode)
{
    union fp_register fpscr = {.bits = mode};
    __asm__ volatile("mtfsf 3, %0" : : "f"(fpscr.value) : "memory");
}

#else

/* On any other processor, each thread keeps the mode that it has. */
static inline os_fp_mode os_fp_get(void)
{
    return 0;
}

static inline void os_fp_set(os_fp_mode mode)
{
    (void)mode;
}

#endif

#endif
