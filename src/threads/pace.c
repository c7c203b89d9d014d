#include "threads/pace.h"

#include "engine/end.h"

#define TINY_TASK INT64_C(250)
#define BATCH_PAUSE BOBBIN_US(2)
#define STEP_BACK BOBBIN_US(20)

enum {
    LEAST_STREAK = 8,
    LEAST_BATCH = 8,
    LEAST_BOUND_FOR_BATCHES = 256,
    LEAST_SHARED_TAKES = 16
};

/* It does not pay where tasks come one at a time, as when each is submitted by the one before. */
static void let_batch_build(struct worker *worker)
{
    if (!spin_is_worthwhile(&worker->batch_spin))
        return;
    spin_quietly(BATCH_PAUSE);
    worker->pace.has_paused = true;
}

/* One worker always stays. */
static void step_back(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    size_t idle = idle_searching(&pool->idle) + idle_parked(&pool->idle);
    if (add_relaxed(&pool->stepping_back, 1) + idle + 1 < roster_threads(&pool->roster)) {
        if (load_relaxed(&worker->owed_to))
            worker_pay_group(worker);
        os_nap(STEP_BACK);
    }
    sub_relaxed(&pool->stepping_back, 1);
}

void pace_worker(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    struct pace *pace = &worker->pace;
    struct taker *taker = &worker->taker;
    if (worker->streak < LEAST_STREAK || worker->streak == pace->streak || pool->queue.is_sorted ||
        !pool_may_spin(pool))
        return;
    int64_t now = os_stopwatch();
    int64_t elapsed = now - pace->since;
    unsigned takes = worker->streak - pace->streak;
    unsigned shared_takes = taker->takes_out_of_sequence;
    if (pace->has_paused)
        spin_learn(&worker->batch_spin, takes >= LEAST_BATCH);
    *pace = (struct pace){now, worker->streak, false};
    taker->takes_out_of_sequence = 0;
    if (takes > worker->streak || elapsed >= takes * TINY_TASK)
        return;
    if (shared_takes >= LEAST_SHARED_TAKES)
        step_back(worker);
    else if (window_end(taker->last_ticket) < BLOCK_ENTRIES &&
             window_block(taker->last_ticket) == taker->block && !taker->has_backlog &&
             load_relaxed(&pool->queue.bound) >= LEAST_BOUND_FOR_BATCHES)
        let_batch_build(worker);
    else
        return;
    pace->since = os_stopwatch();
}
