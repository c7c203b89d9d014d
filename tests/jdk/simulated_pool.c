#include "simulated_pool.h"

#include "model/sim.h"

#include <limits.h>
#include <stdlib.h>

/* Time moves by a nanosecond at a `timeout` and not otherwise, so no task ends by itself. */
#define TASK_LENGTH BOBBIN_SEC(3600)

typedef struct {
    sim *pool;
    bobbin_config config;
    step_outcome *outcome; /* of the step in progress */
} simulation;

static void note_event(void *context, const sim_event *event)
{
    step_outcome *outcome = ((simulation *)context)->outcome;
    if (rule_facts_of(event->rule)->outcome == OUTCOME_DISCARDED)
        id_list_add(&outcome->dropped, event->task.id);
    if (event->rule == RULE_REJECT)
        outcome->answer = ANSWER_REJECTED;
    else if (event->rule == RULE_REFUSE && outcome->answer == ANSWER_ACCEPTED)
        outcome->answer = ANSWER_SHUTDOWN;
    else if (event->rule == RULE_CALLER_RUNS)
        outcome->answer = ANSWER_CALLER_RAN;
    else if (event->rule == RULE_DISCARD)
        outcome->answer = ANSWER_DISCARDED;
    else if (event->rule == RULE_BLOCK)
        outcome->answer = ANSWER_BLOCKED;
}

static void *open_simulation(const scenario_settings *settings)
{
    simulation *model = calloc(1, sizeof *model);
    if (!model)
        return NULL;
    model->config = scenario_config(settings);
    model->pool = sim_create(&model->config, WAKE_MOST_RECENT, (source){0},
                             (sim_observer){note_event, model});
    if (model->pool)
        return model;
    free(model);
    return NULL;
}

static void close_simulation(void *executor)
{
    simulation *model = executor;
    sim_destroy(model->pool);
    free(model);
}

static void execute(simulation *model, int priority)
{
    model->outcome->answer = ANSWER_ACCEPTED;
    sim_submit(model->pool, TASK_LENGTH, priority);
    if (model->outcome->answer == ANSWER_CALLER_RAN)
        sim_finish(model->pool, sim_main(model->pool).task.id);
}

static void reconfigure(simulation *model, scenario_step step)
{
    bobbin_config config = scenario_reconfigured(model->config, step);
    if (sim_configure(model->pool, &config, WAKE_MOST_RECENT))
        model->outcome->answer = ANSWER_INVALID;
    else
        model->config = config;
}

static void time_out(simulation *model)
{
    bobbin_config impatient = model->config;
    impatient.keep_alive = 1;
    sim_configure(model->pool, &impatient, WAKE_MOST_RECENT);
    sim_advance(model->pool, sim_now(model->pool) + 1);
    sim_configure(model->pool, &model->config, WAKE_MOST_RECENT);
}

/* False if the step names a task that is not where it should be. */
static bool perform(simulation *model, scenario_step step)
{
    if (step.kind == STEP_FINISH)
        return sim_finish(model->pool, step.operand);
    if (step.kind == STEP_REMOVE)
        return sim_remove(model->pool, step.operand);
    if (step.kind == STEP_EXECUTE)
        execute(model, (int)step.operand);
    else if (step.kind == STEP_PRESTART)
        sim_prestart(model->pool, UINT_MAX);
    else if (step.kind == STEP_TIMEOUT)
        time_out(model);
    else if (step.kind == STEP_SHUTDOWN)
        sim_shutdown(model->pool);
    else if (step.kind == STEP_SHUTDOWN_NOW)
        sim_shutdown_now(model->pool);
    else
        reconfigure(model, step);
    return true;
}

static int compare_ids(const void *one, const void *other)
{
    return (int)*(const unsigned *)one - (int)*(const unsigned *)other;
}

static void sort_ids(id_list *list)
{
    qsort(list->ids, list->count, sizeof list->ids[0], compare_ids);
}

static void list_tasks(const sim *pool, step_outcome *outcome)
{
    sim_thread threads[MOST_STEPS];
    size_t thread_count = sim_threads(pool, threads, MOST_STEPS);
    for (size_t i = 0; i < thread_count; i++) {
        if (threads[i].doing == DOING_TASK)
            id_list_add(&outcome->running, threads[i].task.id);
    }
    sim_task queued[MOST_STEPS];
    size_t queued_count = sim_queue(pool, queued, MOST_STEPS);
    for (size_t i = 0; i < queued_count; i++)
        id_list_add(&outcome->queued, queued[i].id);
    sort_ids(&outcome->running);
    sort_ids(&outcome->dropped);
}

static void take_step(void *executor, scenario_step step, step_outcome *outcome)
{
    simulation *model = executor;
    model->outcome = outcome;
    outcome->fault = perform(model, step) ? sim_failure(model->pool) : "the task is not there";
    sim_counters counters = sim_get_counters(model->pool);
    outcome->threads = counters.threads;
    outcome->largest = counters.largest;
    outcome->completed = counters.completed;
    outcome->state = counters.state;
    sim_thread submitter = sim_main(model->pool);
    outcome->blocked = submitter.doing == DOING_BLOCKED ? submitter.task.id : 0;
    list_tasks(model->pool, outcome);
}

const scenario_driver simulator_driver = {open_simulation, take_step, close_simulation};
