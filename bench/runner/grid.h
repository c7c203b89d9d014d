/* A graph of tasks in rows and columns. They are numbered row by row, from 1. */
#ifndef BENCH_GRID_H
#define BENCH_GRID_H

#include <stdbool.h>
#include <stddef.h>

/* Each task comes after the one above it, and after one in the column to its left. */
struct grid {
    int (*run)(void *number);
    size_t rows, columns;
    /* That other one is in the row above too, so a whole row can run at once. */
    bool is_layered;
    /* If not NULL, it is called when the graph has been built, and no task starts before that. */
    void (*on_built)(void);
};

#endif
