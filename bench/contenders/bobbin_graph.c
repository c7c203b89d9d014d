/* Bobbin's dependencies. Only one row's futures are kept. */
#include "bobbin_contender.h"

#include <stdlib.h>

/* `row` has the futures of the row above, if any, and is left with its own. */
static void submit_row(const struct grid *grid, bobbin_future **row, uintptr_t first,
                       bobbin_future *start)
{
    bobbin_future *after[2];
    bobbin_future *above_left = NULL;
    bobbin_task task = {.run = grid->run, .after = after};
    for (size_t column = 0; column < grid->columns; column++) {
        bobbin_future *above = row[column];
        bobbin_future *left = grid->is_layered || column == 0 ? above_left : row[column - 1];
        task.arg = (void *)(first + column);
        task.after_count = 0;
        if (above || start)
            after[task.after_count++] = above ? above : start;
        if (left)
            after[task.after_count++] = left;
        check(bobbin_submit(pool, &task, &row[column]));
        bobbin_future_release(above_left);
        above_left = above;
    }
    bobbin_future_release(above_left);
}

void pool_run_grid(const struct grid *grid)
{
    bobbin_promise *promise = NULL;
    bobbin_future *start = NULL;
    bobbin_future **row = (bobbin_future **)allocate(grid->columns, sizeof(bobbin_future *));
    if (grid->on_built)
        check(bobbin_promise_create(&promise, &start));
    for (size_t index = 0; index < grid->rows; index++)
        submit_row(grid, row, index * grid->columns + 1, start);
    if (grid->on_built)
        grid->on_built();
    bobbin_promise_end(promise, 0);
    bobbin_future_release(start);
    for (size_t column = 0; column < grid->columns; column++)
        collect(row[column]);
    free((void *)row);
}
