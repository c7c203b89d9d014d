#include "engine/load.h"

struct load load_with_none_free(bobbin_pool *pool, size_t queued)
{
    assert(lock_is_held(&pool->lock));
    return (struct load){.threads = roster_counted(&pool->roster) + pool->roster.starting,
                         .queued = queued,
                         .paused = pool->lifecycle.paused};
}

struct load load_exact(bobbin_pool *pool)
{
    struct load load = load_with_none_free(pool, 0);
    size_t free = idle_count_free(&pool->idle, &pool->queue, &load.queued);
    size_t max = pool->config.max_threads;
    size_t leaving = load.threads > max ? load.threads - max : 0;
    free += pool->roster.starting_free;
    load.free = free > leaving ? free - leaving : 0;
    return load;
}

bool pool_has_surplus(bobbin_pool *pool)
{
    return policy_is_surplus(&pool->config, pool_state(pool), roster_counted(&pool->roster));
}

bool pool_keeps_spares(bobbin_pool *pool, size_t count)
{
    bool is_ending = pool_state(pool) != BOBBIN_STATE_RUNNING && roster_threads(&pool->roster) == 0;
    return count <= roster_most_spares(&pool->roster) && !is_ending;
}

static enum flow pool_flow(bobbin_pool *pool)
{
    if (pool_state(pool) >= BOBBIN_STATE_STOP)
        return FLOW_STOPPED;
    if (pool->lifecycle.paused)
        return FLOW_PAUSED;
    return pool_has_surplus(pool) ? FLOW_ONLY_WAITERS : FLOW_OPEN;
}

/* For a pool that would start no thread, however long its queue. */
static enum pass pool_least_pass(bobbin_pool *pool)
{
    bool takes_own = pool_state(pool) == BOBBIN_STATE_RUNNING || pool->lifecycle.draining;
    bool blocks = pool->config.policy == BOBBIN_POLICY_BLOCK && !pool->config.hooks.saturated;
    return takes_own && blocks ? PASS_OWN_CODE : PASS_ACCEPTED;
}

struct queue_rules pool_queue_rules(bobbin_pool *pool)
{
    const bobbin_config *config = &pool->config;
    struct queue_rules rules = {0, PASS_NOBODY, pool_flow(pool)};
    if (rules.flow == FLOW_STOPPED || roster_counted(&pool->roster) == 0)
        return rules;
    if (policy_admit(config, load_with_none_free(pool, SIZE_MAX)) == ADMIT_SATURATED)
        rules.least_pass = pool_least_pass(pool);
    size_t kept = pool->room.waiters.length;
    if (pool_state(pool) == BOBBIN_STATE_RUNNING &&
        policy_admit(config, load_with_none_free(pool, kept)) == ADMIT_QUEUE)
        rules.bound = config->queue_capacity - kept;
    return rules;
}

void pool_update_queue_rules(bobbin_pool *pool)
{
    queue_set_rules(&pool->queue, pool_queue_rules(pool));
}

static bool workers_are_idle(bobbin_pool *pool)
{
    if (idle_count(&pool->idle) < roster_threads(&pool->roster))
        return false;
    FOR_EACH_WORKER (worker, &pool->roster)
        cpu_prefetch(&worker->activity);
    FOR_EACH_WORKER (worker, &pool->roster) {
        if (!worker->is_retired && worker_activity(worker) != ACTIVITY_SEARCHING)
            return false;
    }
    return true;
}

/* With the timers and the queue locked, a task can only go from an open head to a worker, or from a
 * worker or a call to its end. So look in that order. The length is exact only once no worker is
 * drawing. A task is held only behind another. */
bool pool_is_idle(bobbin_pool *pool)
{
    if (pool_state(pool) >= BOBBIN_STATE_TIDYING)
        return true;
    if (idle_count(&pool->idle) < roster_threads(&pool->roster))
        return false;
    /* Locking every lane would only hold up a searcher that is about to be busy. */
    if (queue_has_work(&pool->queue) && idle_searching(&pool->idle) != 0)
        return false;
    lock_acquire(&pool->timers.lock);
    queue_lock(&pool->queue);
    bool idle = !queue_has_open_head(&pool->queue) && workers_are_idle(pool) &&
                queue_length_locked(&pool->queue) == 0 && !pool_has_tasks_in_calls(pool) &&
                !timers_are_behind(&pool->timers);
    queue_unlock(&pool->queue);
    lock_release(&pool->timers.lock);
    return idle;
}

size_t pool_waiting(bobbin_pool *pool)
{
    uint64_t unwaited = pool_count(pool, COUNT_UNWAITED);
    return (size_t)(pool_count(pool, COUNT_WAITED) - unwaited);
}

size_t pool_held(bobbin_pool *pool)
{
    uint64_t unheld = pool_count(pool, COUNT_UNHELD);
    return (size_t)(pool_count(pool, COUNT_HELD) - unheld);
}

/* In the order in which tasks move. One that is in between is in a call. */
bool pool_has_unstarted(bobbin_pool *pool)
{
    /* The first is only for speed: the second visits every worker. */
    if (timers_scheduled(&pool->timers) != 0 || pool_waiting(pool) != 0)
        return true;
    lock_acquire(&pool->timers.lock);
    bool is_scheduled = timers_scheduled(&pool->timers) != 0;
    lock_release(&pool->timers.lock);
    return is_scheduled || pool_held(pool) != 0 || queue_length(&pool->queue) != 0;
}

/* To find that none does takes a look at every worker, and each asks as it retires. So that answer
 * stands for all but the last, which alone must not be wrong: any other can be started again. */
static bool work_remains(bobbin_pool *pool)
{
    struct lifecycle *lifecycle = &pool->lifecycle;
    bool is_shut_down = pool_state(pool) == BOBBIN_STATE_SHUTDOWN;
    if (is_shut_down && sharing_is_busy(&pool->sharing))
        return true;
    if (lifecycle->has_run_dry && roster_counted(&pool->roster) > 1)
        return false;
    bool remains = (lifecycle->draining && !pool_is_idle(pool)) || pool_has_unstarted(pool);
    lifecycle->has_run_dry = is_shut_down && !remains;
    return remains;
}

static int64_t idle_timeout_if(bobbin_pool *pool, bool has_work)
{
    return policy_idle_timeout(&pool->config, pool_state(pool), roster_counted(&pool->roster),
                               has_work);
}

bool pool_waits_for_last_task(bobbin_pool *pool)
{
    return idle_timeout_if(pool, true) != idle_timeout_if(pool, false);
}

int64_t pool_idle_timeout(bobbin_pool *pool)
{
    return idle_timeout_if(pool, pool_waits_for_last_task(pool) && work_remains(pool));
}
