#include "cli/live/top_report.h"

#include "cli/live/activity.h"

#include <math.h>

/* The name comes last, so that its width does not matter. */
#define TASK_COLUMNS "  %10s %9s %9s %9s %9s  %s"

static word format_time(double seconds)
{
    return isnan(seconds) ? word_of("-") : format_seconds(seconds);
}

static sentence task_line(const task_activity *task, const char *name)
{
    return sentence_of(TASK_COLUMNS, format_rounded(task->tasks_per_s).text,
                       format_time(task->p50_wait_s).text, format_time(task->p99_wait_s).text,
                       format_time(task->p50_run_s).text, format_time(task->p99_run_s).text, name);
}

static sentence stuck_line(const stuck_task *task)
{
    return sentence_of("  Stuck? Running on worker %s for %s%s: %s",
                       format_count(task->worker).text, task->name ? "" : "at least ",
                       format_seconds(task->running_s).text,
                       task->name ? task->name : "(not known)");
}

static void print_pool(const pool_activity *pool, line_printer *print, void *context)
{
    print(context, INK_PLAIN, "");
    print(context, INK_CYAN,
          sentence_of("%.200s: %s, %s active, %s queued", pool->all.name,
                      format_amount(pool->threads, "thread").text, format_count(pool->active).text,
                      format_count(pool->queued).text)
              .text);
    print(context, INK_FAINT,
          sentence_of(TASK_COLUMNS, "tasks/s", "p50 wait", "p99 wait", "p50 run", "p99 run", "name")
              .text);
    for (size_t i = 0; i < pool->name_count; i++)
        print(context, INK_PLAIN, task_line(&pool->by_name[i], pool->by_name[i].name).text);
    if (pool->name_count != 1)
        print(context, INK_STRONG, task_line(&pool->all, "(all)").text);
    stuck_task task;
    for (size_t cursor = 0; activity_next_stuck(pool, &cursor, &task);)
        print(context, INK_RED, stuck_line(&task).text);
}

void top_report_lines(const top_samples *samples, line_printer *print, void *context)
{
    int64_t elapsed =
        answer_integer(samples->later, "now") - answer_integer(samples->earlier, "now");
    print(context, INK_STRONG,
          sentence_of("%s (%d), over the last %.0fs", samples->process->command.text,
                      samples->process->pid, seconds_of((double)elapsed))
              .text);
    pool_activity pool;
    size_t count = 0;
    for (; activity_of(samples->earlier, samples->later, count, &pool); count++)
        print_pool(&pool, print, context);
    if (count == 0)
        print(context, INK_PLAIN, "It has no pools.");
}

static void put_activity(json *out, const task_activity *task)
{
    json_string(out, "name", task->name);
    json_number(out, "tasks_per_s", task->tasks_per_s);
    json_number(out, "p50_wait_s", task->p50_wait_s);
    json_number(out, "p99_wait_s", task->p99_wait_s);
    json_number(out, "p50_run_s", task->p50_run_s);
    json_number(out, "p99_run_s", task->p99_run_s);
}

static void put_stuck(json *out, const pool_activity *pool)
{
    json_open_array(out, "stuck");
    stuck_task task;
    for (size_t cursor = 0; activity_next_stuck(pool, &cursor, &task);) {
        json_open_object(out, NULL);
        if (task.name)
            json_string(out, "name", task.name);
        else
            json_null(out, "name");
        json_count(out, "worker", task.worker);
        json_number(out, "running_s", task.running_s);
        json_close_object(out);
    }
    json_close_array(out);
}

static void put_pool(json *out, const pool_activity *pool)
{
    json_open_object(out, NULL);
    put_activity(out, &pool->all);
    json_count(out, "threads", pool->threads);
    json_count(out, "active", pool->active);
    json_count(out, "queued", pool->queued);
    json_open_array(out, "tasks");
    for (size_t i = 0; i < pool->name_count; i++) {
        json_open_object(out, NULL);
        put_activity(out, &pool->by_name[i]);
        json_close_object(out);
    }
    json_close_array(out);
    put_stuck(out, pool);
    json_close_object(out);
}

void top_report_json(const top_samples *samples, json *out)
{
    json_integer(out, "pid", samples->process->pid);
    json_open_array(out, "pools");
    pool_activity pool;
    for (size_t i = 0; activity_of(samples->earlier, samples->later, i, &pool); i++)
        put_pool(out, &pool);
    json_close_array(out);
}
