/* Finding a process that can be watched, and asking it things: see observe/watch_protocol.h. */
#ifndef CLI_WATCHED_H
#define CLI_WATCHED_H

#include "model/text.h"
#include "src/observe/watch_protocol.h"

#include <yajl/yajl_tree.h>

typedef struct {
    int pid;
    word command; /* as ps shows it; not yet made plain */
    char socket[64];
} watched;

enum {
    MOST_WATCHED = 1024
};

/* Those of this user; with a `pid_text`, only that one. If there is none, that is an error. */
bool watched_find(const char *pid_text, watched found[MOST_WATCHED], size_t *count,
                  sentence *error);

/* `file` is attached unless it is -1. The answer is for yajl_tree_free; NULL on failure. */
yajl_val watched_ask(const watched *process, const char *request, int file, sentence *error);
/* Whether it has ended, or stopped being watchable. */
bool watched_is_gone(const watched *process);

/* These read an answer. What is missing, or of another type, is 0, empty or NULL. */

int64_t answer_integer(yajl_val object, const char *key);
const char *answer_text(yajl_val object, const char *key);
yajl_val answer_item(yajl_val object, const char *key, size_t index);

#endif
