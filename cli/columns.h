/* Where in a table the threads and the throughput are. It asks rather than guesses. */
#ifndef CLI_COLUMNS_H
#define CLI_COLUMNS_H

#include "cli/table.h"

typedef enum {
    ROLE_THREADS,
    ROLE_THROUGHPUT,
    ROLE_COUNT
} role;

typedef struct {
    const table_row *header; /* NULL if there is none */
    table_row *rows;         /* those of measurements */
    size_t count;
    size_t columns[ROLE_COUNT];
} layout;

/* Each of `chosen` is a column's name, its number from 1, or NULL. It reorders the rows. */
bool layout_find(layout *found, table *sheet, const char *const chosen[ROLE_COUNT],
                 sentence *error);

/* "column 2 ('load')" */
sentence layout_describe(const layout *found, role wanted);

#endif
