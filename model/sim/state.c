#include "model/sim/state.h"

sim_counters sim_get_counters(const sim *pool)
{
    return (sim_counters){.state = pool->state,
                          .threads = pool->threads.count,
                          .active = running_count(&pool->running),
                          .queued = pool->queue.tasks,
                          .largest = pool->threads.largest,
                          .submitted = pool->submitter.submitted,
                          .completed = pool->completed,
                          .caller_ran = pool->submitter.caller_ran,
                          .rejected = pool->submitter.rejected,
                          .discarded = pool->submitter.discarded,
                          .dropped = pool->dropped};
}

int64_t state_idle_timeout(const sim *pool)
{
    return policy_idle_timeout(&pool->config, pool->state, pool->threads.count,
                               pool->queue.tasks > 0);
}

void state_report(const sim *pool, sim_rule rule, uint32_t thread, const sim_task *task)
{
    if (!pool->observer.on_event)
        return;
    sim_counters counters = sim_get_counters(pool);
    sim_event event = {.rule = rule,
                       .at = pool->now,
                       .thread = thread,
                       .task = task ? *task : (sim_task){0},
                       .idle_timeout = rule == RULE_IDLE ? state_idle_timeout(pool) : 0,
                       .counters = &counters,
                       .config = &pool->config};
    pool->observer.on_event(pool->observer.context, &event);
}

bool state_advance(sim *pool, bobbin_state state, sim_rule rule)
{
    if (pool->state >= state)
        return false;
    pool->state = state;
    state_report(pool, rule, MAIN_THREAD, NULL);
    return true;
}

void state_fail(sim *pool, const char *cause)
{
    pool->failure = cause;
}

void state_check_horizon(sim *pool, int64_t time)
{
    if (time > HORIZON)
        state_fail(pool, "the run would last more than 146 years; use fewer or shorter tasks");
}

void state_begin_task(sim *pool, sim_thread *thread, const sim_task *task, sim_rule rule)
{
    thread->doing = DOING_TASK;
    thread->task = *task;
    thread->since = pool->now;
    thread->until = pool->now + task->duration;
    meter_add_wait(&pool->meter, pool->now - task->arrived);
    if (thread->number != MAIN_THREAD && !running_add(&pool->running, thread, pool->now))
        state_fail(pool, "there is no memory for another running task");
    state_report(pool, rule, thread->number, task);
}

void state_end_task(sim *pool, sim_thread *thread)
{
    meter_add_response(&pool->meter, pool->now - thread->task.arrived);
    state_report(pool, RULE_FINISH, thread->number, &thread->task);
    *thread = (sim_thread){.number = thread->number, .since = pool->now, .until = BOBBIN_FOREVER};
}
