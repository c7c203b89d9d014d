#include "patterns.h"

#include "pieces.h"
#include "spawn.h"
#include "workload.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdlib.h>

enum {
    MANY_CORES = 16,
    FEW_CALLERS = 2,
    MANY_CALLERS = 8,
    REQUEST_PIECES_PER_CORE = 4,
    STRANDS_PER_CORE = 4,
    COLUMNS_PER_CORE = 16
};

/* A thread outside the pool, and its pieces. */
struct caller {
    alignas(ISOLATED) struct producer producer;
    uintptr_t first, last;
    size_t cores;
    pthread_t thread;
};

/* Returns how many callers share the pieces. */
static size_t deal(struct caller callers[MANY_CALLERS], size_t count, size_t cores)
{
    const size_t shares = cores < MANY_CORES ? FEW_CALLERS : MANY_CALLERS;
    for (size_t i = 0; i < shares; i++)
        callers[i] = (struct caller){
            .first = count * i / shares + 1, .last = count * (i + 1) / shares, .cores = cores};
    return shares;
}

static void run_callers(struct caller *callers, size_t shares, void *(*entry)(void *))
{
    for (size_t i = 0; i < shares; i++)
        require(pthread_create(&callers[i].thread, NULL, entry, &callers[i]) == 0,
                "cannot start a caller");
    for (size_t i = 0; i < shares; i++)
        pthread_join(callers[i].thread, NULL);
}

static void *submit_share(void *arg)
{
    struct caller *caller = arg;
    require(contender.submit != NULL, "this contender cannot submit");
    for (uintptr_t number = caller->first, last = caller->last; number <= last; number++)
        contender.submit(&caller->producer, (void *)number);
    return NULL;
}

void as_flat(size_t count, size_t cores)
{
    struct caller caller = {.first = 1, .last = count, .cores = cores};
    open_producer(&caller.producer, run_piece);
    submit_share(&caller);
    close_producer(&caller.producer);
}

void as_producers(size_t count, size_t cores)
{
    struct caller callers[MANY_CALLERS];
    const size_t shares = deal(callers, count, cores);
    for (size_t i = 0; i < shares; i++)
        open_producer(&callers[i].producer, run_piece);
    run_callers(callers, shares, submit_share);
    for (size_t i = 0; i < shares; i++)
        close_producer(&callers[i].producer);
}

void as_spawn(size_t count, size_t cores)
{
    (void)cores;
    spawn_tree(run_piece, count);
}

/* The pieces go to the groups in turn. */
static void run_groups(struct producer *members, size_t groups, bool serial, uintptr_t first,
                       uintptr_t last)
{
    require(contender.groups != NULL, "this contender has no groups");
    for (size_t i = 0; i < groups; i++) {
        members[i] = (struct producer){.run = run_piece};
        contender.groups->open(&members[i], serial);
    }
    for (uintptr_t number = first, turn = 0; number <= last; number++) {
        contender.groups->submit(&members[turn], (void *)number);
        turn = turn + 1 < groups ? turn + 1 : 0;
    }
    for (size_t i = 0; i < groups; i++)
        contender.groups->close(&members[i]);
}

void as_group(size_t count, size_t cores)
{
    (void)cores;
    run_groups(&(struct producer){0}, 1, false, 1, count);
}

static void *serve_requests(void *arg)
{
    struct caller *caller = arg;
    const size_t each = REQUEST_PIECES_PER_CORE * caller->cores;
    for (uintptr_t first = caller->first; first <= caller->last; first += each)
        run_groups(&caller->producer, 1, false, first, first + each - 1);
    return NULL;
}

void as_requests(size_t count, size_t cores)
{
    struct caller callers[MANY_CALLERS];
    run_callers(callers, deal(callers, count, cores), serve_requests);
}

void as_strands(size_t count, size_t cores)
{
    struct producer *strands = allocate(STRANDS_PER_CORE * cores, sizeof *strands);
    run_groups(strands, STRANDS_PER_CORE * cores, true, 1, count);
    free(strands);
}

static void run_layers(size_t count, size_t cores, void (*on_built)(void))
{
    require(contender.run_grid != NULL, "this contender has no dependencies");
    const size_t columns = COLUMNS_PER_CORE * cores;
    contender.run_grid(&(struct grid){run_piece, count / columns, columns, true, on_built});
}

void as_graph(size_t count, size_t cores)
{
    run_layers(count, cores, NULL);
}

void as_built_graph(size_t count, size_t cores)
{
    pieces_stop_clock();
    run_layers(count, cores, pieces_start_clock);
}

static int fork_from_root(void *span)
{
    contender.parallelism->recursions(false)->visit(*(struct span *)span);
    return 0;
}

void as_fork(size_t count, size_t cores)
{
    (void)cores;
    require(contender.parallelism && contender.parallelism->recursions,
            "this contender cannot fork");
    enter_pool(fork_from_root, &(struct span){run_piece, 1, count});
}

/* `arg` is the number of the loop's first piece. */
static int run_range(void *arg, size_t begin, size_t end, unsigned unused)
{
    (void)unused;
    for (size_t i = begin; i < end; i++)
        run_piece((void *)((uintptr_t)arg + i));
    return 0;
}

static void run_loops(size_t count, size_t each)
{
    require(contender.parallelism && contender.parallelism->loop, "this contender has no loops");
    for (uintptr_t first = 1; first <= count; first += each)
        contender.parallelism->loop(
            &(struct loop){.body = run_range, .arg = (void *)first, .count = each});
}

void as_loop(size_t count, size_t cores)
{
    (void)cores;
    run_loops(count, count);
}

void as_loops(size_t count, size_t cores)
{
    run_loops(count, SHORT_LOOP_PIECES_PER_CORE * cores);
}
