/* Matching each edge of a trace with the run that it led to. */
#ifndef BOBBIN_OBSERVE_EDGES_H
#define BOBBIN_OBSERVE_EDGES_H

#include "probe/trace_ring.h"

typedef void edge_visitor(void *context, const struct trace_event *edge,
                          const struct trace_event *run);

/* Once no thread adds to the ring. Out of memory, it finds none. */
INTERNAL void edges_each(const struct trace_ring *ring, edge_visitor *visit, void *context);

#endif
