/* A table in a file, as rows of text: CSV, columns between spaces, or Markdown. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "model/text.h"

typedef struct {
    size_t line; /* where it starts, from 1 */
    char **cells;
    size_t count;
    size_t width;    /* the cells up to the last that has more than a rule in it */
    size_t numbers;  /* the cells that are numbers, with either decimal mark */
    bool is_comment; /* it began with '#', which is left out; it may still be the header */
} table_row;

/* Rows of no width are left out. */
typedef struct {
    char separator;
    size_t count;
    table_row *rows;
    char **cells;
    char *text;
} table;

/* "-" is standard input. The separator is the one that gives rows of numbers. Free the
 * table even if it fails. */
bool table_read(table *sheet, const char *path, sentence *error);
void table_free(table *sheet);

/* Empty past the end of the row. */
const char *row_cell(const table_row *row, size_t column);
/* NaN unless the whole cell is a number. `decimal_mark` is '.', ',', or 0 for either. */
double cell_number(const char *cell, char decimal_mark);

#endif
