#include "parallel/branch.h"

#include "engine/blocking.h"
#include "engine/interrupt.h"
#include "engine/room.h"
#include "engine/settle.h"

ALWAYS_INLINE void branch_begin(struct frame *frame, bobbin_pool *pool, struct caller caller,
                                struct frame *root, struct latch *within)
{
    frame_push(frame, pool, caller);
    frame->root = root;
    frame->within = within;
    frame->stage = STAGE_RUN;
}

ALWAYS_INLINE void branch_begin_here(struct frame *frame, bobbin_pool *pool)
{
    const struct frame *outer = this_thread()->frame;
    branch_begin(frame, pool, pool_caller(pool), outer ? outer->root : NULL,
                 outer && outer->pool == pool ? outer->within : NULL);
}

ALWAYS_INLINE void branch_end(struct frame *frame)
{
    frame_end_blocks(frame, UINT_MAX);
    listener_stop(&frame->on_cancel);
    frame_pop(frame);
}

/* In a pool that could grow, a submitter may just have counted on this worker. One that had a queue
 * to fill first settles too, so then either it finds the worker busy, or this finds its task. */
static void leave_tasks_to_others(bobbin_pool *pool)
{
    if (load_relaxed(&pool->queue.least_pass) == PASS_NOBODY &&
        (load_relaxed(&pool->queue.bound) == 0 || queue_has_work(&pool->queue)))
        settle(pool);
}

void theft_begin(struct theft *theft, struct worker *worker, bool is_idle, struct frame *root,
                 struct latch *within, os_fp_mode fp_mode)
{
    bobbin_pool *pool = worker->pool;
    theft->was_idle = is_idle;
    if (is_idle) {
        bool was_searching = worker_activity(worker) == ACTIVITY_SEARCHING;
        idle_become_busy(&pool->idle, worker);
        if (was_searching)
            pool_ensure_searcher(pool);
        leave_tasks_to_others(pool);
    }
    count_one(worker->caller, COUNT_STEALS);
    branch_begin(&theft->frame, pool, worker->caller, root, within);
    theft->own_fp_mode = fp_mode_switch(fp_mode);
    if (UNLIKELY(probes_observing(&pool->probes)))
        probe_begin(&theft->frame.probe, &pool->probes, &worker->probe, NULL, is_idle);
}

void theft_end(struct theft *theft, struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    if (UNLIKELY(theft->frame.probe.observing))
        probe_end(&theft->frame.probe, &pool->probes, BOBBIN_OK, theft->frame.has_forked);
    fp_mode_switch(theft->own_fp_mode);
    branch_end(&theft->frame);
    if (theft->was_idle) {
        idle_become_free(&pool->idle, worker);
        room_note_change(pool);
    }
}

ALWAYS_INLINE bool caller_may_share_through(bobbin_pool *pool)
{
    if (!pool_is_usable(pool) || pool_state(pool) >= BOBBIN_STATE_TIDYING)
        return false;
    /* Work shared from a thread_exit hook would start a thread, whose hook would share more. */
    const struct worker *worker = own_worker(pool);
    return !worker || !worker->is_retired;
}

ALWAYS_INLINE enum sharer sharer_enter(bobbin_pool *pool)
{
    if (!caller_may_share_through(pool))
        return SHARER_NONE;
    /* The pool's own code keeps it from terminating already. */
    if (called_by_pool(pool))
        return SHARER_OWN_CODE;
    if (LIKELY(!count_enter(&pool->lifecycle.calls)))
        return SHARER_OUTSIDER;
    pool_leave(pool, &pool->lifecycle.calls);
    return SHARER_NONE;
}

ALWAYS_INLINE void sharer_leave(bobbin_pool *pool, enum sharer sharer)
{
    if (sharer == SHARER_OUTSIDER && pool_is_usable(pool))
        pool_leave(pool, &pool->lifecycle.calls);
}
