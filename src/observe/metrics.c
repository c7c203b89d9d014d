#include "observe/metrics.h"

#include "core/deadline.h"

#include <string.h>

static bool worker_is_busy(struct worker *worker)
{
    return !worker->is_retired && worker_activity(worker) == ACTIVITY_BUSY;
}

/* The pool's lock keeps the workers, and the probes' the rest. */
static void meters_lock(bobbin_pool *pool)
{
    pool_lock(pool);
    lock_acquire(&pool->probes.lock);
}

static void meters_unlock(bobbin_pool *pool)
{
    lock_release(&pool->probes.lock);
    pool_unlock(pool);
}

static uint64_t worker_task_number(struct worker *worker)
{
    return counters_read(&worker->counters, COUNT_COMPLETED) + 1;
}

/* NULL if it has none yet. It was made under the probes' lock. */
static struct meter *worker_meter(struct worker *worker)
{
    assert(lock_is_held(&worker->pool->probes.lock));
    return load_relaxed(&worker->probe.meter);
}

/* When the worker's timed task began, or 0. */
static int64_t worker_timed_since(struct worker *worker)
{
    struct meter *meter = worker_meter(worker);
    return meter ? load_relaxed(&meter->since) : 0;
}

/* Whether it is still at what it was doing when timing was switched on. The number alone does not
 * tell, as a periodic run or a steal leaves it unchanged. */
static bool worker_is_untimed(struct worker *worker)
{
    struct meter *meter = worker_meter(worker);
    if (!worker_is_busy(worker) || worker->probe.untimed_task != worker_task_number(worker) ||
        (meter && load_relaxed(&meter->last_start) > worker->pool->probes.gauges->switched_at))
        worker->probe.untimed_task = 0;
    return worker->probe.untimed_task != 0 && worker_timed_since(worker) == 0;
}

/* An untimed task does not report its end, so it counts as busy for as long as it is seen. */
static void count_untimed_tasks(bobbin_pool *pool, int64_t now)
{
    struct gauges *gauges = pool->probes.gauges;
    FOR_EACH_WORKER (worker, &pool->roster) {
        if (worker_is_untimed(worker))
            gauges->busy_adjustment += seconds_of(now - gauges->untimed_counted_until);
    }
    gauges->untimed_counted_until = now;
}

/* Timing is often switched on because something is already stuck. */
static void note_running_tasks(bobbin_pool *pool, int64_t now)
{
    pool->probes.gauges->untimed_counted_until = now;
    FOR_EACH_WORKER (worker, &pool->roster) {
        int64_t since = worker_timed_since(worker);
        if (since != 0)
            gauges_discount_time_off(pool->probes.gauges, since, now);
        worker->probe.untimed_task =
            since == 0 && worker_is_busy(worker) ? worker_task_number(worker) : 0;
    }
}

static bool pool_is_timing(bobbin_pool *pool)
{
    return probes_observing(&pool->probes) & OBSERVING_TIMES;
}

static void pool_switch_timing(bobbin_pool *pool, bool on)
{
    int64_t now = os_now();
    probes_count_thread_time(&pool->probes);
    if (on)
        note_running_tasks(pool, now);
    else
        count_untimed_tasks(pool, now);
    pool->probes.gauges->switched_at = now;
    probes_switch(&pool->probes, OBSERVING_TIMES, on);
}

bool pool_measure(bobbin_pool *pool, enum timing_user user, bool on)
{
    if (on && !probes_prepare(&pool->probes))
        return false;
    meters_lock(pool);
    struct gauges *gauges = pool->probes.gauges;
    if (gauges) {
        gauges->timing_users = (gauges->timing_users & ~(unsigned)user) | (on ? user : 0);
        if ((gauges->timing_users != 0) != pool_is_timing(pool))
            pool_switch_timing(pool, gauges->timing_users != 0);
    }
    meters_unlock(pool);
    return true;
}

bobbin_status bobbin_measure(bobbin_pool *pool, bool on)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    return pool_measure(pool, TIMING_FOR_PROGRAM, on) ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}

/* These acquires pair with the releases in probe_begin. Returns 0 between tasks. */
static int64_t meter_read_task(struct meter *meter, bobbin_worker_info *info)
{
    int64_t since = load_acquire(&meter->since);
    bobbin_fn *run = load_acquire(&meter->run);
    const char *name = load_acquire(&meter->name);
    if (since == 0 || load_relaxed(&meter->since) != since)
        return 0;
    info->run = run;
    info->name = name;
    return since;
}

/* With meters_lock. */
static bobbin_worker_info worker_describe(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    bobbin_worker_info info = {.index = worker->index};
    struct meter *meter = worker_meter(worker);
    int64_t since = meter ? meter_read_task(meter, &info) : 0;
    info.busy = since != 0 || worker_is_busy(worker);
    if (!info.busy || !pool_is_timing(pool))
        return info;
    if (since == 0 && worker_is_untimed(worker))
        since = pool->probes.gauges->switched_at;
    info.busy_for = since != 0 ? os_now() - since : 0;
    return info;
}

size_t bobbin_get_workers(bobbin_pool *pool, bobbin_worker_info *workers, size_t capacity)
{
    if (!pool_is_usable(pool))
        return 0;
    size_t count = 0;
    meters_lock(pool);
    FOR_EACH_WORKER (worker, &pool->roster) {
        if (worker->is_retired)
            continue;
        if (workers && count < capacity)
            workers[count] = worker_describe(worker);
        count++;
    }
    meters_unlock(pool);
    return count;
}

/* A task that is running counts up to `until`. */
static void add_busy_time(bobbin_metrics *metrics, struct meter *meter, int64_t until)
{
    /* Pairs with the release in meter_add. */
    metrics->busy_seconds += seconds_of(load_acquire(&meter->busy_time));
    int64_t since = load_relaxed(&meter->since);
    if (since != 0 && since < until)
        metrics->busy_seconds += seconds_of(until - since);
}

static void add_gauges(bobbin_metrics *metrics, bobbin_pool *pool)
{
    struct gauges *gauges = pool->probes.gauges;
    int64_t until = pool_is_timing(pool) ? os_now() : gauges->switched_at;
    if (pool_is_timing(pool))
        count_untimed_tasks(pool, until);
    metrics->busy_seconds = gauges->busy_adjustment;
    for (struct meter *meter = gauges->meters; meter; meter = meter->next)
        add_busy_time(metrics, meter, until);
    FOR_EACH_WORKER (worker, &pool->roster) {
        int64_t busy_for = worker_describe(worker).busy_for;
        if (busy_for > metrics->longest_running)
            metrics->longest_running = busy_for;
    }
    /* Prometheus would take a counter that fell for a restart. */
    if (metrics->busy_seconds < gauges->busy_seconds_shown)
        metrics->busy_seconds = gauges->busy_seconds_shown;
    gauges->busy_seconds_shown = metrics->busy_seconds;

    probes_count_thread_time(&pool->probes);
    metrics->thread_seconds = gauges->thread_seconds;
    if (metrics->busy_seconds < metrics->thread_seconds)
        metrics->utilization = metrics->busy_seconds / metrics->thread_seconds;
    else
        metrics->utilization = metrics->thread_seconds > 0 ? 1 : 0;
}

/* NULL if the pool has never been observed. Adding up histograms takes too long to hold a lock. */
static struct meter *pool_meters(bobbin_pool *pool)
{
    lock_acquire(&pool->probes.lock);
    struct meter *first = pool->probes.gauges ? pool->probes.gauges->meters : NULL;
    lock_release(&pool->probes.lock);
    return first;
}

bool pool_read_row(bobbin_pool *pool, unsigned row, struct named_times *times)
{
    memset(times, 0, sizeof *times);
    meters_add_row_to(pool_meters(pool), row, &times->wait, &times->run);
    if (times->run.count == 0)
        return false;
    times->name =
        row == ROW_OF_UNNAMED ? UNNAMED_TASK : names_of_row(&pool->probes.gauges->names, row);
    return true;
}

bobbin_status bobbin_get_metrics(bobbin_pool *pool, bobbin_metrics *metrics)
{
    if (!metrics)
        return BOBBIN_INVALID;
    memset(metrics, 0, sizeof *metrics);
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    meters_lock(pool);
    for (unsigned status = 0; status < BOBBIN_STATUS_COUNT; status++) {
        metrics->dropped[status] = pool_count(pool, COUNT_DROPPED + status);
        metrics->refused[status] = pool_count(pool, COUNT_REFUSED + status);
    }
    if (pool->probes.gauges)
        add_gauges(metrics, pool);
    meters_unlock(pool);
    struct meter *meters = pool_meters(pool);
    for (unsigned row = 0; row < NAME_ROWS; row++)
        meters_add_row_to(meters, row, &metrics->wait, &metrics->run);
    return BOBBIN_OK;
}
