/* Reading what follows the header of an unfinished trace. */
#ifndef CLI_RING_READER_H
#define CLI_RING_READER_H

#include "model/recording.h"

typedef struct {
    const char *path;
    /* From the header. */
    uint64_t events;
    int64_t epoch;
    /* It is given each entry but for its name's index. If it fails, it must set the error. */
    bool (*add)(void *context, recorded *entry, const char *name);
    void *context;
} ring_request;

/* An error does not name the file. */
bool ring_read(const ring_request *request, sentence *error);

#endif
