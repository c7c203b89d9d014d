#include "observe/watcher.h"

#include "core/deadline.h"
#include "engine/registry.h"
#include "observe/metrics.h"
#include "observe/sample.h"
#include "observe/trace.h"
#include "observe/watch_protocol.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* For a client to ask, and again to take its answer. Other clients wait meanwhile. */
#define CLIENT_PATIENCE BOBBIN_SEC(1)

enum {
    LONGEST_REQUEST = 63
};

/* Each is BOBBIN_FOREVER while nothing is switched on. */
struct leases {
    int64_t timing, recording;
};

struct pool_search {
    uint64_t least_number;
    bobbin_pool *found;
};

static void take_if_first_match(bobbin_pool *pool, void *subject)
{
    struct pool_search *search = subject;
    if (!search->found && pool->listing.number >= search->least_number) {
        pool_ref(pool);
        search->found = pool;
    }
}

/* The oldest pool with at least that number, with a reference; or NULL. */
static bobbin_pool *pool_from_number(uint64_t least_number)
{
    struct pool_search search = {least_number, NULL};
    registry_each(take_if_first_match, &search);
    return search.found;
}

static void stop_timing(bobbin_pool *pool, void *unused)
{
    (void)unused;
    pool_measure(pool, TIMING_FOR_WATCHER, false);
}

static void stop_recordings(void)
{
    uint64_t number = 0;
    for (bobbin_pool *pool = pool_from_number(0); pool; pool = pool_from_number(number + 1)) {
        number = pool->listing.number;
        trace_stop(pool, TRACE_OF_WATCHER);
        pool_unref(pool);
    }
}

static void leases_expire(struct leases *leases, int64_t now)
{
    if (leases->timing <= now) {
        registry_each(stop_timing, NULL);
        leases->timing = BOBBIN_FOREVER;
    }
    if (leases->recording <= now) {
        stop_recordings();
        leases->recording = BOBBIN_FOREVER;
    }
}

struct pool_list {
    struct text *answer;
    bool starts_timing;
    const char *separator;
};

static void list_pool(bobbin_pool *pool, void *subject)
{
    struct pool_list *list = subject;
    if (list->starts_timing && !pool_measure(pool, TIMING_FOR_WATCHER, true))
        list->answer->error = ENOMEM;
    text_add(list->answer, list->separator);
    sample_add_pool(list->answer, pool);
    list->separator = ",";
}

static void answer_with_pools(struct text *answer, bool starts_timing)
{
    text_add_number(answer, "now", os_now());
    text_add(answer, ",\"pools\":[");
    registry_each(list_pool, &(struct pool_list){answer, starts_timing, ""});
    text_add(answer, "]");
}

/* It takes `*file` if the trace starts. */
static bobbin_status start_recording(bobbin_pool *pool, int *file)
{
    if (*file < 0 || !os_file_is_regular(*file)) {
        errno = EBADF;
        return BOBBIN_INVALID;
    }
    bobbin_status status =
        trace_start(pool, (struct trace_request){.owner = TRACE_OF_WATCHER, .file = *file});
    if (status == BOBBIN_OK)
        *file = -1;
    return status;
}

/* With no `file`, it stops the recording. BOBBIN_SHUTDOWN if there is no such pool. */
static bobbin_status switch_recording(const char *number_text, int *file)
{
    uint64_t number = strtoull(number_text, NULL, 10);
    bobbin_pool *pool = pool_from_number(number);
    if (!pool)
        return BOBBIN_SHUTDOWN;
    bobbin_status status = pool->listing.number != number ? BOBBIN_SHUTDOWN
                           : file                         ? start_recording(pool, file)
                                                          : trace_stop(pool, TRACE_OF_WATCHER);
    int error = errno;
    pool_unref(pool);
    errno = error;
    return status;
}

static void answer_with_status(struct text *answer, bobbin_status status)
{
    int error = errno;
    text_add_number(answer, "status", status);
    text_add_number(answer, "errno", error);
}

/* What follows that start, or NULL. */
static const char *request_after(const char *request, const char *start)
{
    return strncmp(request, start, strlen(start)) == 0 ? request + strlen(start) : NULL;
}

static void carry_out(struct leases *leases, const char *request, int *file, struct text *answer)
{
    const char *to_record = request_after(request, WATCH_RECORD);
    const char *to_stop = request_after(request, WATCH_STOP);
    errno = 0;
    if (strcmp(request, WATCH_LIST) == 0) {
        answer_with_pools(answer, false);
    } else if (strcmp(request, WATCH_SAMPLE) == 0) {
        answer_with_pools(answer, true);
        leases->timing = deadline_in(WATCH_LEASE);
    } else if (to_record || to_stop || strcmp(request, WATCH_RENEW) == 0) {
        answer_with_status(answer, to_record ? switch_recording(to_record, file)
                                   : to_stop ? switch_recording(to_stop, NULL)
                                             : BOBBIN_OK);
        leases->recording = deadline_in(WATCH_LEASE);
    } else {
        answer_with_status(answer, BOBBIN_INVALID);
    }
}

static void serve_client(struct leases *leases, int client)
{
    char request[LONGEST_REQUEST + 1] = "";
    int file = -1;
    struct text answer = {.file = -1};
    os_door_receive(client, request, LONGEST_REQUEST, &file, deadline_in(CLIENT_PATIENCE));
    text_add(&answer, "{\"version\":");
    text_add_count(&answer, WATCH_VERSION);
    carry_out(leases, request, &file, &answer);
    text_add(&answer, "}");
    if (file >= 0)
        os_file_close(file);
    if (answer.error == 0)
        os_door_send(client, answer.bytes, answer.length, deadline_in(CLIENT_PATIENCE));
    os_free(answer.bytes);
    os_door_hang_up(client);
}

void watcher_serve(ATOMIC(bool) * stop)
{
    struct leases leases = {BOBBIN_FOREVER, BOBBIN_FOREVER};
    while (!load_seq_cst(stop)) {
        int client = os_door_accept(time_earlier(leases.timing, leases.recording));
        if (client >= 0)
            serve_client(&leases, client);
        leases_expire(&leases, os_now());
    }
    leases_expire(&leases, BOBBIN_FOREVER - 1);
}
