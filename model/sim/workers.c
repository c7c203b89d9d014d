#include "model/sim/workers.h"

void workers_terminate_if_gone(sim *pool)
{
    if (pool->state != BOBBIN_STATE_RUNNING && pool->threads.count == 0)
        state_advance(pool, BOBBIN_STATE_TERMINATED, RULE_TERMINATE);
}

static bool has_surplus(const sim *pool)
{
    return policy_is_surplus(&pool->config, pool->state, pool->threads.count);
}

static void exit_thread(sim *pool, sim_thread *thread)
{
    bool is_unwanted = has_surplus(pool) || pool->state != BOBBIN_STATE_RUNNING;
    uint32_t number = thread->number;
    roster_remove(&pool->threads, thread);
    state_report(pool, is_unwanted ? RULE_RETIRE : RULE_TIME_OUT, number, NULL);
    workers_terminate_if_gone(pool);
}

static void seek_work(sim *pool, sim_thread *thread)
{
    if (pool->queue.tasks > 0 && !has_surplus(pool)) {
        sim_task task = task_queue_take(&pool->queue);
        state_begin_task(pool, thread, &task, RULE_TAKE);
    } else if (state_idle_timeout(pool) == 0) {
        exit_thread(pool, thread);
    } else {
        roster_park(&pool->threads, thread);
        state_report(pool, RULE_IDLE, thread->number, NULL);
    }
}

void workers_start(sim *pool, const sim_task *task, sim_rule rule)
{
    if (pool->threads.count == MOST_THREADS) {
        state_fail(pool, "the pool grew past a million threads; lower max or the load");
        return;
    }
    sim_thread *thread = roster_add(&pool->threads, pool->now);
    if (!thread) {
        state_fail(pool, "there is no memory for another thread");
    } else if (task) {
        state_begin_task(pool, thread, task, rule);
    } else {
        state_report(pool, rule, thread->number, NULL);
        seek_work(pool, thread);
    }
}

bool workers_hand_off(sim *pool, const sim_task *task)
{
    sim_thread *thread = roster_unpark(&pool->threads, pool->wake);
    if (thread)
        state_begin_task(pool, thread, task, RULE_HAND_OFF);
    return thread != NULL;
}

int64_t workers_deadline(const sim *pool, const sim_thread *thread)
{
    int64_t timeout = state_idle_timeout(pool);
    if (timeout >= BOBBIN_FOREVER - thread->since)
        return BOBBIN_FOREVER;
    /* A change of configuration can put it in the past. */
    int64_t deadline = thread->since + timeout;
    return deadline > pool->now ? deadline : pool->now;
}

void workers_change_phase(sim *pool)
{
    if (!running_change_phase(&pool->running, pool->now))
        state_fail(pool, "there is no memory for another running task");
}

/* The next was accepted long ago, so a full queue does not refuse it. */
void workers_pass_turn(sim *pool, const sim_task *ended)
{
    sim_task next;
    if (!groups_leave(&pool->groups, ended, &next) || workers_hand_off(pool, &next))
        return;
    if (!task_queue_push(&pool->queue, &next))
        state_fail(pool, "there is no memory for another queued task");
    else if (policy_backlog_needs_thread(&pool->config, state_load(pool)))
        workers_start(pool, NULL, RULE_BACKLOG_THREAD);
}

void workers_finish(sim *pool)
{
    sim_thread *thread = running_finish(&pool->running);
    pool->completed++;
    sim_task ended = thread->task;
    state_end_task(pool, thread);
    workers_pass_turn(pool, &ended);
    seek_work(pool, thread);
}

void workers_time_out(sim *pool)
{
    exit_thread(pool, roster_unpark(&pool->threads, WAKE_LONGEST_IDLE));
}
