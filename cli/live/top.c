/* bobbin top: the pools of a running process. */
#include "cli/commands.h"
#include "cli/live/top_report.h"
#include "cli/live/top_screen.h"

#include <unistd.h>

static void print_line(void *unused, ink colour, const char *line)
{
    (void)unused;
    printf("%s", ink_code(colour));
    print_plain(stdout, line);
    printf("%s\n", ink_code(INK_PLAIN));
}

static bool print_samples(const top_samples *samples, bool as_json, sentence *error)
{
    if (!as_json) {
        top_report_lines(samples, print_line, NULL);
        return true;
    }
    json *out = json_start(error);
    if (!out)
        return false;
    json_open_object(out, NULL);
    top_report_json(samples, out);
    json_close_object(out);
    json_finish(out);
    return true;
}

static bool show_one_second(const watched *process, bool as_json, sentence *error)
{
    top_samples samples = {process, watched_ask(process, WATCH_SAMPLE, -1, error), NULL};
    if (!samples.earlier)
        return false;
    sleep(1);
    samples.later = watched_ask(process, WATCH_SAMPLE, -1, error);
    bool shown = samples.later && print_samples(&samples, as_json, error);
    yajl_tree_free(samples.earlier);
    yajl_tree_free(samples.later);
    return shown;
}

static void print_processes(const watched *processes, size_t count)
{
    print_title("Name one of these, as in: bobbin top PID");
    for (size_t i = 0; i < count; i++)
        print_fact(word_of("%d", processes[i].pid).text, processes[i].command.text);
}

static bool put_processes(const watched *processes, size_t count, sentence *error)
{
    json *out = json_start(error);
    if (!out)
        return false;
    json_open_object(out, NULL);
    json_open_array(out, "processes");
    for (size_t i = 0; i < count; i++) {
        json_open_object(out, NULL);
        json_integer(out, "pid", processes[i].pid);
        json_string(out, "command", processes[i].command.text);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
    json_finish(out);
    return true;
}

static bool run_top(const arguments *given, sentence *error)
{
    static watched processes[MOST_WATCHED];
    size_t count = 0;
    bool as_json = arguments_get(given, "json") != NULL;
    if (!watched_find(given->operand, processes, &count, error))
        return false;
    if (count > 1 && as_json)
        return put_processes(processes, count, error);
    if (count > 1) {
        print_processes(processes, count);
        return true;
    }
    if (!as_json && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        return top_screen_run(processes, error);
    return show_one_second(processes, as_json, error);
}

const command top_command = {
    .syntax = {.name = "top",
               .operand = "PID",
               .summary = "Show the pools of a running process, live",
               .examples = "  BOBBIN_WATCH=1 ./server &\n  bobbin top\n  bobbin top 4242 --json\n"},
    .run = run_top};
