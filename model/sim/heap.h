/* An event heap: threads, each due at some time. The earliest is first, and ties go by number. */
#ifndef MODEL_SIM_HEAP_H
#define MODEL_SIM_HEAP_H

#include "model/sim.h"

typedef struct {
    int64_t at;
    sim_thread *thread;
} heap_entry;

/* Zeroed, it is empty. */
typedef struct {
    heap_entry *entries;
    size_t length, capacity;
} event_heap;

void heap_free(event_heap *heap);

/* False if there is no memory. */
bool heap_push(event_heap *heap, int64_t at, sim_thread *thread);
/* The heap must not be empty. */
sim_thread *heap_pop(event_heap *heap);
/* Makes the thread that has that task due sooner. False if there is none. */
bool heap_bring_forward(event_heap *heap, uint32_t task, int64_t at);

static inline int64_t heap_first_due(const event_heap *heap)
{
    return heap->length > 0 ? heap->entries[0].at : BOBBIN_FOREVER;
}

#endif
