/* Making, changing and ending a pool. */
#include "model/sim/submitter.h"
#include "model/sim/workers.h"

#include <stdlib.h>

sim *sim_create(const bobbin_config *config, wake_order wake, source load, sim_observer observer)
{
    sim *pool = calloc(1, sizeof *pool);
    if (!pool)
        return NULL;
    pool->config = *config;
    pool->wake = wake;
    pool->observer = observer;
    task_queue_init(&pool->queue, config->order);
    roster_init(&pool->threads);
    submitter_init(pool, load);
    return pool;
}

void sim_destroy(sim *pool)
{
    if (!pool)
        return;
    submitter_free(pool);
    running_free(&pool->running);
    roster_free(&pool->threads);
    groups_free_all(&pool->groups);
    task_queue_free(&pool->queue);
    free(pool);
}

void sim_limit_cpus(sim *pool, unsigned cpus)
{
    running_share_cpus(&pool->running, cpus);
}

/* Plays what is due at this instant: before a command so that it comes last, and after one so that
 * its consequences show. */
static void play_due(sim *pool)
{
    sim_advance(pool, pool->now);
}

void sim_submit(sim *pool, int64_t duration, int priority)
{
    submitter_add(pool, duration, priority);
    play_due(pool);
}

const char *sim_configure(sim *pool, const bobbin_config *config, wake_order wake)
{
    const char *error = policy_config_error(config);
    if (error)
        return error;
    if (config->order != pool->config.order)
        return "order cannot change while the pool runs";
    play_due(pool);
    pool->config = *config;
    pool->wake = wake;
    state_report(pool, RULE_CONFIGURE, MAIN_THREAD, NULL);
    while (!pool->failure && policy_backlog_needs_thread(config, state_load(pool)))
        workers_start(pool, NULL, RULE_BACKLOG_THREAD);
    play_due(pool);
    return NULL;
}

void sim_prestart(sim *pool, unsigned count)
{
    for (; count > 0 && !pool->failure; count--) {
        if (pool->state != BOBBIN_STATE_RUNNING || pool->threads.count >= pool->config.core_threads)
            break;
        workers_start(pool, NULL, RULE_PRESTART);
    }
}

static void drop(sim *pool, const sim_task *task, sim_rule rule)
{
    pool->dropped++;
    state_report(pool, rule, MAIN_THREAD, task);
}

bool sim_remove(sim *pool, uint32_t task)
{
    play_due(pool);
    sim_task removed;
    if (!task_queue_remove(&pool->queue, task, &removed))
        return false;
    drop(pool, &removed, RULE_REMOVE);
    play_due(pool);
    return true;
}

bool sim_finish(sim *pool, uint32_t task)
{
    play_due(pool);
    bool running =
        submitter_cut_short(pool, task) || running_cut_short(&pool->running, task, pool->now);
    play_due(pool);
    return running;
}

static void close_pool(sim *pool, bobbin_state state, sim_rule rule)
{
    play_due(pool);
    if (!state_advance(pool, state, rule))
        return;
    while (state == BOBBIN_STATE_STOP && pool->queue.tasks > 0) {
        sim_task task = task_queue_take(&pool->queue);
        drop(pool, &task, RULE_DROP);
    }
    workers_terminate_if_gone(pool);
    play_due(pool);
}

void sim_shutdown(sim *pool)
{
    close_pool(pool, BOBBIN_STATE_SHUTDOWN, RULE_SHUTDOWN);
}

void sim_shutdown_now(sim *pool)
{
    close_pool(pool, BOBBIN_STATE_STOP, RULE_SHUTDOWN_NOW);
}
