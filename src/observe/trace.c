#include "observe/trace.h"

#include "engine/frame.h"
#include "engine/settle.h"
#include "observe/ring_file.h"
#include "observe/trace_file.h"

#include <errno.h>
#include <string.h>

/* A model checker asks for fewer. */
#ifndef DEFAULT_TRACE_CAPACITY
#define DEFAULT_TRACE_CAPACITY (1 << 21)
#endif

/* When the process first traced anything. */
static int64_t trace_epoch(void)
{
    static ATOMIC(int64_t) epoch;
    int64_t first = 0;
    int64_t now = os_now();
    return cas_relaxed(&epoch, &first, now) ? now : first;
}

static void recorder_free(struct recorder *recorder)
{
    if (recorder)
        os_free(recorder->ring);
    os_free(recorder);
}

static int recorder_finish(struct recorder *recorder)
{
    int64_t ended = os_now();
    int error = ring_file_stop(recorder);
    if (error == 0)
        error = trace_file_write(recorder, ended);
    int close_error = os_file_close(recorder->file);
    recorder_free(recorder);
    return error != 0 ? error : close_error;
}

/* With the pool's lock. Returns what was being recorded, or NULL. The pool's trace stays reserved
 * until that has been written. */
static struct recorder *trace_end(bobbin_pool *pool)
{
    struct recorder *recorder = pool->tracing.recorder;
    if (recorder) {
        probes_trace_to(&pool->probes, NULL);
        pool->tracing.recorder = NULL;
        pool->tracing.is_reserved = true;
    }
    return recorder;
}

/* A stop may be waiting for the outcome, and must not have to wait for the `terminated` hook. */
static void trace_finish_at_termination(bobbin_pool *pool)
{
    struct recorder *recorder = trace_end(pool);
    if (!recorder)
        return;
    this_thread()->finishes_trace_of = pool;
    pool_unlock(pool);
    int error = recorder_finish(recorder);
    pool_lock(pool);
    this_thread()->finishes_trace_of = NULL;
    pool->tracing.is_reserved = false;
    pool->tracing.last_is_written = true;
    pool->tracing.last_error = error;
    event_signal(&pool->lifecycle.changed);
}

/* With the reservation. It has no file yet. NULL if out of memory. */
static struct recorder *recorder_new(bobbin_pool *pool, const struct trace_request *request)
{
    struct recorder *recorder =
        probes_prepare_trace(&pool->probes, pool->cpus) ? os_allocate(sizeof *recorder) : NULL;
    if (!recorder)
        return NULL;
    memset(recorder, 0, offsetof(struct recorder, buffer));
    recorder->owner = request->owner;
    recorder->run = request->run;
    recorder->pool_name = pool_name(pool);
    recorder->pool_number = pool->listing.number;
    recorder->cpus = pool->cpus;
    recorder->attributes = pool->attributes;
    recorder->names = &pool->probes.gauges->names;
    recorder->trays = pool->probes.trays;
    recorder->epoch = trace_epoch();
    pool_lock(pool);
    recorder->config = pool->config;
    recorder->threads = roster_threads(&pool->roster);
    pool_unlock(pool);
    recorder->ring =
        trace_ring_new(request->capacity != 0 ? request->capacity : DEFAULT_TRACE_CAPACITY);
    if (recorder->ring)
        return recorder;
    recorder_free(recorder);
    return NULL;
}

static int trace_create_file(const struct trace_request *request)
{
    char opening[OS_LONGEST_OPENING];
    struct text text = {.bytes = opening, .capacity = sizeof opening, .file = -1};
    if (request->run != 0)
        trace_file_add_opening(&text, request->run);
    assert(text.bytes == opening);
    return os_file_create(request->path, opening, text.length);
}

static bobbin_status recorder_open(struct recorder *recorder, const struct trace_request *request)
{
    recorder->file = request->path ? trace_create_file(request) : request->file;
    if (recorder->file < 0)
        return BOBBIN_INVALID;
    if (!request->path) {
        errno = os_file_empty(recorder->file);
        if (errno != 0)
            return BOBBIN_INVALID;
    }
    if (ring_file_start(recorder))
        return BOBBIN_OK;
    if (request->path)
        os_file_close(recorder->file);
    return BOBBIN_NO_RESOURCES;
}

/* Reserves the pool's one trace, so that a second start does not truncate a file for nothing. */
static bobbin_status trace_reserve(bobbin_pool *pool)
{
    pool_lock(pool);
    bobbin_status status = pool_state(pool) >= BOBBIN_STATE_TIDYING              ? BOBBIN_SHUTDOWN
                           : pool->tracing.recorder || pool->tracing.is_reserved ? BOBBIN_BUSY
                                                                                 : BOBBIN_OK;
    if (status == BOBBIN_OK) {
        pool->tracing.is_reserved = true;
        count_enter(&pool->lifecycle.calls);
    }
    pool_unlock(pool);
    return status;
}

/* With NULL it only gives up the reservation. */
static void trace_install(bobbin_pool *pool, struct recorder *recorder)
{
    pool_lock(pool);
    pool->tracing.is_reserved = false;
    count_leave_locked(&pool->lifecycle.calls);
    if (recorder) {
        pool->tracing.recorder = recorder;
        pool->tracing.finish = trace_finish_at_termination;
        probes_trace_to(&pool->probes, recorder->ring);
    }
    settle_and_unlock(pool);
}

bobbin_status trace_start(bobbin_pool *pool, struct trace_request request)
{
    bobbin_status status = trace_reserve(pool);
    if (status != BOBBIN_OK)
        return status;
    struct recorder *recorder = recorder_new(pool, &request);
    status = recorder ? recorder_open(recorder, &request) : BOBBIN_NO_RESOURCES;
    int error = errno;
    if (status != BOBBIN_OK)
        recorder_free(recorder);
    trace_install(pool, status == BOBBIN_OK ? recorder : NULL);
    errno = error;
    return status;
}

bobbin_status bobbin_trace_start(bobbin_pool *pool, const char *path, size_t capacity)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (!path) {
        errno = EINVAL;
        return BOBBIN_INVALID;
    }
    return trace_start(pool, (struct trace_request){.capacity = capacity, .path = path});
}

/* Termination waits for this, since the recorder uses parts of the pool. */
static int trace_write_and_unlock(bobbin_pool *pool, struct recorder *recorder)
{
    count_enter(&pool->lifecycle.calls);
    pool_unlock(pool);
    int error = recorder_finish(recorder);
    trace_install(pool, NULL);
    return error;
}

/* With the pool's lock. A worker may be writing the trace, and an exit() would cut that short. */
static void await_last_trace(bobbin_pool *pool)
{
    while (pool_state(pool) == BOBBIN_STATE_TIDYING && pool->tracing.is_reserved)
        event_wait_unlocking(&pool->lifecycle.changed, &pool->lock, BOBBIN_FOREVER, NULL);
}

bobbin_status trace_stop(bobbin_pool *pool, enum trace_owner who)
{
    pool_ref(pool);
    pool_lock(pool);
    await_last_trace(pool);
    struct recorder *recorder = pool->tracing.recorder;
    recorder =
        recorder && (who == TRACE_OF_PROGRAM || who == recorder->owner) ? trace_end(pool) : NULL;
    bool exists = recorder || pool->tracing.last_is_written;
    int error = pool->tracing.last_error;
    if (recorder)
        error = trace_write_and_unlock(pool, recorder);
    else
        pool_unlock(pool);
    pool_unref(pool);
    if (error != 0)
        errno = error;
    return !exists ? BOBBIN_EMPTY : error == 0 ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}

bobbin_status bobbin_trace_stop(bobbin_pool *pool)
{
    return pool_is_usable(pool) ? trace_stop(pool, TRACE_OF_PROGRAM) : pool_why_unusable(pool);
}
