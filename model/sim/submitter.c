#include "model/sim/submitter.h"

#include "model/sim/workers.h"

static void fetch_arrival(sim *pool)
{
    submitter_state *self = &pool->submitter;
    if (self->arrivals.next && self->arrivals.next(self->arrivals.context, &self->upcoming))
        state_check_horizon(pool, self->upcoming.at);
    else
        self->upcoming.at = BOBBIN_FOREVER;
}

void submitter_init(sim *pool, source arrivals)
{
    pool->submitter = (submitter_state){.main.until = BOBBIN_FOREVER, .arrivals = arrivals};
    fetch_arrival(pool);
}

void submitter_free(sim *pool)
{
    task_queue_free(&pool->submitter.manual);
}

static bool push(sim *pool, task_queue *queue, const sim_task *task)
{
    if (task_queue_push(queue, task))
        return true;
    state_fail(pool, "millions of tasks are waiting, more than can be simulated; bound the queue "
                     "or add threads");
    return false;
}

static bool enqueue(sim *pool, const sim_task *task)
{
    if (!push(pool, &pool->queue, task))
        return false;
    state_report(pool, RULE_QUEUE, MAIN_THREAD, task);
    return true;
}

static void queue_or_hand_off(sim *pool, const sim_task *task)
{
    if (!workers_hand_off(pool, task) && enqueue(pool, task) && pool->threads.count == 0)
        workers_start(pool, NULL, RULE_BACKLOG_THREAD);
}

static void reject(sim *pool, const sim_task *task, sim_rule rule)
{
    pool->submitter.rejected++;
    state_report(pool, rule, MAIN_THREAD, task);
}

static void discard(sim *pool, const sim_task *task, sim_rule rule)
{
    pool->submitter.discarded++;
    state_report(pool, rule, MAIN_THREAD, task);
}

static bool has_victim_for(const sim *pool, const sim_task *task)
{
    return policy_has_waiting_task(state_load(pool)) &&
           (pool->config.order != BOBBIN_PRIORITY ||
            policy_displaces(task->priority, task_queue_least_priority(&pool->queue)));
}

static void displace(sim *pool, const sim_task *task)
{
    if (!has_victim_for(pool, task)) {
        discard(pool, task, RULE_DISCARD);
        return;
    }
    sim_task victim = task_queue_take_victim(&pool->queue);
    discard(pool, &victim, RULE_DISCARD_OLDEST);
    enqueue(pool, task);
}

static void apply_policy(sim *pool, const sim_task *task)
{
    switch (pool->config.policy) {
    case BOBBIN_POLICY_BLOCK:
        pool->submitter.main =
            (sim_thread){MAIN_THREAD, DOING_BLOCKED, *task, pool->now, BOBBIN_FOREVER};
        state_report(pool, RULE_BLOCK, MAIN_THREAD, task);
        break;
    case BOBBIN_POLICY_ABORT:
        reject(pool, task, RULE_REJECT);
        break;
    case BOBBIN_POLICY_CALLER_RUNS:
        pool->submitter.caller_ran++;
        state_begin_task(pool, &pool->submitter.main, task, RULE_CALLER_RUNS);
        break;
    case BOBBIN_POLICY_DISCARD:
        discard(pool, task, RULE_DISCARD);
        break;
    case BOBBIN_POLICY_DISCARD_OLDEST:
        displace(pool, task);
        break;
    }
}

static void admit(sim *pool, const sim_task *task)
{
    if (pool->state != BOBBIN_STATE_RUNNING) {
        reject(pool, task, RULE_REFUSE);
        return;
    }
    switch (policy_admit(&pool->config, state_load(pool))) {
    case ADMIT_CORE_THREAD:
        workers_start(pool, task, RULE_CORE_THREAD);
        break;
    case ADMIT_QUEUE:
        queue_or_hand_off(pool, task);
        break;
    case ADMIT_EXTRA_THREAD:
        workers_start(pool, task, RULE_EXTRA_THREAD);
        break;
    case ADMIT_SATURATED:
        apply_policy(pool, task);
        break;
    }
}

static bool would_block(const sim *pool)
{
    return pool->state == BOBBIN_STATE_RUNNING && pool->config.policy == BOBBIN_POLICY_BLOCK &&
           policy_admit(&pool->config, state_load(pool)) == ADMIT_SATURATED;
}

int64_t submitter_due(const sim *pool)
{
    const submitter_state *self = &pool->submitter;
    if (self->main.doing != DOING_NOTHING)
        return self->main.doing == DOING_TASK || would_block(pool) ? BOBBIN_FOREVER : pool->now;
    return self->manual.tasks > 0 || self->upcoming.at < pool->now ? pool->now : self->upcoming.at;
}

static bool manual_task_is_next(const submitter_state *self)
{
    sim_task first;
    return self->manual.tasks > 0 && task_queue_list(&self->manual, &first, 1) == 1 &&
           first.arrived < self->upcoming.at;
}

static sim_task next_new_task(sim *pool)
{
    submitter_state *self = &pool->submitter;
    sim_task task = {.priority = self->upcoming.priority,
                     .arrived = self->upcoming.at,
                     .duration = self->upcoming.duration,
                     .computing = self->upcoming.computing,
                     .group = self->upcoming.group,
                     .limit = self->upcoming.limit};
    if (manual_task_is_next(self))
        task = task_queue_take(&self->manual);
    else
        fetch_arrival(pool);
    task.id = (uint32_t)++self->submitted;
    task.submitted = pool->now;
    if (pool->config.order != BOBBIN_PRIORITY)
        task.priority = 0;
    return task;
}

void submitter_submit(sim *pool)
{
    sim_thread *thread = &pool->submitter.main;
    bool was_blocked = thread->doing == DOING_BLOCKED;
    sim_task task = was_blocked ? thread->task : next_new_task(pool);
    if (was_blocked)
        *thread = (sim_thread){.since = pool->now, .until = BOBBIN_FOREVER};
    group_entry entry = was_blocked ? GROUP_ENTERED : groups_enter(&pool->groups, &task);
    if (entry == GROUP_ENTERED)
        admit(pool, &task);
    else if (entry == GROUP_HAS_NO_MEMORY)
        state_fail(pool, "there is no memory for another task behind a group's limit");
}

void submitter_finish(sim *pool)
{
    sim_task ended = pool->submitter.main.task;
    state_end_task(pool, &pool->submitter.main);
    workers_pass_turn(pool, &ended);
}

void submitter_add(sim *pool, int64_t duration, int priority)
{
    task_queue *manual = &pool->submitter.manual;
    /* The id only lets equal tasks share an entry. The real one is given at the submit. */
    sim_task task = {.id = (uint32_t)manual->tasks,
                     .priority = priority,
                     .arrived = pool->now,
                     .duration = duration};
    push(pool, manual, &task);
}

bool submitter_cut_short(sim *pool, uint32_t task)
{
    sim_thread *thread = &pool->submitter.main;
    bool is_running = thread->doing == DOING_TASK && thread->task.id == task;
    if (is_running)
        thread->until = pool->now;
    return is_running;
}
