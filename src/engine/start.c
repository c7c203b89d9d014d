#include "engine/start.h"

static void worker_end_start(bobbin_pool *pool, bool is_free)
{
    roster_end_start(&pool->roster, is_free);
    pool_update_queue_rules(pool);
    event_signal(&pool->lifecycle.changed);
}

static struct worker *worker_spawn(bobbin_pool *pool)
{
    pool_unlock(pool);
    struct worker *worker = os_allocate_lines(sizeof *worker);
    os_thread thread;
    if (worker)
        worker->pool = pool;
    if (worker && !os_thread_start(&thread, pool->attributes, pool->worker_main, worker)) {
        os_free(worker);
        worker = NULL;
    }
    pool_lock(pool);
    return worker;
}

struct worker *worker_create(bobbin_pool *pool, bool is_free)
{
    roster_begin_start(&pool->roster, is_free);
    struct worker *worker = roster_take_spare(&pool->roster);
    if (!worker)
        worker = worker_spawn(pool);
    if (worker)
        worker->starts_free = is_free;
    else
        worker_end_start(pool, is_free);
    return worker;
}

void worker_activate(struct worker *worker, const struct entry *first_task)
{
    bobbin_pool *pool = worker->pool;
    roster_add(&pool->roster, worker);
    pool->lifecycle.has_run_dry = false;
    worker->caller =
        (struct caller){&worker->counters, worker->index % pool->worker_stripes, false};
    worker->taker = (struct taker){.stripe = worker->caller.stripe, .random = worker->index};
    worker->probe.track = FIRST_TRACK_OF_WORKERS + worker->index;
    probe_thread(&pool->probes, &worker->probe, TRACE_THREAD_START);
    if (first_task) {
        worker->task = *first_task;
        worker->has_next_task = true;
    } else {
        idle_start_searching(&pool->idle, worker, ACTIVITY_SEARCHING);
    }
    worker_end_start(pool, worker->starts_free);
    event_signal(&worker->wake);
}

bool worker_start(bobbin_pool *pool)
{
    struct worker *worker = worker_create(pool, true);
    if (worker)
        worker_activate(worker, NULL);
    return worker != NULL;
}

void await_start(bobbin_pool *pool)
{
    event_wait_unlocking(&pool->lifecycle.changed, &pool->lock, BOBBIN_FOREVER, NULL);
}

bool timer_thread_start(bobbin_pool *pool)
{
    struct lifecycle *lifecycle = &pool->lifecycle;
    if (lifecycle->timer_thread_is_starting) {
        await_start(pool);
        return true;
    }
    lifecycle->timer_thread_is_starting = true;
    lifecycle->timer_threads++;
    pool_unlock(pool);
    os_thread thread;
    bool started = timers_prepare(&pool->timers) &&
                   os_thread_start(&thread, pool->attributes, pool->timer_main, pool);
    pool_lock(pool);
    if (started) {
        lock_acquire(&pool->timers.lock);
        timers_set_thread(&pool->timers, true);
        lock_release(&pool->timers.lock);
    }
    lifecycle->timer_threads -= !started;
    lifecycle->timer_thread_is_starting = false;
    event_signal(&lifecycle->changed);
    return started;
}

void timer_thread_end(bobbin_pool *pool)
{
    pool->lifecycle.timer_threads--;
}
