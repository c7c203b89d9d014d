/* bobbin record: traces of a running process. The command opens the files and the process writes
 * them, so they outlast the death of either. */
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/live/watched.h"
#include "cli/terminal.h"
#include "model/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define USUAL_LENGTH BOBBIN_SEC(10)
#define RENEWAL_PERIOD BOBBIN_SEC(1)

typedef struct {
    yajl_val pool;
    char *path;
} pool_trace;

typedef struct {
    const watched *process;
    pool_trace *traces; /* those that have started */
    size_t count;
    sentence *error;
} session;

/* "run.json" for the first, then "run.2.json" and so on. NULL if there is no memory. */
static char *numbered_path(const char *path, size_t number)
{
    const char *name = strrchr(path, '/');
    const char *extension = strrchr(name ? name : path, '.');
    int stem = (int)(extension ? (size_t)(extension - path) : strlen(path));
    char *numbered = NULL;
    word suffix = number > 1 ? word_of(".%zu", number) : (word){""};
    return asprintf(&numbered, "%.*s%s%s", stem, path, suffix.text, path + stem) >= 0 ? numbered
                                                                                      : NULL;
}

/* It is not emptied until the trace starts. -1 on failure. */
static int open_trace_file(const char *path, sentence *error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    struct stat facts;
    const char *cause = file < 0 || fstat(file, &facts) != 0 ? strerror(errno)
                        : !S_ISREG(facts.st_mode)            ? "it is not a regular file"
                        : flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
                            ? "a trace is being recorded to it"
                            : NULL;
    if (!cause)
        return file;
    fail(error, "cannot write %s: %s", format_path(path).text, cause);
    if (file >= 0)
        close(file);
    return -1;
}

/* False if there is no answer. It sets errno as the process did. */
static bool ask_about(const session *self, const char *verb, const pool_trace *trace, int file,
                      bobbin_status *status)
{
    word request = word_of("%s%lld", verb, (long long)answer_integer(trace->pool, "number"));
    yajl_val answer = watched_ask(self->process, request.text, file, self->error);
    if (!answer)
        return false;
    *status = (bobbin_status)answer_integer(answer, "status");
    int cause = (int)answer_integer(answer, "errno");
    yajl_tree_free(answer);
    errno = cause;
    return true;
}

/* A pool that has terminated is passed over. */
static bool start_trace(session *self, yajl_val pool, const char *path)
{
    pool_trace trace = {pool, numbered_path(path, self->count + 1)};
    if (!trace.path)
        return fail(self->error, "there is no memory");
    bool is_new = access(trace.path, F_OK) != 0;
    int file = open_trace_file(trace.path, self->error);
    bobbin_status status = BOBBIN_INVALID;
    bool answered = file >= 0 && ask_about(self, WATCH_RECORD, &trace, file, &status);
    if (file >= 0)
        close(file);
    if (status == BOBBIN_OK) {
        self->traces[self->count++] = trace;
        return true;
    }
    if (is_new && file >= 0)
        unlink(trace.path);
    free(trace.path);
    return answered &&
           (status == BOBBIN_SHUTDOWN ||
            fail(self->error, "cannot record %s: %s", format_quoted(answer_text(pool, "name")).text,
                 status == BOBBIN_BUSY ? "it is being traced already, and that file can be read now"
                                       : bobbin_strerror(status)));
}

/* Until the time is up, the process is gone, or one of those signals comes. */
static void keep_recording(const session *self, int64_t length, const sigset_t *interruptions)
{
    for (int64_t left = length; left > 0; left -= RENEWAL_PERIOD) {
        int64_t pause = left < RENEWAL_PERIOD ? left : RENEWAL_PERIOD;
        struct timespec timeout = {(time_t)(pause / BOBBIN_SEC(1)), (long)(pause % BOBBIN_SEC(1))};
        if (sigtimedwait(interruptions, NULL, &timeout) > 0)
            return;
        yajl_val answer = watched_ask(self->process, WATCH_RENEW, -1, &(sentence){""});
        if (!answer)
            return;
        yajl_tree_free(answer);
    }
}

/* A pool or a process that has ended has left its trace already. */
static bool stop_trace(const session *self, const pool_trace *trace)
{
    bobbin_status status = BOBBIN_OK;
    if (!ask_about(self, WATCH_STOP, trace, -1, &status))
        return watched_is_gone(self->process);
    return status != BOBBIN_NO_RESOURCES ||
           fail(self->error, "cannot write %s: %s", format_path(trace->path).text, strerror(errno));
}

static bool record_pools(session *self, yajl_val list, const char *path, int64_t length)
{
    sigset_t interruptions, usual;
    sigemptyset(&interruptions);
    sigaddset(&interruptions, SIGINT);
    sigaddset(&interruptions, SIGTERM);
    sigprocmask(SIG_BLOCK, &interruptions, &usual);
    bool sound = true;
    for (size_t i = 0; sound && answer_item(list, "pools", i); i++)
        sound = start_trace(self, answer_item(list, "pools", i), path);
    sound = sound &&
            (self->count > 0 || fail(self->error, "process %d has no pools", self->process->pid));
    if (sound)
        keep_recording(self, length, &interruptions);
    sigprocmask(SIG_SETMASK, &usual, NULL);

    /* The first error is the one to show. */
    session stopping = *self;
    sentence later_error;
    for (size_t i = 0; i < self->count; i++) {
        stopping.error = sound ? self->error : &later_error;
        sound = stop_trace(&stopping, &self->traces[i]) && sound;
    }
    return sound;
}

static void print_traces(const session *self)
{
    for (size_t i = 0; i < self->count; i++) {
        printf("Recorded %s to ", format_quoted(answer_text(self->traces[i].pool, "name")).text);
        print_plain(stdout, self->traces[i].path);
        printf("\n");
    }
}

static bool put_traces(const session *self)
{
    json *out = json_start(self->error);
    if (!out)
        return false;
    json_open_object(out, NULL);
    json_open_array(out, "traces");
    for (size_t i = 0; i < self->count; i++) {
        json_open_object(out, NULL);
        json_string(out, "pool", answer_text(self->traces[i].pool, "name"));
        json_string(out, "path", self->traces[i].path);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
    json_finish(out);
    return true;
}

static bool record_process(const arguments *given, const watched *process, int64_t length,
                           sentence *error)
{
    const char *path = arguments_get(given, "output");
    yajl_val list = watched_ask(process, WATCH_LIST, -1, error);
    if (!list)
        return false;
    size_t pools = 0;
    while (answer_item(list, "pools", pools))
        pools++;
    session self = {process, calloc(pools + 1, sizeof(pool_trace)), 0, error};
    bool recorded = self.traces ? record_pools(&self, list, path ? path : "trace.json", length)
                                : fail(error, "there is no memory");
    if (recorded && arguments_get(given, "json"))
        recorded = put_traces(&self);
    else if (recorded)
        print_traces(&self);
    for (size_t i = 0; i < self.count; i++)
        free(self.traces[i].path);
    free(self.traces);
    yajl_tree_free(list);
    return recorded;
}

static bool run_record(const arguments *given, sentence *error)
{
    static watched processes[MOST_WATCHED];
    size_t count = 0;
    const char *length_text = arguments_get(given, "for");
    int64_t length = USUAL_LENGTH;
    if ((length_text && !parse_duration("for", length_text, &length, error)) ||
        !watched_find(given->operand, processes, &count, error))
        return false;
    if (count > 1)
        return fail(error, "name a process; bobbin top lists the %zu that can be watched", count);
    return record_process(given, processes, length, error);
}

static const option record_options[] = {
    {"for", "TIME", "How long to record, unless Ctrl-C comes first (10s)", 0},
    {"output", "FILE", "The first pool's file (trace.json); later ones are numbered", 'o'},
    {0}};

const command record_command = {
    .syntax = {.name = "record",
               .operand = "PID",
               .summary = "Take a trace of each pool of a running process",
               .examples =
                   "  BOBBIN_WATCH=1 ./server &\n  bobbin record 4242 --for 10s -o run.json\n"
                   "  bobbin tune run.json\n",
               .options = record_options},
    .run = run_record};
