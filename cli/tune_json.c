#include "cli/tuning.h"
#include "model/code.h"
#include "model/story.h"

static void put_waits(json *out, double mean_s, double p99_s)
{
    json_number(out, "mean_wait_s", mean_s);
    json_number(out, "p99_wait_s", p99_s);
}

static void put_trial(json *out, const trial *pool)
{
    json_count(out, "threads", pool->threads);
    json_number(out, "utilization", pool->figures.utilization);
    put_waits(out, pool->figures.mean_wait_s, pool->figures.p99_wait_s);
    json_number(out, "mean_response_s", pool->figures.mean_response_s);
    json_number(out, "longest_queue", pool->figures.longest_queue);
}

static void put_names(json *out, const recording *past, const breakdown *by_name)
{
    json_open_array(out, "tasks");
    for (size_t i = 0; i < by_name->count; i++) {
        const name_totals *tasks = &by_name->names[i];
        json_open_object(out, NULL);
        if (tasks->name == OTHER_NAMES)
            json_null(out, "name");
        else
            json_string(out, "name", past->names[tasks->name]);
        json_count(out, "ran", tasks->ran);
        json_number(out, "mean_wait_s", name_mean_wait_s(tasks));
        json_number(out, "mean_duration_s", name_mean_duration_s(tasks));
        json_number(out, "blocked_share", name_blocked_share(tasks));
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_recorded(json *out, const recording *past, const tuning *result)
{
    const recording_totals *totals = &result->recorded;
    json_open_object(out, "recorded");
    json_string(out, "pool", past->pool_name);
    json_string(out, "summary", story_of_recording(past, result).text);
    json_string(out, "configuration", story_of_pool(&past->settings).text);
    json_count(out, "cpus", past->cpus);
    json_count(out, "ran", totals->ran);
    json_count(out, "refused", totals->refused);
    json_count(out, "retried", result->retries);
    json_count(out, "dropped", totals->dropped);
    json_count(out, "lost_events", past->lost_events);
    json_time(out, "elapsed_s", totals->end);
    put_waits(out, totals->mean_wait_s, totals->p99_wait_s);
    put_names(out, past, &result->by_name);
    json_close_object(out);
}

static void put_replayed(json *out, const tuning *result)
{
    json_open_object(out, "replayed");
    json_count(out, "tasks", result->replayed);
    json_number(out, "mean_duration_s", result->mean_duration_s);
    json_number(out, "computing_share", result->computing_share);
    put_waits(out, result->as_recorded.mean_wait_s, result->as_recorded.p99_wait_s);
    json_close_object(out);
}

static void put_advised(json *out, const tuning *result)
{
    put_trial(out, &result->advised);
    json_count(out, "most_useful_threads", result->most_useful.threads);
    json_boolean(out, "meets_target", result->meets_target);
    json_string(out, "code", code_of_pool(&result->settings).text);
    json_open_array(out, "trade_off");
    for (size_t i = 0; i < result->trial_count; i++) {
        json_open_object(out, NULL);
        put_trial(out, &result->trials[i]);
        json_close_object(out);
    }
    json_close_array(out);
}

void put_tuning(json *out, const recording *past, const tuning *result)
{
    int64_t target = result->goal.p99_wait;
    json_boolean(out, "withheld", result->withheld != WITHHELD_NOT);
    json_string(out, "advice", story_of_advice(result).text);
    if (!result->withheld)
        put_advised(out, result);
    json_count(out, "cpus", result->goal.cpus);
    json_time(out, "target_p99_wait_s", target == NO_TARGET ? BOBBIN_FOREVER : target);
    put_recorded(out, past, result);
    put_replayed(out, result);

    sentence hold_up = story_of_hold_up(past, result);
    if (hold_up.text[0])
        json_string(out, "diagnosis", hold_up.text);
    sentence notes[MOST_TUNING_NOTES];
    size_t note_count = story_of_notes(past, result, notes);
    json_open_array(out, "notes");
    for (size_t i = 0; i < note_count; i++)
        json_string(out, NULL, notes[i].text);
    json_close_array(out);
}
