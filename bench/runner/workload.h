/* The workloads. Each checks its results, then reports its figures. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "contender.h"

struct request {
    size_t tasks;
    size_t steps;     /* of `churn`, where a task has a set length */
    unsigned threads; /* in the pool */
};

typedef void workload_fn(const struct request *request);

workload_fn run_submit, run_submit4, run_submit32, run_work; /* throughput.c */
workload_fn run_spawn, run_blocking;                         /* throughput.c */
workload_fn run_group, run_serial_group;                     /* throughput.c */
workload_fn run_busy;                                        /* busy.c */
workload_fn run_timers, run_lateness;                        /* timers.c */
workload_fn run_roundtrip, run_trickle, run_lifecycle;       /* latency.c */
workload_fn run_cancel, run_overload;                        /* backlog.c */
workload_fn run_fft32, run_fft128, run_fft512;               /* transforms.c */
workload_fn run_wave, run_chain;                             /* graphs.c */
workload_fn run_cache_line;                                  /* cache_line.c */
workload_fn run_pipeline;                                    /* pipeline.c */
/* fork_join.c */
workload_fn run_fib, run_fib_cutoff, run_treesum, run_treesum_cutoff, run_queens, run_unbalanced,
    run_mergesort;
/* loops.c */
workload_fn run_loop, run_loop64k, run_skewed, run_matmul, run_few_long, run_mixed, run_nested,
    run_reduce;

/* Adds `metric=value` to the answer. */
void report(const char *metric, double value);

static inline void report_each(const struct request *request, int64_t elapsed)
{
    report("ns", (double)elapsed / (double)request->tasks);
}

/* NULL leaves the default. */
static inline void choose_contender_variant(const char *name)
{
    if (!name)
        return;
    require(contender.choose_variant != NULL, "this contender has no variants");
    contender.choose_variant(name);
}

/* Calls `root(arg)` where it can fork. */
static inline void enter_pool(task_fn *root, void *arg)
{
    if (contender.parallelism->enter)
        contender.parallelism->enter(root, arg);
    else
        root(arg);
}

static inline void open_producer(struct producer *producer, task_fn *run)
{
    *producer = (struct producer){.run = run};
    if (contender.open)
        contender.open(producer);
}

static inline void close_producer(struct producer *producer)
{
    if (contender.close)
        contender.close(producer);
}

#endif
