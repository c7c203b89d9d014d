#include "threads/search.h"

#include "core/deadline.h"
#include "engine/end.h"
#include "engine/room.h"
#include "engine/settle.h"
#include "parallel/steal.h"
#include "threads/pace.h"

/* For each searcher. Together they then look no more often than one would, which leaves a
 * submitter its lines. */
#define PAUSE_PER_SEARCHER INT64_C(60)

/* A pool that is idle for less than this would only have to fault its pages in again. */
#define TRIM_DELAY BOBBIN_MS(20)

enum {
    POLLS_PER_LOOK = 8,
    /* On a small machine, a few more than it has CPUs. A crowd needs the CPU more. */
    MOST_AWAKE_FOR_LONE_SPINNER = 16,
    /* So that a burst ramps up in logarithmic time. */
    SUCCESSORS = 5
};

/* A searcher that has found a task may have been the one that submitters relied on. */
static void wake_successors(struct worker *worker, struct draw draw)
{
    bobbin_pool *pool = worker->pool;
    unsigned backlog = draw.ticket != 0 ? window_length(draw.ticket + 1) : 0;
    /* Only for speed: pool_ensure_searcher would wake them one after another. */
    if (backlog > 1 && idle_parked(&pool->idle) != 0 && pool_has_idle_cpu(pool) &&
        idle_searching(&pool->idle) < backlog)
        idle_wake(&pool->idle, backlog, SUCCESSORS);
}

static ALWAYS_INLINE bool take_while_busy(struct worker *worker)
{
    struct queue *queue = &worker->pool->queue;
    return queue_finish_take(queue, &worker->taker,
                             queue_draw(queue, &worker->taker, &worker->task), &worker->task);
}

static bool take_while_not_busy(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    enum activity before = idle_begin_change(&pool->idle, worker);
    struct draw draw = queue_draw(&pool->queue, &worker->taker, &worker->task);
    idle_end_change(&pool->idle, worker, before, draw.result >= DREW_TASK);
    if (before == ACTIVITY_SEARCHING && draw.result >= DREW_TASK)
        wake_successors(worker, draw);
    return queue_finish_take(&pool->queue, &worker->taker, draw, &worker->task);
}

static bool take_once(struct worker *worker)
{
    return worker_activity(worker) == ACTIVITY_BUSY ? take_while_busy(worker)
                                                    : take_while_not_busy(worker);
}

/* Tasks are out of sight for a moment while a window is opened, so another worker may have missed
 * them. */
static bool take_with_refills(struct worker *worker, bool has_missed)
{
    bool found = false;
    for (; !found && queue_refill(&worker->pool->queue, &worker->taker, has_missed);
         has_missed = true)
        found = take_once(worker);
    if (found || (worker_activity(worker) == ACTIVITY_BUSY && worker->streak == 0))
        pool_ensure_searcher(worker->pool);
    return found;
}

static void tell_idle_waiters(bobbin_pool *pool)
{
    pool_lock(pool);
    settle_idle_waiters(pool);
    pool_unlock(pool);
}

static void begin_search(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    if (load_relaxed(&worker->owed_to)) {
        if (worker_activity(worker) == ACTIVITY_BUSY)
            idle_become_free(&pool->idle, worker);
        room_note_change(pool);
        worker_pay_group(worker);
    }
    idle_start_searching(&pool->idle, worker, ACTIVITY_SEARCHING);
    room_note_change(pool);
    /* Only for speed: the last worker to park tells them too. */
    if (UNLIKELY(load_relaxed(&pool->lifecycle.watches_idle)) && pool_seems_idle(pool))
        tell_idle_waiters(pool);
}

enum finding {
    FOUND_NOTHING,
    FOUND_TASK,
    FOUND_OTHER_WORK /* which it has done; or a tombstone. It is no longer searching. */
};

static enum finding look(struct worker *worker, bool thorough)
{
    if (take_with_refills(worker, false))
        return FOUND_TASK;
    if (worker_activity(worker) != ACTIVITY_SEARCHING)
        return FOUND_OTHER_WORK;
    return steal_when_idle(worker, thorough) ? FOUND_OTHER_WORK : FOUND_NOTHING;
}

static void pause_between_looks(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    unsigned searching = idle_searching(&pool->idle);
    if (searching > 1) {
        spin_quietly(searching * PAUSE_PER_SEARCHER);
        return;
    }
    struct lane *lane = &pool->queue.lanes[worker->taker.last_victim];
    for (unsigned polls = 0; polls < POLLS_PER_LOOK && !lane_has_unopened(lane); polls++) {
        lane_prefetch_next(lane);
        cpu_relax();
    }
}

/* Forks come in bursts that need every CPU. For tasks, some searchers are enough to wake the rest.
 * A worker that comes from a team has done its spinning there. While one is too many, nobody may
 * take a task until it has retired.
 */
static bool search_may_spin(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    size_t awake = roster_counted(&pool->roster) - idle_parked(&pool->idle);
    bool has_forks = worker->last_shared == SHARED_FORK;
    unsigned most = has_forks ? pool->cpus - 1 : pool->cpus / 2;
    return worker->last_shared != SHARED_LOOP && queue_flow(&pool->queue) != FLOW_ONLY_WAITERS &&
           idle_searching(&pool->idle) <= most &&
           awake <= (most == 1 ? MOST_AWAKE_FOR_LONE_SPINNER : pool->cpus) &&
           (has_forks || spin_is_worthwhile(&worker->search_spin));
}

static enum finding spin_for_work(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    int64_t limit = 0;
    for (;;) {
        pause_between_looks(worker);
        enum finding finding = look(worker, false);
        if (finding != FOUND_NOTHING) {
            spin_learn(&worker->search_spin, true);
            return finding;
        }
        int64_t now = os_stopwatch();
        if (limit == 0)
            limit = now + SPIN_LIMIT;
        if (now >= limit || (pool_state(pool) != BOBBIN_STATE_RUNNING && pool_seems_idle(pool))) {
            spin_learn(&worker->search_spin, false);
            return FOUND_NOTHING;
        }
    }
}

/* With the pool's lock. The last worker first shuts the queue, so that no task slips in behind it.
 */
static bool is_due_to_retire(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    worker->parked_until = time_after(worker->idle_since, pool_idle_timeout(pool));
    if (!deadline_passed(worker->parked_until) || roster_threads(&pool->roster) != 1)
        return deadline_passed(worker->parked_until);
    queue_set_rules(&pool->queue, (struct queue_rules){0, PASS_NOBODY, queue_flow(&pool->queue)});
    worker->parked_until = time_after(worker->idle_since, pool_idle_timeout(pool));
    if (deadline_passed(worker->parked_until))
        return true;
    pool_update_queue_rules(pool);
    return false;
}

/* The last worker to park returns a burst's memory. */
static int64_t plan_trim(bobbin_pool *pool, bool is_last)
{
    if (is_last && (pages_have_spares(&pool->heap.pages) || queue_has_spares(&pool->queue)))
        return deadline_in(TRIM_DELAY);
    if (is_last)
        pages_trim(&pool->heap.pages);
    return BOBBIN_FOREVER;
}

/* False if the worker must retire instead: it then holds the pool's lock. */
static bool park(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    taker_let_go(&worker->taker);
    worker->last_shared = SHARED_NOTHING;
    int64_t timeout = load_relaxed(&pool->lifecycle.idle_timeout);
    worker->parked_until = time_after(worker->idle_since, timeout);
    bool asks = timeout == 0 || deadline_passed(worker->parked_until);
    if (asks) {
        pool_lock(pool);
        if (is_due_to_retire(worker))
            return false;
    }
    int64_t deadline = worker->parked_until;
    uint32_t epoch = idle_park(&pool->idle, worker);
    if (asks)
        pool_unlock(pool);
    bool is_last = idle_parked(&pool->idle) >= roster_threads(&pool->roster);
    /* Only as a safeguard: pool_seems_idle can miss a worker that is being woken. */
    if (is_last && load_relaxed(&pool->lifecycle.watches_idle))
        tell_idle_waiters(pool);

    if (!pool_has_work(pool) && (asks || timeout == load_seq_cst(&pool->lifecycle.idle_timeout))) {
        int64_t trim_at = plan_trim(pool, is_last);
        if (!event_wait(&worker->wake, epoch, time_earlier(deadline, trim_at), NULL) &&
            trim_at < deadline) {
            queue_trim(&pool->queue);
            pages_trim(&pool->heap.pages);
        }
    }
    idle_unpark(&pool->idle, worker);
    return true;
}

static bool search(struct worker *worker)
{
    unsigned streak = worker->streak;
    worker->streak = 0;
    for (;;) {
        begin_search(worker);
        enum finding finding = search_may_spin(worker) ? spin_for_work(worker) : FOUND_NOTHING;
        if (finding == FOUND_NOTHING)
            pace_before_parking(worker, streak);
        for (bool has_parked = false; finding == FOUND_NOTHING; has_parked = true) {
            finding = look(worker, true);
            if (finding != FOUND_NOTHING)
                break;
            if (!has_parked)
                worker->idle_since = os_now();
            if (!park(worker))
                return false;
        }
        pages_keep_spares(&worker->pool->heap.pages);
        if (finding == FOUND_TASK && worker->last_shared == SHARED_LOOP)
            worker->last_shared = SHARED_NOTHING;
        if (finding == FOUND_TASK || take_with_refills(worker, false))
            return true;
    }
}

static OUT_OF_LINE bool find_task_slowly(struct worker *worker, enum activity activity)
{
    if (activity < ACTIVITY_SEARCHING) {
        if (activity == ACTIVITY_FREE && take_while_not_busy(worker))
            return true;
        pace_at_end_of_window(worker);
        if (take_with_refills(worker, true))
            return true;
    }
    return search(worker);
}

ALWAYS_INLINE bool find_task(struct worker *worker)
{
    if (UNLIKELY(worker->has_next_task)) {
        worker->has_next_task = false;
        worker->streak++;
        return true;
    }
    if (UNLIKELY(worker->streak % TASKS_BETWEEN_PACE_CHECKS == 0))
        pace_submitting_worker(worker);
    enum activity activity = worker_activity(worker);
    if (!(LIKELY(activity == ACTIVITY_BUSY) && take_while_busy(worker)) &&
        !find_task_slowly(worker, activity))
        return false;
    room_note_progress(worker->pool, ++worker->streak);
    return true;
}
