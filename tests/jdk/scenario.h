/* Scenarios as text: a pool's settings, then steps, each with the state that it must lead to.
 * Nothing here knows what plays them. README.md describes the format. */
#ifndef TESTS_JDK_SCENARIO_H
#define TESTS_JDK_SCENARIO_H

#include <bobbin/pool.h>

#include <stdio.h>

/* A step makes at most one task, so this bounds the ids too. */
enum {
    MOST_STEPS = 256
};

typedef struct {
    unsigned number;
    unsigned core, max;
    size_t capacity;
    bobbin_order order;
    bobbin_policy policy;
    bool core_timeout;
    bobbin_growth growth; /* Java has only one, so the text does not say */
} scenario_settings;

typedef enum {
    STEP_EXECUTE,
    STEP_FINISH,
    STEP_REMOVE,
    STEP_SET_CORE,
    STEP_SET_MAX,
    STEP_CORE_TIMEOUT,
    STEP_PRESTART,
    STEP_TIMEOUT,
    STEP_SHUTDOWN,
    STEP_SHUTDOWN_NOW
} step_kind;

typedef struct {
    step_kind kind;
    unsigned operand;
} scenario_step;

typedef enum {
    ANSWER_OK,
    ANSWER_INVALID,
    ANSWER_ACCEPTED,
    ANSWER_REJECTED,
    ANSWER_CALLER_RAN,
    ANSWER_DISCARDED,
    ANSWER_SHUTDOWN,
    ANSWER_BLOCKED
} step_answer;

typedef struct {
    size_t count;
    unsigned ids[MOST_STEPS];
} id_list;

/* The state that a step led to. */
typedef struct {
    step_answer answer;
    size_t threads, largest;
    uint64_t completed;
    bobbin_state state;
    id_list running, queued, dropped;
    unsigned blocked; /* the task whose submit has yet to return, or 0 */
    /* NULL, or something wrong that the other fields cannot express. No line matches it. */
    const char *fault;
} step_outcome;

/* Each returns false if the line is malformed. */
bool parse_settings(const char *line, scenario_settings *settings);
bool parse_step(const char *line, scenario_step *step);

#define LONG_KEEP_ALIVE BOBBIN_SEC(3600)

bobbin_config scenario_config(const scenario_settings *settings);
/* For STEP_SET_CORE, STEP_SET_MAX and STEP_CORE_TIMEOUT. */
bobbin_config scenario_reconfigured(bobbin_config config, scenario_step step);

/* The step's line, without a newline, for the caller to free. */
char *format_step(scenario_step step, const step_outcome *outcome);

void id_list_add(id_list *list, unsigned id);
bool id_list_has(const id_list *list, unsigned id);

#endif
