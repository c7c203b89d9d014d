#include "cli/terminal.h"
#include "cli/tuning.h"
#include "model/code.h"
#include "model/story.h"

#include <math.h>
#include <stdio.h>

#define ROW "%c %7s %10s %9s %10s %9s"
#define NAME_ROW "%9s %10s %12s %8s  "

enum {
    LONGEST_BAR = 26
};

static sentence tell_waits(double mean_s, double p99_s)
{
    return sentence_of("mean wait %s, p99 %s", format_seconds(mean_s).text,
                       format_seconds(p99_s).text);
}

static void print_recorded(const recording *past, const tuning *result)
{
    const figures *replayed = &result->as_recorded;
    print_title(sentence_of("Trace of %s", format_quoted(past->pool_name).text).text);
    print_fact("Pool", story_of_pool(&past->settings).text);
    print_fact("Load", story_of_recording(past, result).text);
    print_fact("Recorded",
               tell_waits(result->recorded.mean_wait_s, result->recorded.p99_wait_s).text);
    print_fact("Replayed", tell_waits(replayed->mean_wait_s, replayed->p99_wait_s).text);
    sentence notes[MOST_TUNING_NOTES];
    size_t note_count = story_of_notes(past, result, notes);
    for (size_t i = 0; i < note_count; i++)
        print_fact("Note", notes[i].text);
}

static void print_names(const recording *past, const tuning *result)
{
    print_heading("By name");
    printf("%s" NAME_ROW "name%s\n", ink_code(INK_FAINT), "tasks", "mean wait", "mean length",
           "blocked", ink_code(INK_PLAIN));
    for (size_t i = 0; i < result->by_name.count; i++) {
        const name_totals *tasks = &result->by_name.names[i];
        printf(NAME_ROW, format_count(tasks->ran).text,
               format_seconds(name_mean_wait_s(tasks)).text,
               format_seconds(name_mean_duration_s(tasks)).text,
               word_of("%.0f%%", 100 * name_blocked_share(tasks)).text);
        print_plain(stdout, tasks->name == OTHER_NAMES
                                ? "all others"
                                : format_quoted(past->names[tasks->name]).text);
        printf("\n");
    }
    sentence hold_up = story_of_hold_up(past, result);
    if (hold_up.text[0]) {
        printf("\n");
        print_wrapped(printf("  "), hold_up.text);
    }
}

static void print_trial(const trial *pool, bool is_advised, double worst_p99_s)
{
    const figures *measured = &pool->figures;
    printf("%s" ROW, ink_code(is_advised ? INK_GREEN : INK_PLAIN), is_advised ? '>' : ' ',
           format_count(pool->threads).text, format_percent(measured->utilization).text,
           format_seconds(measured->mean_response_s).text,
           format_seconds(measured->mean_wait_s).text, format_seconds(measured->p99_wait_s).text);
    int bar = worst_p99_s > 0 ? (int)ceil(LONGEST_BAR * (measured->p99_wait_s / worst_p99_s)) : 0;
    for (int i = 0; i < bar; i++)
        printf(i == 0 ? " #" : "#");
    printf("%s\n", ink_code(INK_PLAIN));
}

static void print_trade_off(const tuning *result)
{
    double worst_p99_s = 0;
    for (size_t i = 0; i < result->trial_count; i++)
        worst_p99_s = fmax(worst_p99_s, result->trials[i].figures.p99_wait_s);
    print_heading(
        sentence_of("Trade-off on %s", format_amount(result->goal.cpus, "CPU").text).text);
    printf("%s" ROW "%s\n", ink_code(INK_FAINT), ' ', "threads", "busy", "response", "mean wait",
           "p99 wait", ink_code(INK_PLAIN));
    for (size_t i = 0; i < result->trial_count; i++)
        print_trial(&result->trials[i], result->trials[i].threads == result->advised.threads,
                    worst_p99_s);
}

void print_tuning(const recording *past, const tuning *result)
{
    print_recorded(past, result);
    if (result->by_name.count > 1)
        print_names(past, result);
    if (!result->withheld)
        print_trade_off(result);
    print_heading("Advice");
    print_wrapped(printf("  "), story_of_advice(result).text);
    if (result->withheld)
        return;
    print_heading("In C");
    printf("%s", code_of_pool(&result->settings).text);
}
