/* A trace, as it is kept in memory. A task is one event, made when it ends, so a trace that runs
 * out loses whole tasks. */
#ifndef BOBBIN_PROBE_TRACE_BUFFER_H
#define BOBBIN_PROBE_TRACE_BUFFER_H

#include "os/os.h"

enum trace_event_kind {
    TRACE_RUN,
    TRACE_DROP,
    TRACE_REFUSAL,
    TRACE_STEAL,
    TRACE_EDGE,
    TRACE_BLOCK_BEGIN,
    TRACE_BLOCK_END,
    TRACE_THREAD_START,
    TRACE_THREAD_EXIT
};

enum {
    TRACK_OF_SUBMITS = 0,
    FIRST_TRACK_OF_WORKERS = 1,
    FIRST_TRACK_OF_CALLERS = 1000000
};

enum {
    TRACE_TEXT_SIZE = 1 << 16
};

struct trace_event {
    int64_t ready_at; /* 0 if it is not known */
    int64_t at;
    int64_t duration;
    struct os_usage usage;
    const char *name;
    int priority;
    uint32_t track;
    uint8_t kind;
    uint8_t status;
    bool nested; /* run by a thread that was in the middle of something else */
};

struct trace_buffer {
    int file;
    char *pool_name;
    bobbin_config config; /* its pointers may outlive what they point to */
    unsigned cpus;
    size_t threads; /* at the start */
    int64_t began, ended;

    char buffer[TRACE_TEXT_SIZE]; /* for the writer, whose stack may be small */

    uint64_t lost;
    size_t length, capacity;
    struct trace_event events[];
};

#endif
