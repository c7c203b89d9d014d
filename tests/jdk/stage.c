/* The pool is at rest when its threads are asleep and have no reason to wake. Neither test looks
 * at the expected line, so a pool cannot pass by going through the right state on its way to a
 * wrong one. */
#include "stage.h"

#include "asleep.h"

#include "support/test.h"

#include <time.h>

static void note_interrupt(void *arg)
{
    staged_task *task = arg;
    task->interrupted = true;
}

int staged_task_run(void *arg)
{
    staged_task *task = arg;
    if (bobbin_worker_index() < 0) {
        task->on_caller = true;
        return 0;
    }
    bobbin_on_cancel(note_interrupt, task);
    task->on_worker = true;
    gate_pass(&task->finish);
    return 0;
}

static void list_queued(void *list, const bobbin_task *task)
{
    const staged_task *staged = task->arg;
    id_list_add(list, staged->id);
}

/* What was accepted, has not started and is not queued, has been dropped. */
static bobbin_stats observe(pool_stage *stage, step_outcome *outcome)
{
    bobbin_stats stats = bobbin_get_stats(stage->pool);
    outcome->threads = stats.threads;
    outcome->largest = stats.largest;
    outcome->completed = stats.completed;
    outcome->state = stats.state;
    outcome->running.count = outcome->queued.count = outcome->dropped.count = 0;
    bobbin_each_queued(stage->pool, list_queued, &outcome->queued);
    for (staged_task *task = stage->tasks; task < stage->tasks + stage->task_count; task++) {
        if (task->on_worker && !gate_is_open(&task->finish))
            id_list_add(&outcome->running, task->id);
        if (task->pending && !task->on_worker && !id_list_has(&outcome->queued, task->id))
            id_list_add(&outcome->dropped, task->id);
    }
    return stats;
}

static bool may_time_out(pool_stage *stage, bobbin_stats stats)
{
    bobbin_config config = bobbin_get_config(stage->pool);
    return config.core_timeout || stats.threads > config.core_threads;
}

static bool has_cause_to_block(pool_stage *stage, bobbin_stats stats, const step_outcome *outcome)
{
    bobbin_config config = bobbin_get_config(stage->pool);
    bool is_accepted = id_list_has(&outcome->running, stage->task_count) ||
                       id_list_has(&outcome->queued, stage->task_count);
    return !is_accepted && stats.state == BOBBIN_STATE_RUNNING &&
           stats.active >= config.max_threads && stats.queued >= config.queue_capacity;
}

/* NULL, or why this cannot be the pool's last word. */
static const char *unrest(pool_stage *stage, bool retiring, step_outcome *outcome)
{
    if (!other_threads_are_asleep())
        return "a thread never sleeps";
    bool is_blocked = stage->is_submitting && !stage->submitter.returned;
    bobbin_stats stats = observe(stage, outcome);
    outcome->blocked = is_blocked ? stage->task_count : 0;
    uint64_t ended = stats.completed + stats.dropped + stats.caller_ran;
    bool idle_thread = stats.threads > stats.active;
    if (stats.active != outcome->running.count || stats.queued != outcome->queued.count ||
        stats.accepted != ended + stats.active + stats.queued)
        return "the counters disagree with the tasks";
    if (idle_thread && stats.queued > 0)
        return "a thread is idle while a task is queued";
    if (idle_thread && stats.state != BOBBIN_STATE_RUNNING)
        return "a thread is idle after the shutdown";
    if (idle_thread && retiring && may_time_out(stage, stats))
        return "an idle thread never retires";
    if (is_blocked && !has_cause_to_block(stage, stats, outcome))
        return "a submit is blocked for no reason";
    return NULL;
}

void stage_settle(pool_stage *stage, bool retiring, step_outcome *outcome)
{
    int64_t deadline = monotonic_now() + BOBBIN_SEC(TEST_DEADLINE_SECONDS);
    const char *reason = unrest(stage, retiring, outcome);
    while (reason && monotonic_now() < deadline) {
        /* The pause only lends the CPU to the workers; it decides nothing. */
        nanosleep(&(struct timespec){.tv_nsec = BOBBIN_US(20)}, NULL);
        reason = unrest(stage, retiring, outcome);
    }
    if (reason) {
        observe(stage, outcome);
        outcome->fault = reason;
    }
}
