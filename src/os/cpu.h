/* Hints to the processor. None changes what a program means. */
#ifndef BOBBIN_OS_CPU_H
#define BOBBIN_OS_CPU_H

#include "os/compiler.h"

#ifndef _MSC_VER

/* One turn of a spin loop. */
static inline void cpu_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Stops the compiler from merging the value's load into a wider one. */
static inline uint64_t cpu_keep_narrow(uint64_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

/* A prefetch never faults, so the address may be NULL or stale. */
static inline void cpu_prefetch(const void *address)
{
    __builtin_prefetch(address, 0);
}

/* Takes the line from other caches, so that a later store does not have to. */
static inline void cpu_prefetch_for_write(const void *address)
{
#if defined(__x86_64__)
    /* Compilers emit this only under -mprfchw. Processors without it treat it as a no-op. */
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

#else

static inline void cpu_relax(void)
{
#ifdef _M_X64
    _mm_pause();
#else
    __yield();
#endif
}

static inline uint64_t cpu_keep_narrow(uint64_t value)
{
    return value;
}

static inline void cpu_prefetch(const void *address)
{
#ifdef _M_X64
    _mm_prefetch(address, _MM_HINT_T0);
#else
    __prefetch(address);
#endif
}

static inline void cpu_prefetch_for_write(const void *address)
{
    cpu_prefetch(address);
}

#endif

#endif
