/* The system's memory, which only allocator.c takes. Each call does what its namesake in os.h
 * promises. */
#ifndef BOBBIN_OS_SYSTEM_MEMORY_H
#define BOBBIN_OS_SYSTEM_MEMORY_H

#include "os/os.h"

/* memory.c */

INTERNAL void *system_allocate(size_t size);
INTERNAL void *system_allocate_lines(size_t size);
INTERNAL void *system_reallocate(void *memory, size_t size);
INTERNAL void system_free(void *memory);

/* pages.c: the address may be any. */

INTERNAL void *system_pages_map(size_t size);
INTERNAL void system_pages_unmap(void *pages, size_t size);
INTERNAL void system_pages_discard(void *pages, size_t size);

#endif
