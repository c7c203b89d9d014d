#include "os/system_memory.h"

#include <stdlib.h>
#include <string.h>

void *system_allocate(size_t size)
{
    return malloc(size);
}

void *system_allocate_lines(size_t size)
{
    void *memory = aligned_alloc(LINE_SIZE, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *system_reallocate(void *memory, size_t size)
{
    return realloc(memory, size);
}

void system_free(void *memory)
{
    free(memory);
}
