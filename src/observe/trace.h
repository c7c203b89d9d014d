/* Starting and stopping traces, for whoever asks. A reference to the pool is enough for both. */
#ifndef BOBBIN_OBSERVE_TRACE_H
#define BOBBIN_OBSERVE_TRACE_H

#include "observe/recorder.h"

struct trace_request {
    enum trace_owner owner;
    size_t capacity; /* 0 for the default */
    /* Where it goes: a path, or with NULL a regular file, which is the trace's if it starts. */
    const char *path;
    int file;
    /* If it is not 0, a file that holds a trace of this run counts as in use. */
    uint64_t run;
};

/* As bobbin_trace_start. */
INTERNAL bobbin_status trace_start(bobbin_pool *pool, struct trace_request request);
/* As bobbin_trace_stop. Only the program can stop a trace that is another's. */
INTERNAL bobbin_status trace_stop(bobbin_pool *pool, enum trace_owner who);

#endif
