/* A tuning in plain words, for the command and the page alike. */
#include "model/tune.h"

sentence story_of_recording(const recording *past, const tuning *result)
{
    const recording_totals *totals = &result->recorded;
    const char *noun = totals->ran > 0 ? "task" : "loop";
    return sentence_of("%s ran in %s on %s. A %s takes %s on average, %.0f%% of it computing",
                       format_amount(totals->ran > 0 ? totals->ran : totals->loops, noun).text,
                       format_duration(result->recorded.end, IN_UNITS).text,
                       format_amount(past->cpus, "CPU").text, noun,
                       format_seconds(result->mean_duration_s).text, 100 * result->computing_share);
}

static sentence tell_most_useful(const tuning *result)
{
    if (result->most_useful.figures.max_wait_s == 0)
        return sentence_of("With that many, no task waits.");
    if (result->recorded.limited > 0 && result->most_useful.figures.longest_queue == 0)
        return sentence_of("Tasks then wait only for their group's limit, which more threads would "
                           "not raise.");
    if (result->most_useful.threads == MOST_TUNED_THREADS)
        return sentence_of("No larger pool was tried.");
    return sentence_of("The work is then bound by the %s: more threads would only move the wait "
                       "from the queue to the CPUs.",
                       format_amount(result->goal.cpus, "CPU").text);
}

static sentence tell_withheld(const tuning *result)
{
    if (result->withheld == WITHHELD_CONTENTION)
        return sentence_of("Cannot advise: the tasks wait for each other, as on a mutex, so more "
                           "threads would only wait too. Shorten the part that they do one at a "
                           "time, or measure a few sizes and use bobbin fit.");
    if (result->withheld == WITHHELD_NESTING)
        return sentence_of("Cannot advise: the tasks wait for each other, and most ran inside "
                           "another, which a replay cannot follow. Measure a few sizes and use "
                           "bobbin fit.");
    return sentence_of(
        "Cannot advise: the replay is far from the recording, with a mean wait of %s against %s. "
        "%s",
        format_seconds(result->as_recorded.mean_wait_s).text,
        format_seconds(result->recorded.mean_wait_s).text,
        result->recorded.mean_wait_s > result->as_recorded.mean_wait_s
            ? "Something that the trace does not show held tasks back, such as a pause, a resize, "
              "a busy machine, or a group's limit in a version 1 trace."
            : "The pool did more at once than its first settings allow, as after a resize or with "
              "tasks that are marked as blocking.");
}

sentence story_of_advice(const tuning *result)
{
    if (result->withheld)
        return tell_withheld(result);
    word threads = format_amount(result->advised.threads, "thread");
    int64_t target = result->goal.p99_wait;
    if (!result->meets_target)
        return sentence_of("A p99 wait of %s cannot be met. The best is %s, with %s. %s",
                           format_duration(target, IN_UNITS).text,
                           format_seconds(result->advised.figures.p99_wait_s).text, threads.text,
                           tell_most_useful(result).text);
    if (result->is_for_steals)
        return sentence_of("Use %s, one for each CPU: the work splits into forks or loops, which "
                           "spread over all of them.",
                           threads.text);
    if (target != NO_TARGET)
        return sentence_of("Use %s: the fewest with a p99 wait of at most %s.", threads.text,
                           format_duration(target, IN_UNITS).text);
    if (result->advised.threads == result->most_useful.threads)
        return sentence_of("Use %s. %s", threads.text, tell_most_useful(result).text);
    return sentence_of("Use %s: the fewest that are busy at most 75%% of the time, with a mean "
                       "response within 10%% of the best.",
                       threads.text);
}

sentence story_of_hold_up(const recording *past, const tuning *result)
{
    if (!result->by_name.has_hold_up)
        return (sentence){""};
    const name_totals *quick = &result->by_name.names[result->by_name.quick];
    const name_totals *slow = &result->by_name.names[result->by_name.slow];
    word slow_name = format_quoted(past->names[slow->name]);
    sentence story = sentence_of("%s tasks take %s, but wait %s behind %s tasks, which take %s. ",
                                 format_quoted(past->names[quick->name]).text,
                                 format_seconds(name_mean_duration_s(quick)).text,
                                 format_seconds(name_mean_wait_s(quick)).text, slow_name.text,
                                 format_seconds(name_mean_duration_s(slow)).text);
    if (name_blocked_share(slow) > 0.5 && result->withheld != WITHHELD_CONTENTION)
        sentence_add(&story, "Those mostly block, so mark them as blocking (set `blocks`, in a "
                             "pool that has spare_threads), or give the pool more threads.");
    else
        sentence_add(&story,
                     "More threads would not run those sooner, so put %s in a group with a "
                     "limit that leaves a thread free.",
                     slow_name.text);
    return story;
}

static bool held_submitters_back(const recording *past, const tuning *result)
{
    const bobbin_config *pool = &past->settings.pool;
    const figures *replayed = &result->as_recorded;
    if (result->retries > 0)
        return true;
    if (pool->queue_capacity == 0 && replayed->wait_probability == 0)
        return false;
    return (pool->policy == BOBBIN_POLICY_BLOCK || pool->policy == BOBBIN_POLICY_CALLER_RUNS) &&
           replayed->longest_queue >= (double)pool->queue_capacity;
}

size_t story_of_notes(const recording *past, const tuning *result,
                      sentence notes[MOST_TUNING_NOTES])
{
    const recording_totals *totals = &result->recorded;
    size_t count = 0;
    if (past->is_unfinished)
        notes[count++] = sentence_of("The trace is unfinished: its process is running, or died. "
                                     "Its last second may be missing.");
    else if (past->is_cut_short)
        notes[count++] = sentence_of("The trace is cut short, as by a kill or a full disk while it "
                                     "was being finished. Its earlier part is missing.");
    if (past->lost_events > 0 && past->lost_earliest)
        notes[count++] = sentence_of(
            "The trace was full, and lost its first %s. Only its last %s of %s are replayed.",
            format_amount(past->lost_events, "event").text,
            format_duration(totals->end, IN_UNITS).text,
            format_duration(past->duration, IN_UNITS).text);
    else if (past->lost_events > 0)
        notes[count++] = sentence_of(
            "The trace was full, and lost %s. Only the tasks that ended in its first %s of %s are "
            "replayed.",
            format_amount(past->lost_events, "event").text,
            format_duration(totals->end, IN_UNITS).text,
            format_duration(past->duration, IN_UNITS).text);
    if (result->retries > 0)
        notes[count++] = sentence_of(
            "%s seem%s to have been retried, so each such task counts once, "
            "from its first attempt.",
            format_amount(result->retries, "refused submit").text, result->retries == 1 ? "s" : "");
    if (totals->refused - result->retries + totals->dropped > 0)
        notes[count++] = sentence_of(
            "The pool refused %s and dropped %s. They count as load, with the lengths of tasks "
            "that ran.",
            format_amount(totals->refused - result->retries, "submit").text,
            format_amount(totals->dropped, "task").text);
    if (totals->unwanted > 0)
        notes[count++] = sentence_of("Not replayed: %s cancelled, invalid or ended by a shutdown.",
                                     format_amount(totals->unwanted, "task").text);
    if (totals->untimed > 0)
        notes[count++] = sentence_of("For %s submitted before the trace began, the start stands in "
                                     "for the arrival.",
                                     format_amount(totals->untimed, "task").text);
    if (totals->steals > 0)
        notes[count++] = sentence_of("Not replayed: %s of forks and loops. Work that splits itself "
                                     "up wants a thread for each CPU.",
                                     format_amount(totals->steals, "steal").text);
    if (held_submitters_back(past, result))
        notes[count++] = sentence_of("A full queue held the submitters back, so a faster pool may "
                                     "be given tasks sooner. Trace it again after the change.");
    if (totals->stalled_share > NOTABLE_SHARE)
        notes[count++] = sentence_of(
            "Tasks spent %.0f%% of their time waiting for a CPU, which more threads would not "
            "cure. The replay has the CPUs to itself.",
            100 * totals->stalled_share);
    else if (!recording_tells_sleep_apart(totals) && result->computing_share < 1 - NOTABLE_SHARE)
        notes[count++] = sentence_of("This trace cannot tell blocking from waiting for a CPU. Both "
                                     "count as blocking, so record on a quiet machine.");
    if (totals->ran > 0 && past->settings.pool.max_threads == 1 && result->advised.threads > 1)
        notes[count++] = sentence_of(
            "The pool has one thread, so its tasks run one at a time and in order. With more they "
            "overlap and may end out of order: first check that nothing relies on either.");
    return count;
}
