#include "model/sim/heap.h"

#include <assert.h>
#include <stdlib.h>

void heap_free(event_heap *heap)
{
    free(heap->entries);
}

/* Ties are rare or regular, so the only branch here is one that is easy to predict. */
static bool is_before(const heap_entry *one, const heap_entry *other)
{
    if (__builtin_expect(one->at == other->at, false))
        return one->thread->number < other->thread->number;
    return one->at < other->at;
}

static void sift_up(heap_entry *entries, size_t hole, heap_entry entry)
{
    while (hole > 0 && is_before(&entry, &entries[(hole - 1) / 2])) {
        entries[hole] = entries[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    entries[hole] = entry;
}

bool heap_push(event_heap *heap, int64_t at, sim_thread *thread)
{
    if (heap->length == heap->capacity) {
        size_t capacity = 2 * heap->capacity + 2;
        heap_entry *entries = realloc(heap->entries, capacity * sizeof *entries);
        if (!entries)
            return false;
        heap->entries = entries;
        heap->capacity = capacity;
    }
    sift_up(heap->entries, heap->length++, (heap_entry){at, thread});
    return true;
}

/* The last entry most likely belongs near the bottom, so the hole sinks all the way first. */
sim_thread *heap_pop(event_heap *heap)
{
    assert(heap->length > 0);
    heap_entry *entries = heap->entries;
    sim_thread *first = entries[0].thread;
    size_t length = --heap->length;
    size_t hole = 0;
    for (size_t child = 1; child < length; child = 2 * hole + 1) {
        if (child + 1 < length)
            child += is_before(&entries[child + 1], &entries[child]);
        entries[hole] = entries[child];
        hole = child;
    }
    sift_up(entries, hole, entries[length]);
    return first;
}

bool heap_bring_forward(event_heap *heap, uint32_t task, int64_t at)
{
    for (size_t i = 0; i < heap->length; i++) {
        if (heap->entries[i].thread->task.id == task) {
            assert(at <= heap->entries[i].at);
            sift_up(heap->entries, i, (heap_entry){at, heap->entries[i].thread});
            return true;
        }
    }
    return false;
}
