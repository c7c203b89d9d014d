#include "engine/stall.h"

static void stalls_wake(bobbin_pool *pool, bool workers_too)
{
    assert(lock_is_held(&pool->lock));
    LIST_FOR_EACH (link, &pool->stalls.list) {
        const struct stall *stall = CONTAINER_OF(link, struct stall, link);
        if (stall->is_worker && !workers_too)
            continue;
        if (stall->task)
            header_signal(stall->task);
        if (stall->group)
            event_signal(&stall->group->changed);
    }
}

static bool every_worker_is_stalled(bobbin_pool *pool)
{
    return pool->stalls.workers >= roster_threads(&pool->roster);
}

void stalls_wake_if_starved(bobbin_pool *pool)
{
    if (pool->stalls.others != 0 && every_worker_is_stalled(pool))
        stalls_wake(pool, false);
}

void stalls_wake_all(bobbin_pool *pool)
{
    stalls_wake(pool, true);
}

void stall_begin(bobbin_pool *pool, struct stall *stall)
{
    stall->is_listed = true;
    stall->is_worker = own_worker(pool) != NULL;
    list_append(&pool->stalls.list, &stall->link);
    ++*(stall->is_worker ? &pool->stalls.workers : &pool->stalls.others);
    if (stall->is_worker)
        stalls_wake_if_starved(pool);
}

void stall_end(bobbin_pool *pool, struct stall *stall)
{
    list_remove(&stall->link);
    stall->is_listed = false;
    --*(stall->is_worker ? &pool->stalls.workers : &pool->stalls.others);
}

bool workers_wait_for_caller(bobbin_pool *pool)
{
    if (!every_worker_is_stalled(pool))
        return false;
    /* What they wait for may be a timer. */
    if (holds_up_timers(pool))
        return true;
    LIST_FOR_EACH (link, &pool->stalls.list) {
        const struct stall *stall = CONTAINER_OF(link, struct stall, link);
        if (stall->is_worker && stack_has(stall->task, stall->group, SIZE_MAX))
            return true;
    }
    return false;
}
