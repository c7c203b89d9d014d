#include "observe/edges.h"

#include <stdlib.h>

static int by_key_then_time(const void *first, const void *second)
{
    const struct trace_event *one = *(const struct trace_event *const *)first;
    const struct trace_event *other = *(const struct trace_event *const *)second;
    if (one->key != other->key)
        return one->key > other->key ? 1 : -1;
    if (one->at != other->at)
        return one->at > other->at ? 1 : -1;
    return (other->kind == TRACE_EDGE) - (one->kind == TRACE_EDGE);
}

static bool ring_has_edges(const struct trace_ring *ring)
{
    for (size_t i = 0; i < trace_ring_length(ring); i++) {
        if (ring->events[i].kind == TRACE_EDGE)
            return true;
    }
    return false;
}

/* Keys are used again, so an edge's dependent is the next task with its key to run or be dropped.
 */
void edges_each(const struct trace_ring *ring, edge_visitor *visit, void *context)
{
    const size_t size = sizeof(const struct trace_event *);
    const struct trace_event **keyed =
        ring_has_edges(ring) ? os_allocate(trace_ring_length(ring) * size) : NULL;
    if (!keyed)
        return;
    size_t count = 0;
    for (size_t i = 0; i < trace_ring_length(ring); i++) {
        if (ring->events[i].key != 0)
            keyed[count++] = &ring->events[i];
    }
    qsort(keyed, count, size, by_key_then_time);
    for (const struct trace_event *task = NULL; count-- > 0;) {
        const struct trace_event *event = keyed[count];
        if (event->kind != TRACE_EDGE)
            task = event;
        else if (task && task->key == event->key && task->kind == TRACE_RUN)
            visit(context, event, task);
    }
    os_free(keyed);
}
