/* The page's one simulation: set it up, then step through it or run it to the end. */
#include "model/demos.h"
#include "web/glue/host.h"
#include "web/glue/report.h"

/* The page keeps every task and thread for its charts, so it takes fewer than the command does. */
enum {
    PAGE_MOST_TASKS = 1000000,
    PAGE_MOST_NARRATED = 10000,
    PAGE_MOST_AT_ONCE = 1000,
    PAGE_MOST_THREADS = 20000,
    STEPS_BETWEEN_CHECKS = 4096
};

void EXPORTED(begin)(const char *demo_name);
void EXPORTED(set)(const char *name, const char *text);
void EXPORTED(start_stepping)(void);
void EXPORTED(command)(const char *text);
void EXPORTED(spell)(const char *name, const char *text);
void EXPORTED(count_tasks)(const char *text);
void EXPORTED(step)(void);
double EXPORTED(next_time)(void);
void EXPORTED(snapshot)(void);
void EXPORTED(run_to_end)(void);

static struct {
    settings chosen;
    run play;
    bool open, narrated, too_many_threads;
    size_t queued;
    int64_t last_arrival;
} session;

static void observe(void *context, const sim_event *event)
{
    (void)context;
    session.too_many_threads |= event->thread > PAGE_MOST_THREADS;
    if (session.too_many_threads)
        return;
    const rule_facts *facts = rule_facts_of(event->rule);
    double at = in_seconds(event->at);
    if (facts->starts_thread)
        thread_started(event->thread, at, format_thread(event->thread).text);
    if (facts->starts_task)
        task_started(event->thread, event->task.id, at,
                     in_seconds(event->at + event->task.duration),
                     in_seconds(event->at - event->task.arrived));
    if (facts->ends_thread)
        thread_exited(event->thread, at);
    if (facts->outcome == OUTCOME_REJECTED || facts->outcome == OUTCOME_DISCARDED)
        task_turned_away(at);
    if (event->task.arrived > session.last_arrival)
        session.last_arrival = event->task.arrived;
    if (event->counters->queued != session.queued)
        queue_changed(at, event->counters->queued);
    session.queued = event->counters->queued;
    if (session.narrated)
        report_event(event, session.chosen.style);
}

/* False, with a refusal, if the simulation cannot go on. */
static bool check_health(void)
{
    const char *failure = sim_failure(session.play.sim);
    if (session.too_many_threads)
        refuse(sentence_of("this starts more than the %s that the page can draw; use bobbin sim",
                           format_amount(PAGE_MOST_THREADS, "thread").text)
                   .text);
    else if (failure)
        refuse(failure);
    return !session.too_many_threads && !failure;
}

static bool fits_the_page(const settings *all, uint64_t most, sentence *error)
{
    uint64_t tasks = workload_tasks(&all->load);
    return tasks <= most || fail(error, "tasks: this view takes at most %s, not %s; use bobbin sim",
                                 format_count(most).text, format_count(tasks).text);
}

static bool open_run(bool narrated)
{
    if (session.open)
        run_close(&session.play);
    session.narrated = narrated;
    session.too_many_threads = false;
    session.queued = 0;
    session.last_arrival = 0;
    thread_started(MAIN_THREAD, 0, format_thread(MAIN_THREAD).text);

    sentence error;
    uint64_t most = narrated ? PAGE_MOST_NARRATED : PAGE_MOST_TASKS;
    sim_observer observer = {.on_event = observe};
    session.open = fits_the_page(&session.chosen, most, &error) &&
                   run_open(&session.play, &session.chosen, observer, &error);
    if (!session.open)
        refuse(error.text);
    return session.open && check_health();
}

/* Starts from a demo's settings, or with an empty name from the defaults. */
void begin(const char *demo_name)
{
    session.chosen = settings_default();
    if (!*demo_name)
        return;
    sentence error;
    const demo *lesson = demo_named(demo_name, &error);
    if (lesson)
        session.chosen = demo_settings(lesson);
    else
        refuse(error.text);
}

void set(const char *name, const char *text)
{
    sentence error;
    if (!settings_set(&session.chosen, name, text, &error))
        refuse(error.text);
}

void start_stepping(void)
{
    open_run(true);
}

void command(const char *text)
{
    sentence error;
    if (run_command(&session.play, text, &error))
        check_health();
    else
        refuse(error.text);
}

/* Answers with a value as the model writes it, which has none of the commas that part moves. */
void spell(const char *name, const char *text)
{
    settings all = session.play.settings;
    sentence error;
    if (settings_set(&all, name, text, &error))
        report_settings(&all);
    else
        refuse(error.text);
}

/* Reads how many tasks one press of Submit is to send. */
void count_tasks(const char *text)
{
    uint64_t tasks = 0;
    sentence error;
    if (!parse_count("tasks", text, 1, PAGE_MOST_AT_ONCE, &tasks, &error))
        refuse(error.text);
    put_number("tasks", (double)tasks);
    add_to("submission");
}

/* Plays one arrival, end or time-out, or moves to the next whole tick if that comes first. */
void step(void)
{
    sim *pool = session.play.sim;
    int64_t next_tick = (sim_now(pool) / TICK + 1) * TICK;
    if (sim_next_time(pool) <= next_tick)
        sim_play(pool, next_tick, 1);
    else
        sim_advance(pool, next_tick);
    check_health();
}

double next_time(void)
{
    int64_t next = sim_next_time(session.play.sim);
    return next == BOBBIN_FOREVER ? __builtin_inf() : in_seconds(next);
}

void snapshot(void)
{
    report_settings(&session.play.settings);
    report_pool(&session.play);
}

void run_to_end(void)
{
    if (!open_run(false))
        return;
    for (bool more = true; more;) {
        more = sim_play(session.play.sim, BOBBIN_FOREVER, STEPS_BETWEEN_CHECKS);
        if (!check_health())
            return;
    }
    report_settings(&session.play.settings);
    report_figures(&session.play, session.last_arrival);
}
