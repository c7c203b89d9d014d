/* The calls on a pool as a whole. */
#include "engine/control.h"
#include "engine/end.h"
#include "engine/lifecycle.h"

static bool pool_is_stoppable(const bobbin_pool *pool)
{
    return pool_is_usable(pool) && !pool->is_shared;
}

static bobbin_status pool_why_unstoppable(const bobbin_pool *pool)
{
    return pool_is_usable(pool) ? BOBBIN_INVALID : pool_why_unusable(pool);
}

bobbin_status bobbin_prestart(bobbin_pool *pool, unsigned count)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    return pool_prestart(pool, count) ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}

void bobbin_pause(bobbin_pool *pool)
{
    if (pool_is_stoppable(pool))
        pool_set_paused(pool, true);
}

void bobbin_resume(bobbin_pool *pool)
{
    if (pool_is_usable(pool))
        pool_set_paused(pool, false);
}

bobbin_status bobbin_wait_idle(bobbin_pool *pool, int64_t timeout)
{
    return pool_is_usable(pool) ? pool_await(pool, true, timeout) : pool_why_unusable(pool);
}

bobbin_status bobbin_wait_terminated(bobbin_pool *pool, int64_t timeout)
{
    return pool_is_stoppable(pool) ? pool_await(pool, false, timeout) : pool_why_unstoppable(pool);
}

void bobbin_shutdown(bobbin_pool *pool)
{
    if (pool_is_stoppable(pool))
        pool_shutdown(pool);
}

size_t bobbin_shutdown_now(bobbin_pool *pool,
                           void (*unstarted)(void *context, const bobbin_task *task), void *context)
{
    return pool_is_stoppable(pool) ? pool_stop(pool, unstarted, context) : 0;
}

bobbin_status bobbin_drain(bobbin_pool *pool, int64_t timeout)
{
    if (!pool_is_stoppable(pool))
        return pool_why_unstoppable(pool);
    pool_ref(pool);
    bool draining = pool_begin_drain(pool);
    bobbin_status status = pool_await(pool, false, timeout);
    if (status == BOBBIN_TIMEOUT && draining)
        pool_stop(pool, NULL, NULL);
    pool_unref(pool);
    return status;
}

void bobbin_detach(bobbin_pool *pool)
{
    if (pool_is_stoppable(pool))
        pool_detach(pool);
}

void bobbin_destroy(bobbin_pool *pool)
{
    bobbin_status status = bobbin_drain(pool, BOBBIN_FOREVER);
    if (status == BOBBIN_OK)
        pool_dispose(pool);
    else if (status == BOBBIN_DEADLOCK)
        pool_detach(pool);
}

struct visit {
    void (*visit)(void *context, const bobbin_task *task);
    void *context;
};

static bool visit_and_keep(void *subject, struct entry *task, struct entry *in_block)
{
    const struct visit *visit = subject;
    bobbin_task shown = entry_task(task);
    (void)in_block;
    visit->visit(visit->context, &shown);
    return false;
}

void bobbin_each_queued(bobbin_pool *pool, void (*visit)(void *context, const bobbin_task *task),
                        void *context)
{
    if (pool_is_usable(pool) && visit)
        queue_filter(&pool->queue, visit_and_keep, &(struct visit){visit, context});
}

size_t bobbin_remove_if(bobbin_pool *pool, bool (*match)(void *context, const bobbin_task *task),
                        void *context)
{
    if (!pool_is_usable(pool) || !match)
        return 0;
    struct effects effects = effects_begin(pool);
    size_t removed = drop_queued(pool, match, context, BOBBIN_CANCELLED, &effects);
    effects_end(pool, &effects);
    return removed;
}
