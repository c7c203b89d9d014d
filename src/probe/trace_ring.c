#include "probe/trace_ring.h"

#include <string.h>

struct trace_ring *trace_ring_new(size_t capacity)
{
    if (capacity > (PTRDIFF_MAX - sizeof(struct trace_ring)) / sizeof(struct trace_event))
        return NULL;
    struct trace_ring *ring = os_allocate(sizeof *ring + capacity * sizeof(struct trace_event));
    if (ring)
        *ring = (struct trace_ring){.began = os_now(), .capacity = capacity};
    return ring;
}

struct trays *trays_new(unsigned cpus)
{
    size_t count = 4;
    while (count < 2 * (size_t)cpus)
        count *= 2;
    struct trays *trays = os_allocate_lines(sizeof *trays + count * sizeof(struct tray));
    if (trays)
        trays->mask = count - 1;
    return trays;
}

static void trace_ring_add(struct trace_ring *ring, const struct trace_event *events, size_t count)
{
    lock_acquire(&ring->lock);
    while (count > 0) {
        size_t first = (size_t)(ring->added % ring->capacity);
        size_t part = count < ring->capacity - first ? count : ring->capacity - first;
        memcpy(&ring->events[first], events, part * sizeof *events);
        ring->added += part;
        events += part;
        count -= part;
    }
    lock_release(&ring->lock);
}

uint64_t trace_ring_added(struct trace_ring *ring)
{
    lock_acquire(&ring->lock);
    uint64_t added = ring->added;
    lock_release(&ring->lock);
    return added;
}

void trace_ring_copy(struct trace_ring *ring, size_t first, size_t count, void *to)
{
    assert(first + count <= ring->capacity);
    lock_acquire(&ring->lock);
    memcpy(to, &ring->events[first], count * sizeof *ring->events);
    lock_release(&ring->lock);
}

/* With its lock. */
static void tray_empty(struct tray *tray)
{
    if (tray->length > 0)
        trace_ring_add(tray->ring, tray->events, tray->length);
    tray->length = 0;
}

void trays_add(struct trays *trays, uint32_t thread, const struct trace_event *event)
{
    struct tray *tray = &trays->each[thread & trays->mask];
    lock_acquire(&tray->lock);
    /* What began before the trace did belongs to an earlier one. */
    if (tray->ring && event->at >= tray->ring->began)
        tray->events[tray->length++] = *event;
    if (tray->length == TRAY_EVENTS)
        tray_empty(tray);
    lock_release(&tray->lock);
}

void trays_empty(struct trays *trays)
{
    for (struct tray *tray = trays->each; tray <= trays->each + trays->mask; tray++) {
        lock_acquire(&tray->lock);
        tray_empty(tray);
        lock_release(&tray->lock);
    }
}

void trays_redirect(struct trays *trays, struct trace_ring *ring)
{
    for (struct tray *tray = trays->each; tray <= trays->each + trays->mask; tray++) {
        lock_acquire(&tray->lock);
        tray_empty(tray);
        tray->ring = ring;
        lock_release(&tray->lock);
    }
}
