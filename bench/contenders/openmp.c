/* OpenMP, with the compiler's own runtime and its default settings. */
#include "contender.h"

#include <omp.h>
#include <stdlib.h>

#define FORK_SCOPE(most) (void)0
#define FORK(index, run, arg)                                   \
    do {                                                        \
        void *const job_arg = (arg);                            \
        _Pragma("omp task firstprivate(job_arg)") run(job_arg); \
    } while (0)
#define JOIN_ALL() _Pragma("omp taskwait")(void) 0
#define TAKE_BACK(index) false
#include "recursions.h"

static void start(unsigned threads)
{
    omp_set_num_threads((int)threads);
}

static const struct recursions *recursions(bool cutoff)
{
    static const struct recursions TASKS = RECURSIONS;
    return cutoff ? NULL : &TASKS;
}

static void enter(task_fn *root, void *arg)
{
#pragma omp parallel
#pragma omp single nowait
    root(arg);
}

/* The calling thread's part of `count` items, as schedule(static) would give it. */
struct share {
    size_t begin, end;
};

static struct share own_share(size_t count)
{
    const size_t thread = (size_t)omp_get_thread_num(), threads = (size_t)omp_get_num_threads();
    return (struct share){count * thread / threads, count * (thread + 1) / threads};
}

static void run_shares(const struct loop *loop)
{
#pragma omp parallel
    {
        const struct share share = own_share(loop->count);
        loop->body(loop->arg, share.begin, share.end, 0);
    }
}

static void run_tiles(const struct loop *loop)
{
    const size_t count = loop->count, tile = loop->tile;
#pragma omp parallel for schedule(dynamic)
    for (size_t begin = 0; begin < count; begin += tile)
        loop->body(loop->arg, begin, count - begin < tile ? count : begin + tile, 0);
}

static void run_loop(const struct loop *loop)
{
    if (loop->tile)
        run_tiles(loop);
    else
        run_shares(loop);
}

static double sum(fold_fn *fold, size_t count)
{
    double total = 0;
#pragma omp parallel reduction(+ : total)
    {
        const struct share share = own_share(count);
        fold(NULL, share.begin, share.end, &total);
    }
    return total;
}

/* Dependencies are between addresses. A task that lacks a neighbour names an unused one of its own,
 * since many readers of one address take the runtime quadratic time. */
static void run_grid(const struct grid *grid)
{
    require(!grid->is_layered && !grid->on_built, "this contender runs only waves");
    const size_t columns = grid->columns, count = grid->rows * columns;
    char *marks = allocate(2 * count, 1);
#pragma omp parallel
#pragma omp single
    for (size_t index = 0; index < count; index++) {
        // NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): it does not read the pragma
        const size_t above = index >= columns ? index - columns : count + index;
        const size_t left = index % columns != 0 ? index - 1 : count + index;
        // NOLINTEND(clang-analyzer-deadcode.DeadStores)
#pragma omp task depend(out : marks[index]) depend(in : marks[above], marks[left])
        grid->run((void *)(index + 1));
    }
    free(marks);
}

static const struct parallelism PARALLELISM = {
    .recursions = recursions, .enter = enter, .loop = run_loop, .sum = sum};

const struct contender contender = {
    .start = start, .run_grid = run_grid, .parallelism = &PARALLELISM};
