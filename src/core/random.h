/* Cheap choices that need only differ from thread to thread. */
#ifndef BOBBIN_CORE_RANDOM_H
#define BOBBIN_CORE_RANDOM_H

#include <stdint.h>

/* Any start will do for `*state`. */
static inline unsigned random_below(uint32_t *state, unsigned limit)
{
    *state = *state * 1664525U + 1013904223U;
    return (unsigned)((uint64_t)*state * limit >> 32);
}

#endif
