#include "cli/play.h"

#include "cli/progress.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "cli/timeline.h"
#include "model/code.h"
#include "model/story.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TASKS_LOGGED_UNASKED = 30,
    STEPS_PER_BATCH = 1 << 16
};

const option play_options[] = {
    {"at", "TIME:ACTION",
     "act during the run, as often as you like: submit=N, remove=ID, prestart, shutdown, "
     "shutdown-now, or a change such as core=4,max=8",
     0},
    {"log", NULL, "list every event, even of a long run", 0},
    {"no-log", NULL, "list none", 0},
    {"code", NULL, "end with the C that makes this pool", 0},
    {0}};

typedef struct {
    int64_t at;
    const char *command;
} timed_action;

typedef struct {
    run run;
    timed_action actions[MOST_ARGUMENTS]; /* in order of time */
    size_t action_count;
    bool logs;
    int64_t last_logged;
    progress progress;
    history past;
} player;

static bool add_action(player *self, const char *text, sentence *error)
{
    const char *colon = strchr(text, ':');
    if (!colon || (size_t)(colon - text) >= sizeof(word))
        return fail(error, "at must be TIME:ACTION, as in 5:shutdown, not %s",
                    format_quoted(text).text);
    timed_action entry = {.command = colon + 1};
    time_style unused;
    if (!parse_ticks("at", word_of("%.*s", (int)(colon - text), text).text, &entry.at, &unused,
                     error))
        return false;
    size_t place = self->action_count++;
    for (; place > 0 && self->actions[place - 1].at > entry.at; place--)
        self->actions[place] = self->actions[place - 1];
    self->actions[place] = entry;
    return true;
}

/* Checks them all first, so that a mistake does not wait for the end of a long run. */
static bool read_actions(player *self, settings all, const arguments *given, uint64_t *tasks,
                         sentence *error)
{
    for (size_t i = 0; i < given->count; i++) {
        if (strcmp(given->options[i].name, "at") == 0 &&
            !add_action(self, given->options[i].text, error))
            return false;
    }
    for (size_t i = 0; i < self->action_count; i++) {
        if (!run_check_command(&all, self->actions[i].command, tasks, error))
            return false;
    }
    return true;
}

static void on_event(void *context, const sim_event *event)
{
    player *self = context;
    history_note(&self->past, event);
    if (!self->logs)
        return;
    print_event(event, self->run.settings.style, event->at != self->last_logged);
    self->last_logged = event->at;
}

static bool play_until(player *self, int64_t time, sentence *error)
{
    sim *pool = self->run.sim;
    while (sim_play(pool, time, STEPS_PER_BATCH) && !ferror(stdout)) {
        sim_counters counters = sim_get_counters(pool);
        if (!self->logs)
            progress_show(&self->progress, counters.submitted - counters.queued);
    }
    progress_end(&self->progress);
    if (ferror(stdout))
        return fail(error, "cannot write the output");
    return !sim_failure(pool) || fail(error, "%s", sim_failure(pool));
}

static bool play_to_end(player *self, sentence *error)
{
    for (const timed_action *next = self->actions; next < self->actions + self->action_count;
         next++) {
        if (!play_until(self, next->at, error))
            return false;
        sim_advance(self->run.sim, next->at);
        if (!run_command(&self->run, next->command, error))
            return false;
    }
    return play_until(self, BOBBIN_FOREVER, error);
}

static void print_opening(const player *self, const settings *all, const char *title)
{
    print_title(title);
    print_fact("Pool", story_of_pool(all).text);
    if (workload_tasks(&all->load) > 0)
        print_fact("Load", story_of_load(all).text);
    for (const timed_action *next = self->actions; next < self->actions + self->action_count;
         next++)
        print_fact(
            "Then",
            sentence_of("%s at %s", next->command, format_instant(next->at, all->style).text).text);
    if (self->logs)
        print_heading(all->style == IN_TICKS ? "Events, by tick and rule"
                                             : "Events, by time and rule");
    (void)fflush(stdout);
}

static void print_closing(const results *outcome, const settings *all, const arguments *given,
                          const char *lesson)
{
    if (history_is_whole(outcome->past))
        print_timeline(outcome->past, outcome->settings->style);
    print_summary(outcome);
    if (lesson) {
        print_heading("What to notice");
        printf("  ");
        print_wrapped(2, lesson);
    }
    if (arguments_get(given, "code")) {
        print_heading("In C");
        printf("%s", code_of_pool(all).text);
    }
}

static bool wants_log(uint64_t tasks, const arguments *given)
{
    if (arguments_get(given, "json") || arguments_get(given, "no-log"))
        return false;
    return arguments_get(given, "log") || tasks <= MOST_TASKS_LOGGED_UNASKED;
}

static bool simulate(player *self, const settings *all, const arguments *given, const char *lesson,
                     sentence *error)
{
    if (!run_open(&self->run, all, (sim_observer){on_event, self}, error))
        return false;
    bool played = play_to_end(self, error);
    results outcome = {&self->run.settings, &self->past, sim_get_counters(self->run.sim),
                       sim_figures(self->run.sim)};
    run_close(&self->run);
    if (played && arguments_get(given, "json"))
        return print_json(&outcome, error);
    if (played)
        print_closing(&outcome, all, given, lesson);
    return played;
}

bool play(const settings *all, const arguments *given, const char *title, const char *lesson,
          sentence *error)
{
    player *self = calloc(1, sizeof *self);
    if (!self)
        return fail(error, "there is no memory for a simulation");
    uint64_t tasks = workload_tasks(&all->load);
    bool ready = read_actions(self, *all, given, &tasks, error);
    self->logs = wants_log(tasks, given);
    self->last_logged = -1;
    self->progress = progress_start(tasks, "task");
    if (ready && !arguments_get(given, "json"))
        print_opening(self, all, title);
    bool succeeded = ready && simulate(self, all, given, lesson, error);
    free(self);
    return succeeded;
}
