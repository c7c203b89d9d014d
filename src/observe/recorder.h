/* A trace that is being taken, and the file that it goes to. */
#ifndef BOBBIN_OBSERVE_RECORDER_H
#define BOBBIN_OBSERVE_RECORDER_H

#include "core/event.h"
#include "probe/names.h"
#include "probe/trace_ring.h"

enum {
    TRACE_TEXT_SIZE = 1 << 16
};

/* Who asked for a trace. */
enum trace_owner {
    TRACE_OF_PROGRAM,
    TRACE_OF_ENVIRONMENT,
    TRACE_OF_WATCHER
};

struct recorder {
    /* Constant. What these point to is the pool's, but for the ring. */
    int file;
    enum trace_owner owner;
    uint64_t run; /* os_run_id, or 0 */
    const char *pool_name;
    uint64_t pool_number;
    bobbin_config config; /* its pointers may outlive what they point to */
    unsigned cpus;
    size_t threads; /* at the start */
    int64_t epoch;  /* the process's time 0 */
    const struct os_attributes *attributes;
    struct names *names;
    struct trays *trays;
    struct trace_ring *ring;

    /* ring_file.h */
    bool has_saver;
    os_thread saver;
    struct event stop;
    uint32_t stop_epoch;
    uint32_t names_saved;
    uint64_t events_saved;

    char buffer[TRACE_TEXT_SIZE]; /* for whoever is writing, whose stack may be small */
};

#endif
