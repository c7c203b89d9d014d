/* What the workloads need of a pool. Each runner program defines one `contender`. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "grid.h"
#include "parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int task_fn(void *arg);

/* The capacity of the variants that have a policy other than blocking. */
enum {
    SMALL_QUEUE = 16
};

/* One thread's way into the pool, for tasks that all have the same body. One thread at a time
 * uses it. Producers that are open together have the same body too. */
struct producer {
    task_fn *run;
    void *state; /* the contender's own: a token, an event loop */
};

/* Tasks that are waited for together. Each producer is one group. */
struct groups {
    /* A serial group runs its tasks one at a time, in the order they were submitted. */
    void (*open)(struct producer *producer, bool serial);
    void (*submit)(struct producer *producer, void *arg);
    /* Waits for the group's tasks, and frees it. */
    void (*close)(struct producer *producer);
};

/* One set of timers at a time, numbered from 0 and used by one thread. Times are nanoseconds. */
struct timers {
    void (*open)(task_fn *run, size_t count);
    void (*arm)(size_t index, int64_t delay, void *arg);
    void (*cancel)(size_t index);
    /* Fires all that are armed. NULL if they fire without the caller's help. */
    void (*drive)(void);
    /* Called once every timer has fired or been cancelled. */
    void (*close)(void);
    /* How early a coarse clock may fire one. */
    int64_t clock_error;
};

/* Any member may be NULL. A workload that needs a missing one refuses to run. */
struct contender {
    /* Makes the pool, which then serves every workload. */
    void (*start)(unsigned threads);
    /* Called before `start`, to pick a configuration other than the default. */
    void (*choose_variant)(const char *name);
    void (*stop)(void);

    void (*open)(struct producer *producer);
    /* Has the pool call `run(arg)`. `arg` is never NULL. */
    void (*submit)(struct producer *producer, void *arg);
    /* The same, and waits until it has. */
    void (*call)(struct producer *producer, void *arg);
    /* As `submit`, but from one of the producer's own tasks, on any thread. */
    void (*spawn)(struct producer *producer, void *arg);
    /* Waits for the producer's tasks, if the pool has a way to. */
    void (*close)(struct producer *producer);

    /* Builds the graph, runs it, and frees it. */
    void (*run_grid)(const struct grid *grid);

    /* Tells FFTW whose threads its plans are to use, and how many. */
    void (*serve_fftw)(unsigned threads);

    const struct parallelism *parallelism;
    const struct groups *groups;
    const struct timers *timers;
};

extern const struct contender contender;

#ifdef __cplusplus
}
#endif

#endif
