/* A trace in memory: a ring of its latest events.
 *
 * A thread adds an event to a tray, under a lock that it seldom shares, and only a full tray takes
 * the ring's lock. Trays last as long as the pool. Each points to the ring under its own lock, so
 * once all have been pointed elsewhere, no thread has the ring. */
#ifndef BOBBIN_PROBE_TRACE_RING_H
#define BOBBIN_PROBE_TRACE_RING_H

#include "core/lock.h"
#include "probe/trace_event.h"

enum {
    TRAY_EVENTS = 64
};

struct trace_ring {
    int64_t began;   /* constant */
    size_t capacity; /* constant */
    struct lock lock;
    uint64_t added; /* ever; the next goes at this, modulo the capacity */
    struct trace_event events[];
};

struct tray {
    OWN_LINE struct lock lock; /* taken before the ring's */
    struct trace_ring *ring;
    size_t length;
    struct trace_event events[TRAY_EVENTS];
};

struct trays {
    size_t mask; /* one less than their number */
    struct tray each[];
};

/* Both are NULL if out of memory, and are freed with os_free. A ring's pages are not touched until
 * they are used. */
INTERNAL struct trace_ring *trace_ring_new(size_t capacity);
INTERNAL struct trays *trays_new(unsigned cpus);

/* `thread` is any number that is the caller's own. */
INTERNAL void trays_add(struct trays *trays, uint32_t thread, const struct trace_event *event);
/* Moves what they hold to their ring. */
INTERNAL void trays_empty(struct trays *trays);
/* The same, and then they fill that ring, or with NULL, nothing. */
INTERNAL void trays_redirect(struct trays *trays, struct trace_ring *ring);

INTERNAL uint64_t trace_ring_added(struct trace_ring *ring);
INTERNAL void trace_ring_copy(struct trace_ring *ring, size_t first, size_t count, void *to);

/* Once no thread adds to it. Index 0 is the oldest. */

static inline size_t trace_ring_length(const struct trace_ring *ring)
{
    return ring->added < ring->capacity ? (size_t)ring->added : ring->capacity;
}

static inline const struct trace_event *trace_ring_at(const struct trace_ring *ring, size_t index)
{
    return &ring->events[(ring->added - trace_ring_length(ring) + index) % ring->capacity];
}

#endif
