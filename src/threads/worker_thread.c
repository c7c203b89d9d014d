/* A worker's life: being activated, serving, and retiring or being replaced. */
#include "core/deadline.h"
#include "engine/end.h"
#include "engine/load.h"
#include "engine/run.h"
#include "engine/settle.h"
#include "engine/stack.h"
#include "engine/stall.h"
#include "engine/start.h"
#include "threads/search.h"
#include "threads/thread.h"

#include <stdio.h>

/* What the thread keeps on its own stack. */
struct worker_thread {
    struct worker *worker;
    struct frame frame;
};

static void call_thread_hook(struct worker_thread *self, void (*hook)(void *, unsigned))
{
    if (hook)
        hook(self->worker->pool->config.hooks.context, self->worker->index);
    frame_close_forks(&self->frame);
}

static void call_exit_hook(void *subject)
{
    struct worker_thread *self = subject;
    call_thread_hook(self, self->worker->pool->config.hooks.thread_exit);
}

/* With the pool's lock. */
static void worker_stop_counting(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    idle_forget(&pool->idle, worker);
    roster_retire(&pool->roster, worker);
    probe_thread(&pool->probes, &worker->probe, TRACE_THREAD_EXIT);
    pool_update_queue_rules(pool);
    stalls_note_retirement(pool);
}

static void worker_unlist(struct worker_thread *self)
{
    struct worker *worker = self->worker;
    probe_retire_meter(&worker->pool->probes, &worker->probe);
    roster_remove(&worker->pool->roster, worker);
    this_thread()->worker = NULL;
}

/* The last worker to park returns a burst's memory, so the last to be awake must if it retires. */
static void worker_leave_and_unlock(struct worker_thread *self)
{
    bobbin_pool *pool = self->worker->pool;
    worker_unlist(self);
    if (pool_state(pool) == BOBBIN_STATE_RUNNING &&
        idle_parked(&pool->idle) >= roster_threads(&pool->roster)) {
        count_enter(&pool->lifecycle.calls);
        /* Only for speed: it settles again as it departs. */
        settle_and_unlock(pool);
        queue_trim(&pool->queue);
        pages_trim(&pool->heap.pages);
        pool_lock(pool);
        count_leave_locked(&pool->lifecycle.calls);
    }
    thread_depart_and_unlock(pool, self->worker);
}

static void worker_depart(void *subject)
{
    struct worker_thread *self = subject;
    bobbin_pool *pool = self->worker->pool;
    frame_pop(&self->frame);
    if (!pool_is_usable(pool))
        return;
    pool_lock(pool);
    worker_leave_and_unlock(self);
}

/* With the pool's lock, held since the decision: two workers never both retire on one count. True
 * if it has been kept as a spare, and then been started again: it has released the lock. */
static OUT_OF_LINE bool worker_stand_down(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    struct roster *roster = &pool->roster;
    bool was_surplus = pool_has_surplus(pool);
    worker_stop_counting(worker);
    if (!was_surplus || !pool_keeps_spares(pool, roster->spare_count + 1))
        return false;
    int64_t since = os_now();
    roster_add_spare(roster, worker);
    settle_and_unlock(pool);
    pool_lock(pool);
    while (worker->is_retired) {
        int64_t deadline = time_after(since, pool->config.keep_alive);
        if (deadline_passed(deadline) || !pool_keeps_spares(pool, roster->spare_count)) {
            roster_remove_spare(roster, worker);
            return false;
        }
        event_wait_unlocking(&worker->wake, &pool->lock, deadline, NULL);
    }
    pool_unlock(pool);
    return true;
}

/* With the pool's lock, once it has stood down. */
static void worker_retire(struct worker_thread *self)
{
    bobbin_pool *pool = self->worker->pool;
    if (pool->config.hooks.thread_exit) {
        settle_and_unlock(pool);
        call_finally(call_exit_hook, worker_depart, self);
        return;
    }
    frame_pop(&self->frame);
    worker_leave_and_unlock(self);
}

/* It leaves the roster before its replacement starts, so that the replacement takes its number. */
static void worker_hand_over(void *subject)
{
    struct worker_thread *self = subject;
    bobbin_pool *pool = self->worker->pool;
    frame_pop(&self->frame);
    pool_lock(pool);
    bool is_needed = !pool_has_surplus(pool);
    count_enter(&pool->lifecycle.calls);
    worker_stop_counting(self->worker);
    worker_unlist(self);
    struct effects effects = effects_begin(pool);
    if (is_needed && !worker_start(pool))
        effects.flags = EFFECT_SETTLE;
    pool_unlock(pool);
    effects_end(pool, &effects);
    pool_lock(pool);
    count_leave_locked(&pool->lifecycle.calls);
    thread_depart_and_unlock(pool, self->worker);
}

/* The thread is in pthread_exit. It stays counted through its hook. */
static void worker_replace(void *subject)
{
    struct worker_thread *self = subject;
    struct worker *worker = self->worker;
    if (!pool_is_usable(worker->pool))
        return;
    worker->is_exiting = true;
    this_thread()->must_not_exit = true;
    run_recover(&self->frame);
    /* It was in its thread_start hook. */
    if (worker->has_next_task) {
        worker->has_next_task = false;
        run_abandon(&self->frame, &worker->task);
    }
    if (load_relaxed(&worker->owed_to))
        worker_pay_group(worker);
    taker_let_go(&worker->taker);
    call_finally(call_exit_hook, worker_hand_over, self);
}

/* Returns stood down and with the pool's lock, unless a task forked and this is the child. */
static void worker_serve(void *subject)
{
    struct worker_thread *self = subject;
    struct worker *worker = self->worker;
    bobbin_pool *pool = worker->pool;
    /* Nobody may rely on it as a searcher while it is in the hook. */
    if (pool->config.hooks.thread_start && !worker->has_next_task) {
        idle_become_free(&pool->idle, worker);
        pool_ensure_searcher(pool);
    }
    call_thread_hook(self, pool->config.hooks.thread_start);
    /* The hook may have changed it. */
    worker->fp_mode = os_fp_get();
    self->frame.runner = RUNNER_WORKER;
    do {
        while (find_task(worker) && run_own_task(worker, &self->frame))
            continue;
    } while (pool_is_usable(worker->pool) && worker_stand_down(worker));
}

void *worker_main(void *subject)
{
    struct worker_thread self = {.worker = subject};
    struct worker *worker = self.worker;
    bobbin_pool *pool = worker->pool;
    os_attributes_adopt(pool->attributes, false);
    event_wait(&worker->wake, 0, BOBBIN_FOREVER, NULL);

    char number[sizeof "4294967295"];
    (void)snprintf(number, sizeof number, "%u", worker->index);
    thread_introduce(pool, number, false);
    worker->fp_mode = pool->fp_mode;
    this_thread()->worker = worker;
    frame_push(&self.frame, pool, worker->caller);
    os_guard(worker_serve, worker_replace, &self);
    if (pool_is_usable(pool))
        worker_retire(&self);
    return NULL;
}
