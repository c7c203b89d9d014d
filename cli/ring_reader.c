#include "cli/ring_reader.h"

#include "src/probe/trace_event.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    NAME_BYTES = RING_FILE_EVENTS - RING_FILE_NAMES
};

/* Three years, as in a finished trace. */
#define LONGEST_TIME INT64_C(100000000000000000)

static bool is_within(int64_t time, int64_t from)
{
    return time >= from && time - from <= LONGEST_TIME;
}

static bool is_sound(const struct trace_event *event, int64_t epoch)
{
    return event->kind >= TRACE_RUN && event->kind <= TRACE_THREAD_EXIT &&
           event->name < NAME_BYTES && is_within(event->at, epoch - 1) &&
           is_within(event->duration, 0) && event->cpu_time >= 0 &&
           event->cpu_time <= event->duration && event->ready_at >= 0 &&
           (event->ready_at == 0 || event->at - event->ready_at <= LONGEST_TIME);
}

/* False for an event that a recording does not keep. */
static bool find_kind(const struct trace_event *event, uint8_t *kind, const char **label)
{
    static const struct {
        const char *label;
        recorded_kind kind;
    } kept[TRACE_THREAD_EXIT + 1] = {[TRACE_RUN] = {UNNAMED_TASK, RECORDED_RUN},
                                     [TRACE_DROP] = {"drop", RECORDED_LOSS},
                                     [TRACE_REFUSAL] = {"refuse", RECORDED_REFUSAL},
                                     [TRACE_STEAL] = {"steal", RECORDED_STEAL},
                                     [TRACE_LOOP] = {"loop", RECORDED_LOOP}};
    bool is_unwanted = event->status == BOBBIN_CANCELLED || event->status == BOBBIN_SHUTDOWN ||
                       event->status == BOBBIN_INVALID || event->status == BOBBIN_SKIPPED;
    *kind = (uint8_t)(is_unwanted ? RECORDED_UNWANTED : kept[event->kind].kind);
    *label = kept[event->kind].label;
    return *label != NULL;
}

static bool add_event(const ring_request *request, const struct trace_event *event,
                      const char *names)
{
    bool has_wait = event->ready_at != 0 && event->ready_at <= event->at;
    int64_t stalled = BOBBIN_US(event->stalled_us), off_cpu = event->duration - event->cpu_time;
    recorded entry = {.at = event->at - request->epoch,
                      .wait = has_wait ? event->at - event->ready_at : UNKNOWN_WAIT,
                      .duration = event->duration,
                      .cpu_time = event->cpu_time,
                      .stalled = stalled < off_cpu ? stalled : off_cpu,
                      .lane = event->track,
                      .priority = event->priority,
                      .group = event->group,
                      .limit = event->limit,
                      .slept = event->sleeps > 0,
                      .nested = event->flags & TRACE_NESTED,
                      .forked = event->flags & TRACE_FORKED};
    const char *label = NULL;
    if (!find_kind(event, &entry.kind, &label))
        return true;
    bool has_name = entry.kind == RECORDED_RUN && event->name != 0;
    return request->add(request->context, &entry, has_name ? names + event->name : label);
}

static bool fail_short(FILE *file, sentence *error)
{
    return fail(error, "%s",
                ferror(file) ? strerror(errno) : "it is unfinished, and has been cut short");
}

static bool read_events(const ring_request *request, FILE *file, char *names, sentence *error)
{
    if (fseek(file, RING_FILE_NAMES, SEEK_SET) != 0 || fread(names, NAME_BYTES, 1, file) != 1)
        return fail_short(file, error);
    for (uint64_t number = 1; number <= request->events; number++) {
        struct trace_event event;
        if (fread(&event, sizeof event, 1, file) != 1)
            return fail_short(file, error);
        /* A save that failed can leave a hole. */
        if (event.kind == 0)
            continue;
        if (!is_sound(&event, request->epoch))
            return fail(error, "it is damaged: event %s makes no sense", format_count(number).text);
        if (!add_event(request, &event, names))
            return false;
    }
    return true;
}

bool ring_read(const ring_request *request, sentence *error)
{
    struct stat facts;
    if (request->events == 0)
        return true;
    if (stat(request->path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return fail(error, "it is unfinished, and so must be read from a file, not a pipe");
    FILE *file = fopen(request->path, "rb");
    if (!file)
        return fail(error, "%s", strerror(errno));
    char *names = calloc(NAME_BYTES + 1, 1);
    bool whole =
        names ? read_events(request, file, names, error) : fail(error, "there is no memory for it");
    free(names);
    (void)fclose(file);
    return whole;
}
