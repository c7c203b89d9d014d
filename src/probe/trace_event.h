/* One entry of a trace, in memory and in an unfinished file: docs/trace-format.md fixes its layout.
 * A task is one event, made when it ends, so a trace loses only whole tasks. */
#ifndef BOBBIN_PROBE_TRACE_EVENT_H
#define BOBBIN_PROBE_TRACE_EVENT_H

#include <stdint.h>

/* What a task that has no name is shown as. */
#define UNNAMED_TASK "task"

enum trace_event_kind {
    TRACE_RUN = 1,
    TRACE_DROP,
    TRACE_REFUSAL,
    TRACE_STEAL,
    TRACE_LOOP,
    TRACE_EDGE,
    TRACE_BLOCK,
    TRACE_THREAD_START,
    TRACE_THREAD_EXIT
};

enum trace_flag {
    TRACE_NESTED = 1, /* run by a thread that was in the middle of something else */
    TRACE_FORKED = 2
};

enum {
    TRACK_OF_SUBMITS = 0,
    FIRST_TRACK_OF_WORKERS = 1,
    FIRST_TRACK_OF_CALLERS = 1000000
};

/* Where the parts of an unfinished file begin. */
enum {
    RING_FILE_NAMES = 4096,
    RING_FILE_EVENTS = RING_FILE_NAMES + (1 << 20)
};

struct trace_event {
    int64_t ready_at; /* 0 if it is not known */
    int64_t at;
    int64_t duration;
    int64_t cpu_time;
    uint32_t stalled_us;
    uint32_t name; /* where it is among the names, or 0 */
    int32_t priority;
    uint32_t track;
    /* These two come from addresses, so each is used again once its owner is gone. 0 is none. */
    uint32_t key; /* of the task, or of an edge's dependent */
    uint32_t group;
    uint16_t limit;  /* of the group, or 0 */
    uint16_t sleeps; /* both stop at UINT16_MAX */
    uint8_t kind;
    uint8_t status;
    uint8_t flags;
    uint8_t unused;
};

_Static_assert(sizeof(struct trace_event) == 64, "no event may lie across two pages of a file");

#endif
