/* Streaming a JSON file of any size through yajl. */
#ifndef CLI_JSON_FILE_H
#define CLI_JSON_FILE_H

#include "model/text.h"

#include <yajl/yajl_parse.h>

enum {
    MOST_JSON_GIGABYTES = 2
};

typedef struct {
    const yajl_callbacks *callbacks; /* one that returns 0 must have set the error */
    void *context;
    const uint64_t *tokens; /* which the callbacks count */
} json_listener;

/* An error does not name the file: "it is empty". `*is_cut_short` says if that was the error. */
bool json_file_read(const char *path, json_listener listener, bool *is_cut_short, sentence *error);

#endif
