/* Threads and throughput from a table in a file. */
#ifndef CLI_MEASUREMENTS_H
#define CLI_MEASUREMENTS_H

#include "cli/columns.h"
#include "model/scaling.h"

typedef struct {
    const char *path;
    const char *columns[ROLE_COUNT]; /* as layout_find takes them */
    char decimal_mark;               /* 0 to work it out */
} table_source;

/* `origin` says which lines and columns were read. */
bool measurements_read(measurements *measured, const table_source *file, sentence *origin,
                       sentence *error);

#endif
