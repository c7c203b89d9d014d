/* bobbin tune: the pool that a recorded load needs. */
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/trace_reader.h"
#include "cli/tuning.h"

static void show_progress(void *meter, unsigned percent)
{
    progress *search = meter;
    progress_show(search, search->total * percent / 100);
}

bool tune_trace(const arguments *given, recording *past, tuning *result, sentence *error)
{
    const char *p99 = arguments_get(given, "p99"), *cpus = arguments_get(given, "cpus");
    tuning_goal goal = {.p99_wait = NO_TARGET, .on_progress = show_progress};
    uint64_t cpu_count = 0;
    *past = (recording){0};
    if (!given->operand)
        return fail(error, "name a trace; BOBBIN_TRACE=trace.json makes a program record one");
    if ((p99 && !parse_duration("p99", p99, &goal.p99_wait, error)) ||
        (cpus && !parse_count("cpus", cpus, 1, MOST_TUNED_THREADS, &cpu_count, error)) ||
        !trace_read(given->operand, past, error))
        return false;

    progress meter = progress_start(past->count, "task");
    goal.cpus = cpus ? (unsigned)cpu_count : past->cpus;
    goal.context = &meter;
    bool tuned = tune(past, goal, result, error);
    progress_end(&meter);
    return tuned;
}

static bool show(const arguments *given, const recording *past, const tuning *result,
                 sentence *error)
{
    if (!arguments_get(given, "json")) {
        print_tuning(past, result);
        return true;
    }
    json *out = json_start(error);
    if (!out)
        return false;
    json_open_object(out, NULL);
    put_tuning(out, past, result);
    json_close_object(out);
    json_finish(out);
    return true;
}

static bool run_tune(const arguments *given, sentence *error)
{
    recording past;
    tuning result;
    bool succeeded = tune_trace(given, &past, &result, error) && show(given, &past, &result, error);
    recording_free(&past);
    return succeeded;
}

static const option tune_options[] = {TUNING_OPTIONS, {0}};

const command tune_command = {
    .syntax = {.name = "tune",
               .operand = "TRACE.json",
               .summary = "Replay a recorded load against other pools, and print the best as C",
               .examples = "  BOBBIN_TRACE=trace.json ./server\n  bobbin tune trace.json\n"
                           "  bobbin tune trace.json --p99 50ms --cpus 8\n",
               .options = tune_options},
    .run = run_tune};
