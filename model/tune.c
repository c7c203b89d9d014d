#include "model/tune.h"

#include "model/contention.h"
#include "model/demand.h"

#include <math.h>
#include <stdlib.h>

/* With less of the CPUs idle than this while tasks queue, another thread would only crowd them. */
#define LEAST_SPARE_CPU 0.1
/* With no target: how busy the threads may be, and how far from the best the response. */
#define MOST_UTILIZATION 0.75
#define MOST_RESPONSE_OVER_BEST 1.1
/* Two mean waits agree within this factor, and what it can take to wake a thread. */
#define MOST_WAIT_RATIO 2
#define WAKE_UP_S 0.001

enum {
    /* More than two bisections, the growth and the trade-off can need. */
    MOST_REPLAYS = 64 + MOST_TRIALS,
    USUAL_REPLAYS = 10,
    GROWTH = 4,
    TRADE_OFF_STEPS = 8
};

typedef struct {
    demand load;
    bobbin_config config;
    tuning *result;
    sentence *error;
    bool failed;
    trial known[MOST_REPLAYS];
    unsigned known_count;
} search;

typedef bool criterion(const tuning *result, const trial *pool);

/* After a failure the figures are zero, which ends each search soon. */
static trial try_size(search *state, unsigned threads)
{
    for (unsigned i = 0; i < state->known_count; i++) {
        if (state->known[i].threads == threads)
            return state->known[i];
    }
    const tuning_goal *goal = &state->result->goal;
    trial pool = {.threads = threads};
    state->config.core_threads = state->config.max_threads = threads;
    state->failed = state->failed || !demand_replay(&state->load, &state->config, goal->cpus,
                                                    &pool.figures, state->error);
    /* Threads that start late or time out are idle too, or a larger pool could seem the busier. */
    pool.figures.utilization = pool.figures.mean_running / threads;
    state->known[state->known_count++] = pool;
    if (goal->on_progress)
        goal->on_progress(goal->context,
                          100 * state->known_count / (state->known_count + USUAL_REPLAYS));
    return pool;
}

/* The smallest size that passes, or else `most`. Earlier replays narrow the search. */
static trial smallest(search *state, criterion *passes, unsigned most)
{
    const trial *end = state->known + state->known_count;
    for (const trial *pool = state->known; pool < end; pool++) {
        if (pool->threads < most && passes(state->result, pool))
            most = pool->threads;
    }
    unsigned too_few = 0;
    for (const trial *pool = state->known; pool < end; pool++) {
        if (pool->threads < most && pool->threads > too_few)
            too_few = pool->threads;
    }
    while (most - too_few > 1) {
        trial middle = try_size(state, too_few + (most - too_few) / 2);
        if (passes(state->result, &middle))
            most = middle.threads;
        else
            too_few = middle.threads;
    }
    return try_size(state, most);
}

static bool cannot_improve(const tuning *result, const trial *pool)
{
    return pool->figures.max_wait_s == 0 || pool->figures.longest_queue == 0 ||
           (pool->threads >= result->goal.cpus && pool->figures.spare_cpu < LEAST_SPARE_CPU);
}

static bool is_enough(const tuning *result, const trial *pool)
{
    if (result->goal.p99_wait != NO_TARGET)
        return pool->figures.p99_wait_s <= seconds_of((double)result->goal.p99_wait);
    return pool->figures.utilization <= MOST_UTILIZATION &&
           pool->figures.mean_response_s <=
               MOST_RESPONSE_OVER_BEST * result->most_useful.figures.mean_response_s;
}

static unsigned at_most(unsigned value, unsigned limit)
{
    return value < limit ? value : limit;
}

/* A replay could find room for more threads where the recording shows that there was none: in a
 * pool that filled its CPUs, stalls that were not measured pass for blocking. */
static unsigned most_threads(const recording *past, const tuning *result)
{
    if (result->recorded.cpu_use < 1 - LEAST_SPARE_CPU)
        return MOST_TUNED_THREADS;
    double per_cpu = fmax(1, (double)result->recorded.workers / past->cpus);
    return (unsigned)fmin(round(per_cpu * result->goal.cpus), MOST_TUNED_THREADS);
}

static trial find_most_useful(search *state, unsigned most)
{
    trial pool = try_size(state, at_most(state->result->goal.cpus, most));
    while (pool.threads < most && !cannot_improve(state->result, &pool))
        pool = try_size(state, at_most(GROWTH * pool.threads, most));
    /* Threads that were never all needed point to the answer, which spares a bisection. */
    unsigned needed = (unsigned)pool.figures.most_running;
    if (needed > 1 && pool.figures.max_wait_s == 0) {
        try_size(state, needed);
        try_size(state, needed - 1);
    }
    return smallest(state, cannot_improve, pool.threads);
}

/* Wide enough to reach down to where a pool barely keeps up. */
static unsigned trade_off_step(const trial *advised)
{
    double idle_threads = advised->threads * (1 - advised->figures.utilization);
    unsigned least = 1 + advised->threads / (2 * TRADE_OFF_STEPS);
    return (unsigned)fmax(least, 2 * idle_threads / TRADE_OFF_STEPS);
}

/* Even steps on both sides of the advice. They pass the most useful size, to show that nothing is
 * gained. */
static void trace_trade_off(search *state)
{
    tuning *result = state->result;
    unsigned advised = result->advised.threads;
    unsigned step = trade_off_step(&result->advised);
    unsigned first = advised - step * at_most((advised - 1) / step, TRADE_OFF_STEPS / 2);
    for (unsigned i = 0; i <= TRADE_OFF_STEPS; i++) {
        unsigned threads = first + i * step;
        if (threads <= at_most(result->most_useful.threads + 2 * step, MOST_TUNED_THREADS))
            result->trials[result->trial_count++] = try_size(state, threads);
    }
}

/* A queue that the replay would have filled is given twice the room that it needed. */
static settings advised_settings(const recording *past, const trial *advised)
{
    settings all = past->settings;
    double longest = advised->figures.longest_queue;
    all.pool.core_threads = all.pool.max_threads = advised->threads;
    if ((double)all.pool.queue_capacity < longest)
        all.pool.queue_capacity = (size_t)exp2(ceil(log2(2 * longest)));
    return all;
}

/* Forks and loops are not replayed, and spread over as many CPUs as they have threads. */
static trial with_room_to_steal(search *state, trial pool)
{
    const tuning *result = state->result;
    bool splits = result->recorded.split_share > NOTABLE_SHARE;
    return splits && pool.threads < result->goal.cpus
               ? try_size(state, at_most(result->goal.cpus, MOST_TUNED_THREADS))
               : pool;
}

static bool advise(const recording *past, search *state)
{
    tuning *result = state->result;
    trial most_useful = find_most_useful(state, most_threads(past, result));
    result->most_useful = with_room_to_steal(state, most_useful);
    trial fewest = smallest(state, is_enough, most_useful.threads);
    result->advised = with_room_to_steal(state, fewest);
    result->is_for_steals = result->advised.threads > fewest.threads;
    result->meets_target =
        result->goal.p99_wait == NO_TARGET || is_enough(result, &result->advised);
    result->settings = advised_settings(past, &result->advised);
    trace_trade_off(state);
    return !state->failed;
}

static bool out_of_memory(sentence *error)
{
    return fail(error, "there is no memory to replay the trace");
}

static bool replay_recorded_pool(const recording *past, const tuning *result, demand_kind kind,
                                 figures *replayed, sentence *error)
{
    /* These tasks all ran, so a replay that is a little off must not turn any away. */
    bobbin_config pool = past->settings.pool;
    if (pool.policy != BOBBIN_POLICY_CALLER_RUNS)
        pool.policy = BOBBIN_POLICY_BLOCK;
    demand load;
    bool succeeded = (demand_of(past, &result->recorded, kind, &load) || out_of_memory(error)) &&
                     demand_replay(&load, &pool, past->cpus, replayed, error);
    free(load.tasks);
    return succeeded;
}

/* A difference that is small beside the length of a task does not matter. */
static bool agrees_with_recording(const tuning *result, const figures *replayed)
{
    double one = result->recorded.mean_wait_s, other = replayed->mean_wait_s;
    return fmax(one, other) <=
           MOST_WAIT_RATIO * fmin(one, other) + WAKE_UP_S + NOTABLE_SHARE * result->mean_duration_s;
}

/* A busy machine is no reason to withhold, if it alone explains the difference. */
static bool check_agreement(const recording *past, tuning *result, sentence *error)
{
    figures replayed = result->as_recorded;
    if (!agrees_with_recording(result, &replayed) &&
        result->recorded.stalled_share > NOTABLE_SHARE &&
        !replay_recorded_pool(past, result, DEMAND_AS_TIMED, &replayed, error))
        return false;
    if (!agrees_with_recording(result, &replayed))
        result->withheld = WITHHELD_MISMATCH;
    return true;
}

/* Sets `withheld` if a replay would mislead. Tasks that fill the CPUs take turns with no lock. */
static bool check_replay(const recording *past, tuning *result, sentence *error)
{
    const recording_totals *totals = &result->recorded;
    bool is_contended = false;
    /* A loop's caller never queues. */
    if (totals->ran == 0)
        return true;
    if (totals->cpu_use < 1 - LEAST_SPARE_CPU) {
        bool has_names = result->by_name.count > 1;
        if (!find_contention(past, ANY_NAME, &is_contended) ||
            (has_names && !is_contended &&
             !find_contention(past, result->by_name.names[0].name, &is_contended)))
            return out_of_memory(error);
    }
    if (is_contended)
        result->withheld = WITHHELD_CONTENTION;
    else if (totals->helped > totals->ran / 2)
        result->withheld = WITHHELD_NESTING;
    return result->withheld || check_agreement(past, result, error);
}

static bool describe_load(const demand *load, tuning *result, sentence *error)
{
    if (load->count == 0)
        return fail(error, "the trace has no task to replay, only parts of unfinished ones");
    result->replayed = load->count;
    result->retries = load->retries;
    result->mean_duration_s = seconds_of(load->busy / (double)load->count);
    result->computing_share = load->busy > 0 ? load->computing / load->busy : 0;
    return true;
}

bool tune(const recording *past, tuning_goal goal, tuning *result, sentence *error)
{
    *result = (tuning){.goal = goal};
    search state = {.config = past->settings.pool, .result = result, .error = error};
    state.config.queue_capacity = BOBBIN_UNBOUNDED;
    if (!recording_add_up(past, &result->recorded) || !breakdown_of(past, &result->by_name))
        return out_of_memory(error);
    bool succeeded =
        replay_recorded_pool(past, result, DEMAND_SERVED, &result->as_recorded, error) &&
        (demand_of(past, &result->recorded, DEMAND_OFFERED, &state.load) || out_of_memory(error)) &&
        describe_load(&state.load, result, error) && check_replay(past, result, error) &&
        (result->withheld || advise(past, &state));
    free(state.load.tasks);
    return succeeded;
}
