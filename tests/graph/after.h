/* Submitting tasks that come after others. Each submit must be accepted. */
#ifndef TESTS_GRAPH_AFTER_H
#define TESTS_GRAPH_AFTER_H

#include "support/support.h"

/* The fields of a bobbin_task that make it come after those futures. */
#define AFTER(...)                             \
    .after = (bobbin_future *[]){__VA_ARGS__}, \
    .after_count = COUNT_OF(((bobbin_future *[]){__VA_ARGS__}))

/* SUBMIT(pool, &subject, AFTER(one, other), .delay = 5) submits a probe with those fields. It
 * returns the future, which is also the probe's. */
#define SUBMIT(pool, subject, ...) submit_probe((pool), (subject), (bobbin_task){__VA_ARGS__})

bobbin_future *submit_probe(bobbin_pool *pool, probe *subject, bobbin_task fields);

/* Submits `task` after `source`, releases that, and returns the new future. */
bobbin_future *extend_chain(bobbin_pool *pool, bobbin_task task, bobbin_future *source);

/* Waits for a future, releases it, and returns the ending. */
bobbin_status future_finish(bobbin_future *future);

typedef struct {
    bobbin_promise *promise;
    bobbin_future *future;
} pledge;

pledge pledge_make(void);
/* Ends the promise, and releases its future. */
void pledge_end(pledge made, int result);

/* Runs `body(arg)` on a worker, and expects it to return 0. */
void on_worker(bobbin_pool *pool, bobbin_fn *body, void *arg);

enum {
    POOL_KINDS = 5
};

/* Each order, a hand-off, and one thread. */
bobbin_pool *pool_of_kind(int kind);

#endif
