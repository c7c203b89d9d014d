#include "cli/commands.h"
#include "cli/page_file.h"
#include "cli/terminal.h"
#include "cli/trace_page.h"
#include "cli/tuning.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SUFFIX ".html"

#ifdef __APPLE__
#define OPENER "open"
#define HAS_SCREEN() (!has_setting("SSH_CONNECTION"))
#else
#define OPENER "xdg-open"
#define HAS_SCREEN() (has_setting("DISPLAY") || has_setting("WAYLAND_DISPLAY"))
#endif

/* POSIX leaves it to the program to declare. */
extern char **environ; // NOLINT(readability-redundant-declaration)

static bool has_setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value;
}

/* A new file, so that nothing of the user's is overwritten unasked. */
static bool make_temporary(char path[PATH_MAX], sentence *error)
{
    const char *folder = has_setting("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
    (void)snprintf(path, PATH_MAX, "%s/bobbin-XXXXXX" SUFFIX, folder);
    int file = mkstemps(path, (int)strlen(SUFFIX));
    if (file < 0)
        return fail(error, "cannot make a file in %s: %s; choose one with -o",
                    format_quoted(folder).text, strerror(errno));
    close(file);
    return true;
}

/* With no entries, the recording adds nothing. */
static bool write_page(const char *path, const recording *past, const tuning *result,
                       sentence *error)
{
    FILE *page = page_file_open(path, error);
    if (!page)
        return false;
    bool filled = past->count == 0 || trace_page_append(page, past, result, error);
    return page_file_close(page, path, error) && filled;
}

/* The browser may outlive the command, so it is not waited for, and gets none of its streams. */
static bool spawn_detached(char *const argv[])
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool ready = true;
    for (int stream = STDIN_FILENO; ready && stream <= STDERR_FILENO; stream++)
        ready = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0) == 0;
    pid_t child = 0;
    bool started = ready && posix_spawnp(&child, argv[0], &actions, NULL, argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

static bool open_in_browser(const char *path)
{
    char opener[] = OPENER;
    char absolute[PATH_MAX];
    return HAS_SCREEN() && realpath(path, absolute) &&
           spawn_detached((char *[]){opener, absolute, NULL});
}

static bool print_as_json(const char *path, bool opened, sentence *error)
{
    json *out = json_start(error);
    if (!out)
        return false;
    json_open_object(out, NULL);
    json_string(out, "file", path);
    json_string(out, "browser", opened ? "opened" : "none");
    json_close_object(out);
    json_finish(out);
    return true;
}

static bool publish(const arguments *given, const recording *past, const tuning *result,
                    sentence *error)
{
    char temporary[PATH_MAX];
    const char *chosen = arguments_get(given, "output");
    const char *path = chosen ? chosen : temporary;
    if ((!chosen && !make_temporary(temporary, error)) || !write_page(path, past, result, error))
        return false;

    bool opened = !arguments_get(given, "no-open") && open_in_browser(path);
    if (arguments_get(given, "json"))
        return print_as_json(path, opened, error);
    printf("Wrote ");
    print_plain(stdout, path);
    printf(". %s\n", opened ? "Opening it in your browser." : "Open it in a browser.");
    return true;
}

static bool check_request(const arguments *given, sentence *error)
{
    const char *output = arguments_get(given, "output");
    if (!page_is_built(error))
        return false;
    if (!given->operand && (arguments_get(given, "p99") || arguments_get(given, "cpus")))
        return fail(error, "--p99 and --cpus need a trace");
    if (given->operand && output && are_one_file(given->operand, output))
        return fail(error, "the page would overwrite the trace; give -o another file");
    return true;
}

static bool run_view(const arguments *given, sentence *error)
{
    recording past = {0};
    tuning result = {0};
    bool succeeded = check_request(given, error) &&
                     (!given->operand || tune_trace(given, &past, &result, error)) &&
                     publish(given, &past, &result, error);
    recording_free(&past);
    return succeeded;
}

static const option view_options[] = {
    {"output", "FILE", "where to write the page; by default, a new temporary file", 'o'},
    {"no-open", NULL, "do not open a browser", 0},
    TUNING_OPTIONS,
    {0},
};

const command view_command = {
    .syntax = {.name = "view",
               .operand = "TRACE.json",
               .summary = "Watch a simulated or a traced pool, in a page that needs no server",
               .examples = "  bobbin view\n  bobbin view trace.json -o pool.html --no-open\n",
               .options = view_options},
    .run = run_view,
};
