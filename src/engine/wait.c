#include "engine/wait.h"

#include "core/deadline.h"
#include "engine/end.h"
#include "engine/run.h"

ALWAYS_INLINE void wait_init(struct waiting *wait, bobbin_pool *pool, bobbin_future *task,
                             bobbin_group *group, int64_t timeout)
{
    wait->pool = pool;
    wait->deadline = deadline_in(timeout);
    wait->is_prepared = wait->has_spun = false;
    wait->stall.task = task;
    wait->stall.group = group;
    wait->stall.far_pool = NULL;
    wait->stall.frame = NULL;
}

void wait_prepare(struct waiting *wait)
{
    wait->is_prepared = true;
    orphan_dropped_tasks();
    wait->stall.pool = wait->pool;
    wait->stall.latch = NULL;
    wait->stall.room = NULL;
    wait->stall.search = 0;
    if (wait->deadline == BOBBIN_FOREVER)
        stall_begin(&wait->stall);
}

void wait_unprepare(struct waiting *wait)
{
    wait->is_prepared = false;
    stall_end(&wait->stall);
}

enum runner wait_begin_help(struct waiting *wait)
{
    if (wait->deadline == BOBBIN_FOREVER && own_worker(wait->pool))
        return RUNNER_HELPER;
    return stall_begin_rescue(&wait->stall) ? RUNNER_OUTSIDER : RUNNER_NONE;
}

void wait_end_help(struct waiting *wait, enum runner runner, struct entry *task)
{
    if (runner == RUNNER_OUTSIDER)
        stall_end_rescue(&wait->stall, task != NULL);
    if (!task)
        return;
    wait_unprepare(wait);
    run_nested(wait->pool, task, runner);
}

bool wait_adopt(struct waiting *wait, bobbin_future *task, bobbin_group *group)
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
    const struct frame *frame = this_thread()->drains != 0 ? this_thread()->frame : NULL;
    while (frame && !(frame->is_draining && frame->pool == pool))
        frame = frame->outer;
    return frame != NULL;
}
