#include "engine/wait.h"

#include "core/deadline.h"
#include "engine/end.h"
#include "engine/run.h"
#include "engine/settle.h"

ALWAYS_INLINE void wait_init(struct wait *wait, bobbin_pool *pool, bobbin_future *task,
                             bobbin_group *group, int64_t timeout)
{
    wait->pool = pool;
    wait->deadline = deadline_in(timeout);
    wait->is_prepared = wait->has_spun = false;
    wait->stall = (struct stall){.task = task, .group = group};
    wait->edge.to = NULL;
}

void wait_prepare(struct wait *wait)
{
    bobbin_pool *pool = wait->pool;
    wait->is_prepared = true;
    orphan_dropped_tasks();
    if (wait->deadline != BOBBIN_FOREVER)
        return;
    if (!called_by_pool(pool)) {
        edge_add(&wait->edge, pool, NULL);
        return;
    }
    pool_lock(pool);
    stall_begin(pool, &wait->stall);
    pool_unlock(pool);
}

void wait_unprepare(struct wait *wait)
{
    wait->is_prepared = false;
    edge_remove(&wait->edge);
    if (!wait->stall.is_listed)
        return;
    pool_lock(wait->pool);
    stall_end(wait->pool, &wait->stall);
    pool_unlock(wait->pool);
}

enum runner wait_begin_help(struct wait *wait)
{
    bobbin_pool *pool = wait->pool;
    if (wait->deadline == BOBBIN_FOREVER && own_worker(pool))
        return RUNNER_HELPER;
    if (!wait->stall.is_listed)
        return RUNNER_NONE;
    pool_lock(pool);
    bool must_help = workers_wait_for_caller(pool);
    pool_unlock(pool);
    if (!must_help)
        return RUNNER_NONE;
    count_enter(&pool->lifecycle.tasks_in_calls);
    return RUNNER_OUTSIDER;
}

void wait_end_help(struct wait *wait, enum runner runner, struct entry *task)
{
    if (task) {
        wait_unprepare(wait);
        run_nested(wait->pool, task, runner);
    } else if (runner == RUNNER_OUTSIDER &&
               !count_try_to_leave(&wait->pool->lifecycle.tasks_in_calls)) {
        /* Settling would wake this very wait, and the caller's own frame keeps the pool busy. */
        pool_lock(wait->pool);
        count_leave_locked(&wait->pool->lifecycle.tasks_in_calls);
        pool_unlock(wait->pool);
    }
}

bool wait_adopt(struct wait *wait, bobbin_future *task, bobbin_group *group)
{
    struct effects effects = effects_begin(wait->pool);
    bobbin_future *orphan = task && header_adopt(task) ? task : NULL;
    if (!orphan && group) {
        group_lock(group);
        orphan = group_adopt(group);
        group_unlock(group);
    }
    if (orphan)
        wait_unprepare(wait);
    effects.adopted = orphan;
    effects_end(wait->pool, &effects);
    return orphan != NULL;
}

bool caller_is_draining(bobbin_pool *pool)
{
    const struct frame *frame = pool_state(pool) >= BOBBIN_STATE_STOP ? this_thread()->frame : NULL;
    while (frame && !(frame->is_draining && frame->pool == pool))
        frame = frame->outer;
    return frame != NULL;
}
