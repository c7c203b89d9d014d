/* Objects that are too large for a slab. Each takes a run of the supply's pages, or if it is too
 * large for that, a mapping of its own. */
#ifndef BOBBIN_MEMORY_LARGE_H
#define BOBBIN_MEMORY_LARGE_H

#include "memory/pages.h"

/* NULL if out of memory. */
INTERNAL void *large_allocate(struct pages *pages, size_t size);
INTERNAL void large_free(void *object, size_t size);

#endif
