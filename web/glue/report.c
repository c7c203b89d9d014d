#include "web/glue/report.h"

#include "model/code.h"
#include "model/demos.h"
#include "model/story.h"
#include "web/glue/host.h"
#include "web/glue/rulebook.h"

#include <stdio.h>
#include <string.h>

/* As many as the stage has room for. The counters tell of the rest. */
enum {
    SHOWN_THREADS = 24,
    SHOWN_QUEUED = 24
};

static void report_parameter(const parameter *one)
{
    put_text("name", one->name);
    put_text("help", one->help);
    put_number("isSwitch", one->value == NULL);
    put_number("isLive", one->scope == SCOPE_LIVE_POOL);
    add_to("parameters");
    for (const char *const *choice = one->choices; choice && *choice; choice++) {
        put_text("parameter", one->name);
        put_text("word", *choice);
        add_to("choices");
    }
}

void EXPORTED(catalogue)(void);
void catalogue(void)
{
    for (size_t index = 0; parameter_at(index); index++)
        report_parameter(parameter_at(index));
    for (size_t index = 0; demo_at(index); index++) {
        put_text("name", demo_at(index)->name);
        put_text("title", demo_at(index)->title);
        put_text("lesson", demo_at(index)->lesson);
        add_to("demos");
    }
}

void report_event(const sim_event *event, time_style style)
{
    static const char *const outcomes[] = {[OUTCOME_NONE] = "",
                                           [OUTCOME_RAN] = "ran",
                                           [OUTCOME_REJECTED] = "rejected",
                                           [OUTCOME_DISCARDED] = "discarded"};
    const rule_facts *facts = rule_facts_of(event->rule);
    put_text("at", format_instant(event->at, style).text);
    put_text("rule", facts->name);
    put_number("entry", rulebook_entry_of(event->rule));
    put_number("task", event->task.id);
    put_text("outcome", outcomes[facts->outcome]);
    put_text("story", story_of_event(event, style).text);
    add_to("events");
}

/* The order of waking is the one setting that the code cannot carry over. */
static c_code code_to_copy(const settings *all)
{
    c_code code = code_of_pool(all);
    size_t used = strlen(code.text);
    if (all->wake != WAKE_MOST_RECENT)
        (void)snprintf(code.text + used, sizeof code.text - used, "%s",
                       "\n/* Unlike this simulation, a real pool wakes its newest idle thread.\n"
                       " * Set Wake to most-recent to see that. */\n");
    return code;
}

/* For a value whose name and effect on screen do not explain it. */
static const char *note_on(const char *name, const settings *all)
{
    if (strcmp(name, "order") != 0 || all->pool.order != BOBBIN_ANY_ORDER)
        return "";
    return "Each thread that submits has a queue of its own, and idle threads steal from them. "
           "That scales best, but promises no order. Only main submits here, so you see one "
           "queue, taken oldest first.";
}

void report_settings(const settings *all)
{
    for (size_t index = 0; parameter_at(index); index++) {
        const char *name = parameter_at(index)->name;
        /* A duration is kept as a service time. */
        const char *source_name = strcmp(name, "duration") == 0 ? "service" : name;
        put_text("name", name);
        put_text("value", settings_get(all, source_name).text);
        put_text("note", note_on(name, all));
        add_to("values");
    }
    put_text("code", code_to_copy(all).text);
    put_text("load", story_of_load(all).text);
    put_text("caveat", story_of_caveat(all).text);
    put_number("taskLength", in_seconds(all->load.service));
    put_number("inUnits", all->style == IN_UNITS);
    add_to("about");
}

static void report_thread(const char *list, sim_thread thread, const run *play)
{
    static const char *const activities[] = {[DOING_NOTHING] = "ready",
                                             [DOING_BLOCKED] = "blocked",
                                             [DOING_TASK] = "running",
                                             [DOING_TAKE] = "take",
                                             [DOING_POLL] = "poll"};
    bool timed = thread.doing == DOING_TASK || thread.doing == DOING_POLL;
    int64_t left = thread.until - sim_now(play->sim);
    int64_t length = thread.until - thread.since;
    put_text("name", format_thread(thread.number).text);
    put_text("doing", activities[thread.doing]);
    put_number("task", thread.task.id);
    put_text("left", timed ? format_duration(left, play->settings.style).text : "");
    put_number("shareLeft", timed && length > 0 ? (double)left / (double)length : 0);
    add_to(list);
}

static void report_counters(const run *play)
{
    static const char *const states[] = {[BOBBIN_STATE_RUNNING] = "running",
                                         [BOBBIN_STATE_SHUTDOWN] = "shut down",
                                         [BOBBIN_STATE_STOP] = "stopping",
                                         [BOBBIN_STATE_TIDYING] = "tidying",
                                         [BOBBIN_STATE_TERMINATED] = "terminated"};
    sim_counters counters = sim_get_counters(play->sim);
    /* A task counts in caller_ran from its start. */
    uint64_t by_main = counters.caller_ran - (sim_main(play->sim).doing == DOING_TASK);
    put_text("state", states[counters.state]);
    put_text("clock", format_instant(sim_now(play->sim), play->settings.style).text);
    put_number("now", in_seconds(sim_now(play->sim)));
    put_number("threads", (double)counters.threads);
    put_number("active", (double)counters.active);
    put_number("queued", (double)counters.queued);
    put_number("largest", (double)counters.largest);
    put_number("completed", (double)(counters.completed + by_main));
    put_number("completedByMain", (double)by_main);
    put_number("backlog", (double)sim_main_backlog(play->sim));
    add_to("counters");
}

void report_pool(const run *play)
{
    sim_thread threads[SHOWN_THREADS];
    size_t thread_count = sim_threads(play->sim, threads, SHOWN_THREADS);
    for (size_t index = 0; index < thread_count; index++)
        report_thread("threads", threads[index], play);
    report_thread("main", sim_main(play->sim), play);

    sim_task queued[SHOWN_QUEUED];
    size_t queued_count = sim_queue(play->sim, queued, SHOWN_QUEUED);
    for (size_t index = 0; index < queued_count; index++) {
        put_number("task", queued[index].id);
        put_number("priority", queued[index].priority);
        add_to("queue");
    }
    report_counters(play);
    rulebook_report(&play->settings.pool);
}

void report_figures(const run *play, int64_t last_arrival)
{
    sim_counters counters = sim_get_counters(play->sim);
    figures measured = sim_figures(play->sim);
    put_number("utilization", measured.utilization);
    put_number("rejectProbability", measured.reject_probability);
    put_number("meanQueueLength", measured.mean_queue_length);
    put_number("meanWait", measured.mean_wait_s);
    put_number("p99Wait", measured.p99_wait_s);
    put_number("elapsed", measured.elapsed_s);
    put_number("lastArrival", in_seconds(last_arrival));
    put_number("largest", (double)counters.largest);
    put_number("submitted", (double)counters.submitted);
    put_number("rejected", (double)counters.rejected);
    put_number("discarded", (double)counters.discarded);
    add_to("figures");
}
