/* The simulated kernel's sleeping and waking. Each call costs a system call. */
#ifndef MACHINE_FUTEX_H
#define MACHINE_FUTEX_H

#include "costs.h"

#include <time.h>

/* NEVER for NULL, or for a time that is too far off to count. */
picoseconds from_timespec(const struct timespec *time);

/* Sleeps if the 32-bit word holds `expected`. Returns 0 if woken, or else EAGAIN or ETIMEDOUT. */
int futex_wait(const void *word, uint32_t expected, picoseconds deadline);

/* Wakes those that have slept longest, and returns how many. */
int futex_wake(const void *word, int most);

#endif
