#include "real_pool.h"

#include "asleep.h"
#include "stage.h"

#include <limits.h>
#include <stdlib.h>

static pool_stage *open_stage(const scenario_settings *settings, bool with_futures)
{
    ignore_present_threads();
    bobbin_config config = scenario_config(settings);
    pool_stage *stage = calloc(1, sizeof *stage);
    if (!stage || bobbin_create(&stage->pool, &config) != BOBBIN_OK) {
        free(stage);
        return NULL;
    }
    stage->with_futures = with_futures;
    return stage;
}

static void close_stage(void *executor)
{
    pool_stage *stage = executor;
    for (unsigned i = 0; i < stage->task_count; i++)
        gate_open(&stage->tasks[i].finish);
    if (stage->is_submitting)
        outsider_join(&stage->submitter);
    bobbin_destroy(stage->pool);
    for (unsigned i = 0; i < stage->task_count; i++)
        bobbin_future_release(stage->tasks[i].future);
    free(stage);
}

static void demand(step_outcome *outcome, bool holds, const char *fault)
{
    if (!holds && !outcome->fault)
        outcome->fault = fault;
}

static staged_task *newest_task(pool_stage *stage)
{
    return &stage->tasks[stage->task_count - 1];
}

/* Returns a bobbin_status. */
static int submit_newest(void *arg)
{
    pool_stage *stage = arg;
    staged_task *task = newest_task(stage);
    if (!stage->with_futures && task->priority == 0)
        return (int)bobbin_execute(stage->pool, staged_task_run, task);
    bobbin_task description = {.run = staged_task_run, .arg = task, .priority = task->priority};
    return (int)bobbin_submit(stage->pool, &description,
                              stage->with_futures ? &task->future : NULL);
}

static void note_submit(staged_task *task, bobbin_status status, step_outcome *outcome)
{
    task->pending = status == BOBBIN_OK && !task->on_caller;
    if (status == BOBBIN_OK)
        outcome->answer = task->on_caller ? ANSWER_CALLER_RAN : ANSWER_ACCEPTED;
    else if (status == BOBBIN_REJECTED)
        outcome->answer = ANSWER_REJECTED;
    else if (status == BOBBIN_SHUTDOWN)
        outcome->answer = ANSWER_SHUTDOWN;
    else
        outcome->fault = bobbin_strerror(status);
    demand(outcome, status == BOBBIN_OK || !task->on_caller, "a refused task ran");
}

static void execute(pool_stage *stage, int priority, step_outcome *outcome)
{
    stage->task_count++;
    staged_task *task = newest_task(stage);
    task->id = stage->task_count;
    task->priority = priority;
    stage->is_submitting = bobbin_get_config(stage->pool).policy == BOBBIN_POLICY_BLOCK;
    if (stage->is_submitting) {
        outcome->answer = ANSWER_BLOCKED;
        outsider_start(&stage->submitter, submit_newest, stage);
    } else {
        note_submit(task, (bobbin_status)submit_newest(stage), outcome);
    }
}

/* A step that lets an earlier submit return keeps its own answer. */
static void join_submitter(pool_stage *stage, step_kind kind, step_outcome *outcome)
{
    step_answer own = outcome->answer;
    stage->is_submitting = false;
    note_submit(newest_task(stage), (bobbin_status)outsider_join(&stage->submitter), outcome);
    demand(outcome, outcome->answer != ANSWER_REJECTED, "a blocking submit was rejected");
    if (kind != STEP_EXECUTE)
        outcome->answer = own;
    stage_settle(stage, false, outcome);
}

static bool is_task(void *wanted, const bobbin_task *task)
{
    return task->arg == wanted;
}

static bool remove_task(pool_stage *stage, staged_task *task)
{
    if (stage->with_futures)
        return bobbin_future_cancel(task->future) == BOBBIN_OK;
    return bobbin_remove_if(stage->pool, is_task, task) == 1;
}

static void finish_or_remove(pool_stage *stage, scenario_step step, step_outcome *outcome)
{
    if (step.operand < 1 || step.operand > stage->task_count) {
        outcome->fault = "there is no such task";
        return;
    }
    staged_task *task = &stage->tasks[step.operand - 1];
    if (step.kind == STEP_FINISH)
        gate_open(&task->finish);
    else
        demand(outcome, remove_task(stage, task), "the task was not removed");
}

static void reconfigure(pool_stage *stage, scenario_step step, step_outcome *outcome)
{
    bobbin_config config = scenario_reconfigured(bobbin_get_config(stage->pool), step);
    bobbin_status status = bobbin_configure(stage->pool, &config);
    if (status == BOBBIN_INVALID)
        outcome->answer = ANSWER_INVALID;
    else
        demand(outcome, status == BOBBIN_OK, bobbin_strerror(status));
}

/* Java's call has no answer for a pool that is shut down. */
static void prestart(pool_stage *stage, step_outcome *outcome)
{
    bool shut_down = bobbin_get_stats(stage->pool).state != BOBBIN_STATE_RUNNING;
    bobbin_status status = bobbin_prestart(stage->pool, UINT_MAX);
    demand(outcome, status == BOBBIN_OK || (shut_down && status == BOBBIN_SHUTDOWN),
           bobbin_strerror(status));
}

static void set_keep_alive(pool_stage *stage, int64_t keep_alive, step_outcome *outcome)
{
    bobbin_config config = bobbin_get_config(stage->pool);
    config.keep_alive = keep_alive;
    demand(outcome, bobbin_configure(stage->pool, &config) == BOBBIN_OK, "keep_alive is refused");
}

static void time_out(pool_stage *stage, step_outcome *outcome)
{
    set_keep_alive(stage, BOBBIN_MS(1), outcome);
    stage_settle(stage, true, outcome);
    /* A thread that would wrongly retire a little later now has no time left. */
    set_keep_alive(stage, 1, outcome);
    stage_settle(stage, true, outcome);
    set_keep_alive(stage, LONG_KEEP_ALIVE, outcome);
}

static void stop(pool_stage *stage, step_outcome *outcome)
{
    size_t queued = bobbin_get_stats(stage->pool).queued;
    stage->stopped = true;
    demand(outcome, bobbin_shutdown_now(stage->pool, NULL, NULL) == queued,
           "shutdown_now miscounts");
}

static void perform(pool_stage *stage, scenario_step step, step_outcome *outcome)
{
    switch (step.kind) {
    case STEP_EXECUTE:
        execute(stage, (int)step.operand, outcome);
        break;
    case STEP_FINISH:
    case STEP_REMOVE:
        finish_or_remove(stage, step, outcome);
        break;
    case STEP_SET_CORE:
    case STEP_SET_MAX:
    case STEP_CORE_TIMEOUT:
        reconfigure(stage, step, outcome);
        break;
    case STEP_PRESTART:
        prestart(stage, outcome);
        break;
    case STEP_TIMEOUT:
        time_out(stage, outcome);
        break;
    case STEP_SHUTDOWN:
        bobbin_shutdown(stage->pool);
        break;
    case STEP_SHUTDOWN_NOW:
        stop(stage, outcome);
        break;
    }
}

/* What a pending task's future must say after a step of this kind. */
static bobbin_status ending_of(staged_task *task, step_kind kind, const step_outcome *outcome)
{
    if (!id_list_has(&outcome->dropped, task->id))
        return gate_is_open(&task->finish) ? BOBBIN_OK : BOBBIN_TIMEOUT;
    if (kind == STEP_EXECUTE)
        return BOBBIN_DISCARDED;
    return kind == STEP_REMOVE ? BOBBIN_CANCELLED : BOBBIN_SHUTDOWN;
}

static void review_task(pool_stage *stage, staged_task *task, step_kind kind, step_outcome *outcome)
{
    bobbin_status ending = ending_of(task, kind, outcome);
    if (task->future)
        demand(outcome, bobbin_future_wait(task->future, 0, NULL) == ending, "a future disagrees");
    if (task->on_worker)
        demand(outcome, task->interrupted == stage->stopped,
               "shutdown_now, and nothing else, must interrupt a running task");
    task->pending = ending == BOBBIN_TIMEOUT;
}

static void take_step(void *executor, scenario_step step, step_outcome *outcome)
{
    pool_stage *stage = executor;
    perform(stage, step, outcome);
    stage_settle(stage, false, outcome);
    if (stage->is_submitting && !outcome->blocked)
        join_submitter(stage, step.kind, outcome);
    if (outcome->answer == ANSWER_ACCEPTED && id_list_has(&outcome->dropped, stage->task_count))
        outcome->answer = ANSWER_DISCARDED;
    for (unsigned i = 0; i < stage->task_count; i++) {
        if (stage->tasks[i].pending)
            review_task(stage, &stage->tasks[i], step.kind, outcome);
    }
}

static void *open_plain(const scenario_settings *settings)
{
    return open_stage(settings, false);
}

static void *open_with_futures(const scenario_settings *settings)
{
    return open_stage(settings, true);
}

const scenario_driver plain_task_driver = {open_plain, take_step, close_stage};
const scenario_driver future_driver = {open_with_futures, take_step, close_stage};
