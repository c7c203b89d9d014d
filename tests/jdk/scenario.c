#include "scenario.h"

#include "support/test.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Each is in the order of its enum. */
static const char *const order_words[] = {"fifo", "lifo", "priority"};
static const char *const policy_words[] = {"block", "abort", "caller_runs", "discard",
                                           "discard_oldest"};
static const char *const state_words[] = {"running", "shutdown", "stop", "tidying", "terminated"};
static const char *const step_words[] = {"execute",  "finish",       "remove",   "set_core",
                                         "set_max",  "core_timeout", "prestart", "timeout",
                                         "shutdown", "shutdown_now"};
static const char *const answer_words[] = {"ok",         "invalid",   "accepted", "rejected",
                                           "caller_ran", "discarded", "shutdown", "blocked"};

/* Once `failed` is set it stays set, so a line is read straight through and judged at the end. */
typedef struct {
    const char *rest;
    bool failed;
} cursor;

static bool skip(cursor *line, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(line->rest, text, length) != 0)
        return false;
    line->rest += length;
    return true;
}

static void require(cursor *line, const char *text)
{
    line->failed |= !skip(line, text);
}

static unsigned read_number(cursor *line, const char *label)
{
    require(line, label);
    line->failed |= !isdigit((unsigned char)*line->rest);
    char *end = NULL;
    unsigned long number = strtoul(line->rest, &end, 10);
    line->failed |= number > INT_MAX;
    line->rest = end;
    return (unsigned)number;
}

static unsigned read_word(cursor *line, const char *label, const char *const *words, size_t count)
{
    require(line, label);
    size_t length = strcspn(line->rest, " ");
    for (unsigned i = 0; i < count; i++) {
        if (strlen(words[i]) == length && skip(line, words[i]))
            return i;
    }
    line->failed = true;
    return 0;
}

bool parse_settings(const char *line, scenario_settings *settings)
{
    cursor text = {.rest = line};
    settings->number = read_number(&text, "scenario ");
    settings->core = read_number(&text, " core=");
    settings->max = read_number(&text, " max=");
    settings->capacity =
        skip(&text, " queue=-1") ? BOBBIN_UNBOUNDED : read_number(&text, " queue=");
    settings->order = (bobbin_order)read_word(&text, " order=", order_words, COUNT_OF(order_words));
    settings->policy =
        (bobbin_policy)read_word(&text, " policy=", policy_words, COUNT_OF(policy_words));
    settings->core_timeout = read_number(&text, " core_timeout=") != 0;
    settings->growth = BOBBIN_QUEUE_FIRST;
    /* Java has no such policy. */
    return !text.failed && *text.rest == '\0' && settings->policy != BOBBIN_POLICY_BLOCK;
}

bool parse_step(const char *line, scenario_step *step)
{
    cursor text = {.rest = line};
    step->kind = (step_kind)read_word(&text, "", step_words, COUNT_OF(step_words));
    step->operand = read_number(&text, " ");
    require(&text, " -> ");
    return !text.failed;
}

bobbin_config scenario_config(const scenario_settings *settings)
{
    return (bobbin_config){.core_threads = settings->core,
                           .max_threads = settings->max,
                           .queue_capacity = settings->capacity,
                           .keep_alive = LONG_KEEP_ALIVE,
                           .core_timeout = settings->core_timeout,
                           .order = settings->order,
                           .policy = settings->policy,
                           .growth = settings->growth};
}

bobbin_config scenario_reconfigured(bobbin_config config, scenario_step step)
{
    if (step.kind == STEP_SET_CORE)
        config.core_threads = step.operand;
    else if (step.kind == STEP_SET_MAX)
        config.max_threads = step.operand;
    else
        config.core_timeout = step.operand != 0;
    return config;
}

static void print_ids(FILE *out, const char *label, const id_list *list)
{
    (void)fprintf(out, " %s=%s", label, list->count == 0 ? "-" : "");
    for (size_t i = 0; i < list->count; i++)
        (void)fprintf(out, "%s%u", i == 0 ? "" : ",", list->ids[i]);
}

char *format_step(scenario_step step, const step_outcome *outcome)
{
    char *line = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&line, &length);
    if (!out)
        abort();
    (void)fprintf(out, "%s %u -> %s threads=%zu largest=%zu completed=%" PRIu64 " state=%s",
                  step_words[step.kind], step.operand, answer_words[outcome->answer],
                  outcome->threads, outcome->largest, outcome->completed,
                  state_words[outcome->state]);
    print_ids(out, "running", &outcome->running);
    print_ids(out, "queued", &outcome->queued);
    print_ids(out, "dropped", &outcome->dropped);
    if (outcome->blocked)
        (void)fprintf(out, " blocked=%u", outcome->blocked);
    if (outcome->fault)
        (void)fprintf(out, " (%s)", outcome->fault);
    if (fclose(out) != 0)
        abort();
    return line;
}

void id_list_add(id_list *list, unsigned id)
{
    if (list->count < MOST_STEPS)
        list->ids[list->count++] = id;
}

bool id_list_has(const id_list *list, unsigned id)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->ids[i] == id)
            return true;
    }
    return false;
}
