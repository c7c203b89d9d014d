/* Tiny tasks that come after others, timed from the first submit until the last has run. */
#include "workload.h"

#include <stdalign.h>
#include <stdlib.h>

enum {
    WAVE_COLUMNS = 512
};

/* A task's depth is right only if it ran after those before it. */
static struct {
    alignas(ISOLATED) uint32_t *depths; /* by number */
    uint32_t columns;                   /* a power of two */
} table;

static int find_depth(void *arg)
{
    const size_t number = (uintptr_t)arg;
    const uint32_t above = number > table.columns ? table.depths[number - table.columns] : 0;
    const uint32_t left = (number - 1) & (table.columns - 1) ? table.depths[number - 1] : above;
    table.depths[number] = (number > table.columns && above < left ? above : left) + 1;
    return 0;
}

static void time_grid(size_t tasks, uint32_t columns)
{
    require(contender.run_grid != NULL, "this contender has no dependencies");
    const struct grid grid = {
        .run = find_depth, .rows = (tasks + columns - 1) / columns, .columns = columns};
    const size_t count = grid.rows * columns;
    table.depths = allocate(count + 1, sizeof *table.depths);
    table.columns = columns;
    const int64_t start = now();
    contender.run_grid(&grid);
    report("ns", (double)(now() - start) / (double)count);
    for (size_t index = 0; index < count; index++)
        require(table.depths[index + 1] == index / columns + index % columns + 1,
                "a task ran too early, or never");
    free(table.depths);
}

void run_wave(const struct request *request)
{
    time_grid(request->tasks, WAVE_COLUMNS);
}

void run_chain(const struct request *request)
{
    time_grid(request->tasks, 1);
}
