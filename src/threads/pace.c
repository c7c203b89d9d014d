#include "threads/pace.h"

#include "engine/end.h"

#define TINY_TASK INT64_C(250)
/* Pushes that come faster than this, from several threads, are queueing for the tail's line. */
#define CROWDED_PUSH INT64_C(50)
/* No crowd pushes this fast. */
#define LONE_PUSH INT64_C(32)
#define BATCH_PAUSE BOBBIN_US(2)
/* A worker that runs dry again this soon was woken for less than the wake-up cost. */
#define QUICK_CYCLE BOBBIN_US(30)
#define STEP_BACK BOBBIN_US(20)

enum {
    LEAST_STREAK = 8,
    LEAST_STREAM = 64,
    LEAST_BATCH = 8,
    LEAST_BOUND_FOR_BATCHES = 256,
    LEAST_SHARED_TAKES = 4,
    LONGEST_CYCLE_STREAK = 1024 * BLOCK_ENTRIES
};

/* It does not pay where tasks come one at a time, as when each is submitted by the one before. */
static void let_batch_build(struct worker *worker)
{
    if (!spin_is_worthwhile(&worker->batch_spin))
        return;
    spin_quietly(BATCH_PAUSE);
    worker->pace.has_paused = true;
}

static struct lane_sample sample_lane(struct worker *worker)
{
    struct lane *lane = queue_lane(&worker->pool->queue, worker->caller.stripe);
    return (struct lane_sample){os_stopwatch(), load_relaxed(&lane->blocks_begun),
                                load_relaxed(&lane->blocks_passed)};
}

static bool is_faster_than(int64_t each, unsigned blocks, int64_t elapsed)
{
    return blocks > 1 && elapsed < each * BLOCK_ENTRIES * blocks;
}

/* Whether the workers that are left do as well as more would. */
static bool others_keep_pace(struct worker *worker, struct lane_sample before, bool submits)
{
    struct lane_sample now = sample_lane(worker);
    int64_t elapsed = now.at - before.at;
    int64_t others = pool_workers_at_work(worker->pool) - 1;
    return others > 0 &&
           (is_faster_than(TINY_TASK, now.passed - before.passed, elapsed * others) ||
            (submits && is_faster_than(LONE_PUSH, now.begun - before.begun, elapsed)));
}

static void nap_between_tasks(struct worker *worker)
{
    if (load_relaxed(&worker->owed_to))
        worker_pay_group(worker);
    pool_nap(worker->pool, STEP_BACK);
}

static void step_back(struct worker *worker, bool submits)
{
    bool stays_back = OS_NAPS_ARE_BRIEF && pool_workers_at_work(worker->pool) > 1;
    while (stays_back) {
        struct lane_sample before = sample_lane(worker);
        nap_between_tasks(worker);
        stays_back = others_keep_pace(worker, before, submits);
    }
}

static bool queue_holds_batches(bobbin_pool *pool)
{
    return load_relaxed(&pool->queue.bound) >= LEAST_BOUND_FOR_BATCHES;
}

/* Through a short queue, a stream of tiny tasks costs more to hand over than to run. */
static bool callers_would_be_quicker(const struct worker *worker)
{
    return OS_NAPS_ARE_BRIEF && worker->streak >= LEAST_STREAM &&
           !queue_holds_batches(worker->pool) &&
           load_relaxed(&worker->pool->policy) == BOBBIN_POLICY_CALLER_RUNS;
}

OUT_OF_LINE void pace_submitting_worker(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    struct pace *pace = &worker->pace;
    uint64_t submitted = counters_read(&worker->counters, COUNT_ACCEPTED);
    bool submits = submitted - pace->submitted >= TASKS_BETWEEN_PACE_CHECKS;
    pace->submitted = submitted;
    if (!submits || pool->queue.lane_count > 1 || worker_activity(worker) != ACTIVITY_BUSY)
        return;
    struct lane_sample before = pace->sample;
    /* A worker that has the lane to itself is spared the clock. */
    pace->sample.begun = load_relaxed(&pool->queue.lanes->blocks_begun);
    if (pace->sample.begun - before.begun <= 1)
        return;
    pace->sample = sample_lane(worker);
    if (is_faster_than(CROWDED_PUSH, pace->sample.begun - before.begun,
                       pace->sample.at - before.at))
        step_back(worker, true);
}

void pace_at_end_of_window(struct worker *worker)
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
    pace->since = now;
    pace->streak = worker->streak;
    pace->has_paused = false;
    taker->takes_out_of_sequence = 0;
    if (takes > worker->streak || elapsed >= takes * TINY_TASK)
        return;
    bool is_busy = worker_activity(worker) == ACTIVITY_BUSY;
    if (is_busy && callers_would_be_quicker(worker))
        nap_between_tasks(worker);
    else if (is_busy && shared_takes >= LEAST_SHARED_TAKES)
        step_back(worker, false);
    else if (window_end(taker->last_ticket) < BLOCK_ENTRIES &&
             window_block(taker->last_ticket) == taker->block && !taker->has_backlog &&
             queue_holds_batches(pool))
        let_batch_build(worker);
    else
        return;
    pace->since = os_stopwatch();
}

/* Whether it has run dry again after so little work that its wake-up was the larger cost. */
static bool is_cycling(const struct pace *pace, unsigned streak, int64_t now)
{
    int64_t tiny_work = streak < LONGEST_CYCLE_STREAK ? streak * (TINY_TASK / 4) : 0;
    return now - pace->ran_dry_at < QUICK_CYCLE + tiny_work;
}

void pace_before_parking(struct worker *worker, unsigned streak)
{
    struct pace *pace = &worker->pace;
    int64_t now = os_stopwatch();
    if (pace->has_napped)
        spin_learn(&pace->nap_spin, streak >= LEAST_BATCH);
    /* A nap would hold up whoever waits for such tasks, or for the ones that they submit. */
    uint64_t submitted = counters_read(&worker->counters, COUNT_ACCEPTED);
    bool is_unhurried = worker->task.kind < ENTRY_MEMBER && submitted == pace->submitted_when_dry;
    pace->submitted_when_dry = submitted;
    pace->has_napped = OS_NAPS_ARE_BRIEF && is_cycling(pace, streak, now) && is_unhurried &&
                       streak != 0 && queue_holds_batches(worker->pool) &&
                       spin_is_worthwhile(&pace->nap_spin);
    if (pace->has_napped)
        os_nap(STEP_BACK);
    pace->ran_dry_at = pace->has_napped ? os_stopwatch() : now;
}
