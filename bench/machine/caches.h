/* What the running core pays to touch memory. Only time is modelled: the bytes are the host's, so
 * every store is visible at once. The caller makes the real access before any other core runs. */
#ifndef MACHINE_CACHES_H
#define MACHINE_CACHES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LINE_BYTES = 64
};

void cache_load(uintptr_t address);
/* Returns with the store in the core's buffer, unless that is full. */
void cache_store(uintptr_t address);
/* A locked instruction: a fence, then a wait to own the line. */
void cache_update(uintptr_t address);
/* Waits until the core's buffer is empty. */
void cache_fence(void);
/* Sends for the line, and does not wait. No other core runs meanwhile. */
void cache_prefetch(uintptr_t address, bool to_write);

#endif
