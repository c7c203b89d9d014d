/* What the values in a trace mean. trace_reader.c finds them. */
#ifndef CLI_TRACE_FIELDS_H
#define CLI_TRACE_FIELDS_H

#include "model/recording.h"

typedef enum {
    /* Of an event */
    FIELD_PH,
    FIELD_NAME,
    FIELD_TS,
    FIELD_TID,
    FIELD_CAT,
    FIELD_DUR,
    FIELD_TDUR,
    /* Of its args */
    FIELD_WAIT,
    FIELD_SLEEPS,
    FIELD_STALLED,
    FIELD_STATUS,
    FIELD_PRIORITY,
    FIELD_NESTED,
    FIELD_FORKED,
    FIELD_GROUP,
    FIELD_LIMIT,
    /* Of otherData */
    FIELD_FORMAT,
    FIELD_VERSION,
    FIELD_POOL,
    FIELD_CPUS,
    FIELD_CORE_THREADS,
    FIELD_MAX_THREADS,
    FIELD_QUEUE_CAPACITY,
    FIELD_KEEP_ALIVE,
    FIELD_CORE_TIMEOUT,
    FIELD_ORDER,
    FIELD_POLICY,
    FIELD_GROWTH,
    FIELD_DURATION,
    FIELD_LOST_EVENTS,
    FIELD_START,
    FIELD_RING_EVENTS,
    FIELD_RING_EPOCH,
    FIELD_COUNT
} field_id;

extern const char *const field_keys[FIELD_COUNT];

/* Each value is kept as text until its object ends, as keys may come in any order. */
typedef struct {
    uint64_t present; /* a bit for each */
    struct {
        char *text;
        size_t capacity;
    } values[FIELD_COUNT];
} trace_fields;

/* False if there is no memory. */
bool fields_set(trace_fields *fields, field_id id, const char *text, size_t length);
/* Empty if it is absent. */
const char *fields_get(const trace_fields *fields, field_id id);
void fields_free(trace_fields *fields);

bool fields_check_format(const trace_fields *fields, sentence *error);
/* Whether its version is one that keeps the latest entries, and not the first. */
bool fields_keep_latest(const trace_fields *fields);
/* All of the header but the pool's name, and when the trace began. */
bool fields_to_header(const trace_fields *fields, recording *past, int64_t *start, sentence *error);
/* Whether the header is that of an unfinished file, and what it then says of the rest. */
bool fields_are_of_ring(const trace_fields *fields);
bool fields_to_ring(const trace_fields *fields, uint64_t *events, int64_t *epoch, sentence *error);
/* Whether the event is one that a recording keeps. */
bool fields_are_entry(const trace_fields *fields);
/* All of the entry but its name. */
bool fields_to_entry(const trace_fields *fields, recorded *entry, sentence *error);

#endif
