/* Starting and stopping traces. */
#include "engine/frame.h"
#include "engine/settle.h"
#include "observe/trace_file.h"

#include <errno.h>
#include <string.h>

/* A model checker asks for fewer. */
#ifndef DEFAULT_TRACE_CAPACITY
#define DEFAULT_TRACE_CAPACITY (1 << 21)
#endif

static int trace_write_and_free(struct trace_buffer *trace)
{
    int error = trace_file_write(trace);
    int close_error = os_file_close(trace->file);
    os_free(trace);
    return error != 0 ? error : close_error;
}

/* With the pool's lock. Returns what was being recorded, or NULL. The pool's trace stays reserved
 * until that has been written. */
static struct trace_buffer *trace_end(bobbin_pool *pool)
{
    struct trace_buffer *trace = probes_change_trace(&pool->probes, NULL);
    if (trace)
        pool->tracing.is_reserved = true;
    return trace;
}

/* A stop may be waiting for the outcome, and must not have to wait for the `terminated` hook. */
static void trace_finish_at_termination(bobbin_pool *pool)
{
    struct trace_buffer *trace = trace_end(pool);
    if (!trace)
        return;
    this_thread()->finishes_trace_of = pool;
    pool_unlock(pool);
    int error = trace_write_and_free(trace);
    pool_lock(pool);
    this_thread()->finishes_trace_of = NULL;
    pool->tracing.is_reserved = false;
    pool->tracing.last_is_written = true;
    pool->tracing.last_error = error;
    event_signal(&pool->lifecycle.changed);
}

/* The name is copied after the events. Their pages are not touched until they are used. */
static struct trace_buffer *trace_new(bobbin_pool *pool, size_t capacity)
{
    size_t name_size = strlen(pool_name(pool)) + 1;
    if (!probes_prepare(&pool->probes) ||
        capacity >
            (PTRDIFF_MAX - sizeof(struct trace_buffer) - name_size) / sizeof(struct trace_event))
        return NULL;
    struct trace_buffer *trace =
        os_allocate(sizeof *trace + capacity * sizeof(struct trace_event) + name_size);
    if (!trace)
        return NULL;
    memset(trace, 0, sizeof *trace);
    trace->pool_name = memcpy(&trace->events[capacity], pool_name(pool), name_size);
    trace->cpus = pool->cpus;
    trace->capacity = capacity;
    return trace;
}

/* Reserves the pool's one trace, so that a second start does not truncate a file for nothing. */
static bobbin_status trace_reserve(bobbin_pool *pool)
{
    pool_lock(pool);
    bobbin_status status =
        pool_state(pool) >= BOBBIN_STATE_TIDYING ? BOBBIN_SHUTDOWN
        : (probes_observing(&pool->probes) & OBSERVING_TRACE) || pool->tracing.is_reserved
            ? BOBBIN_BUSY
            : BOBBIN_OK;
    if (status == BOBBIN_OK) {
        pool->tracing.is_reserved = true;
        count_enter(&pool->lifecycle.calls);
    }
    pool_unlock(pool);
    return status;
}

/* With a NULL trace it only gives up the reservation. */
static void trace_install(bobbin_pool *pool, struct trace_buffer *trace)
{
    pool_lock(pool);
    pool->tracing.is_reserved = false;
    count_leave_locked(&pool->lifecycle.calls);
    if (trace) {
        trace->config = pool->config;
        trace->threads = roster_threads(&pool->roster);
        trace->began = os_now();
        pool->tracing.finish = trace_finish_at_termination;
        probes_change_trace(&pool->probes, trace);
    }
    settle_and_unlock(pool);
}

bobbin_status bobbin_trace_start(bobbin_pool *pool, const char *path, size_t capacity)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (!path) {
        errno = EINVAL;
        return BOBBIN_INVALID;
    }
    bobbin_status status = trace_reserve(pool);
    if (status != BOBBIN_OK)
        return status;
    struct trace_buffer *trace = trace_new(pool, capacity != 0 ? capacity : DEFAULT_TRACE_CAPACITY);
    int file = trace ? os_file_create(path) : -1;
    int error = errno;
    if (file >= 0) {
        trace->file = file;
        trace_install(pool, trace);
        return BOBBIN_OK;
    }
    status = trace ? BOBBIN_INVALID : BOBBIN_NO_RESOURCES;
    os_free(trace);
    trace_install(pool, NULL);
    errno = error;
    return status;
}

/* Termination waits for this, since task names need only outlive the pool. */
static int trace_write_and_unlock(bobbin_pool *pool, struct trace_buffer *trace)
{
    count_enter(&pool->lifecycle.calls);
    pool_unlock(pool);
    int error = trace_write_and_free(trace);
    trace_install(pool, NULL);
    return error;
}

/* With the pool's lock. A worker may be writing the trace, and an exit() would cut that short. */
static void await_last_trace(bobbin_pool *pool)
{
    while (pool_state(pool) == BOBBIN_STATE_TIDYING && pool->tracing.is_reserved)
        event_wait_unlocking(&pool->lifecycle.changed, &pool->lock, BOBBIN_FOREVER, NULL);
}

bobbin_status bobbin_trace_stop(bobbin_pool *pool)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    pool_ref(pool);
    pool_lock(pool);
    await_last_trace(pool);
    struct trace_buffer *trace = trace_end(pool);
    bool exists = trace || pool->tracing.last_is_written;
    int error = pool->tracing.last_error;
    if (trace)
        error = trace_write_and_unlock(pool, trace);
    else
        pool_unlock(pool);
    pool_unref(pool);
    if (error != 0)
        errno = error;
    return !exists ? BOBBIN_EMPTY : error == 0 ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}
