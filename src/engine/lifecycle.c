#include "engine/lifecycle.h"

#include "engine/registry.h"
#include "engine/stack.h"

/* The release pairs with the acquire in frame_is_cancelled. */
static void lifecycle_advance(bobbin_pool *pool, bobbin_state state)
{
    assert(lock_is_held(&pool->lock));
    if (pool_state(pool) < state)
        store_relaxed(&pool->lifecycle.state, (uint8_t)state);
    if (state == BOBBIN_STATE_STOP)
        store_release(&pool->lifecycle.was_stopped, true);
}

void lifecycle_close(bobbin_pool *pool, bobbin_state state, bool draining)
{
    lifecycle_advance(pool, state);
    pool->lifecycle.draining = draining;
    pool->lifecycle.paused = false;
    count_watch(&pool->lifecycle.calls, true);
    pool_watch_tasks_in_calls(pool, true);
    pool_update_queue_rules(pool);
}

void lifecycle_set_paused(bobbin_pool *pool, bool paused)
{
    pool->lifecycle.paused = paused && pool_state(pool) == BOBBIN_STATE_RUNNING;
    pool_update_queue_rules(pool);
}

bool lifecycle_detach(bobbin_pool *pool)
{
    pool->lifecycle.detached = true;
    return pool_state(pool) != BOBBIN_STATE_TERMINATED;
}

/* A call may be between two places with a task, so the calls are counted last. */
bool lifecycle_is_over(bobbin_pool *pool)
{
    struct lifecycle *lifecycle = &pool->lifecycle;
    bobbin_state state = pool_state(pool);
    return (state == BOBBIN_STATE_SHUTDOWN || state == BOBBIN_STATE_STOP) &&
           pool->roster.listed + pool->roster.starting + lifecycle->timer_threads == 0 &&
           !pool_has_unstarted(pool) && !pool_has_tasks_in_calls(pool) &&
           count_read(&lifecycle->calls) == 0;
}

void pool_dispose(bobbin_pool *pool)
{
    /* From a thread-local's destructor, the last thread may be waiting to join the caller. */
    if (pool->roster.has_unjoined && this_thread()->departed_from == pool)
        os_thread_detach(pool->roster.unjoined);
    else if (pool->roster.has_unjoined)
        os_thread_join(pool->roster.unjoined);
    registry_remove(pool);
    pool_free(pool);
}

static void become_terminated_and_unlock(bobbin_pool *pool)
{
    lifecycle_advance(pool, BOBBIN_STATE_TERMINATED);
    event_signal(&pool->lifecycle.changed);
    bool detached = pool->lifecycle.detached;
    pool_unlock(pool);
    if (detached)
        pool_dispose(pool);
}

static void call_terminated_hook(void *subject)
{
    struct frame *frame = subject;
    bobbin_pool *pool = frame->pool;
    frame_push(frame, pool, pool_caller(pool));
    pool->config.hooks.terminated(pool->config.hooks.context);
}

static void end_terminated_hook(void *subject)
{
    struct frame *frame = subject;
    frame_pop(frame);
    pool_lock(frame->pool);
    become_terminated_and_unlock(frame->pool);
}

void terminate_and_unlock(bobbin_pool *pool)
{
    lifecycle_advance(pool, BOBBIN_STATE_TIDYING);
    pool->lifecycle.draining = false;
    pool_update_queue_rules(pool);
    if (pool->tracing.finish)
        pool->tracing.finish(pool);
    if (!pool->config.hooks.terminated) {
        become_terminated_and_unlock(pool);
        return;
    }
    struct frame frame;
    frame.pool = pool;
    pool_unlock(pool);
    call_nested(call_terminated_hook, end_terminated_hook, &frame, false);
}
