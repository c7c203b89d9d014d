/* The C runtime frees an aligned block with a call of its own, so every block is one. */
#include "os/system_memory.h"

#include <malloc.h>
#include <string.h>

void *system_allocate(size_t size)
{
    return _aligned_malloc(size, _Alignof(max_align_t));
}

void *system_allocate_lines(size_t size)
{
    void *memory = _aligned_malloc(size, LINE_SIZE);
    return memory ? memset(memory, 0, size) : NULL;
}

void *system_reallocate(void *memory, size_t size)
{
    return _aligned_realloc(memory, size, _Alignof(max_align_t));
}

void system_free(void *memory)
{
    _aligned_free(memory);
}
