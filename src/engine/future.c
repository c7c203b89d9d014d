#include "engine/future.h"

#include "core/deadline.h"
#include "engine/end.h"
#include "engine/wait.h"

/* With the group's lock. */
static bool stack_fills_limit(const bobbin_group *group)
{
    unsigned turns = 0;
    const bobbin_future *counted = NULL;
    for (const struct frame *frame = this_thread()->frame; frame; frame = frame->outer) {
        /* A task's forks and loops have frames of their own, just above the task's. */
        const struct frame *root = frame->root;
        if (root && root->group == group && root->task != counted && root->task->has_turn) {
            counted = root->task;
            turns++;
        }
    }
    return turns == group->limit;
}

/* Whether the task cannot end until the caller has returned. */
static bool waiting_deadlocks(bobbin_pool *pool, bobbin_future *header)
{
    enum place place = header_place(header);
    if (place >= PLACE_TAKEN && stack_has(header, NULL, SIZE_MAX))
        return true;
    if (place == PLACE_SCHEDULED && holds_up_timers(pool))
        return true;
    if (place != PLACE_TAKEN && caller_is_draining(pool))
        return true;
    bobbin_group *group = header_group(header);
    if (place > PLACE_HELD || !group || group->limit == 0)
        return false;
    group_lock(group);
    bool is_stuck = header_place(header) <= PLACE_HELD && stack_fills_limit(group);
    group_unlock(group);
    return is_stuck;
}

/* What one look at the task has found. */
struct look {
    bool has_task, has_orphan;
    bobbin_group *sleeps_on; /* if what is ahead of it there may move first */
    uint32_t epoch;
    struct entry task;
};

static void look_for_work(bobbin_pool *pool, bobbin_future *header, bool may_run, struct look *look)
{
    bobbin_group *group = header_group(header);
    task_lock(&pool->timers, header->parts, group);
    enum place place = header_place(header);
    look->has_orphan = place == PLACE_ORPHANED;
    if (group && group->limit != 0 && place <= PLACE_QUEUED) {
        look->sleeps_on = group;
        look->epoch = group_watch(group, GROUP_MOVEMENT | GROUP_ORPHAN);
        look->has_orphan = group_has_orphan(group);
        look->has_task =
            may_run && place != PLACE_SCHEDULED && group_claim(group, header, false, &look->task);
    } else if (may_run && queue_claim(&pool->queue, header, true)) {
        look->has_task = true;
        look->task = entry_for_header(header);
    }
    task_unlock(&pool->timers, header->parts, group);
}

/* True if it ran or ended a task. */
static bool help_with_task(struct wait *wait, bobbin_future *header, struct look *look)
{
    /* The group's epoch must be read before asking whether to help, as the answer can change. */
    uint32_t epoch = wait->stall.group ? event_epoch(&wait->stall.group->changed) : 0;
    enum runner runner = wait_begin_help(wait);
    look_for_work(wait->pool, header, runner != RUNNER_NONE, look);
    look->epoch = epoch;
    wait_end_help(wait, runner, look->has_task ? &look->task : NULL);
    return look->has_task || (look->has_orphan && wait_adopt(wait, header, look->sleeps_on));
}

static bool task_has_ended(void *header)
{
    return header_has_ended(header);
}

/* BOBBIN_BUSY if it must look again. */
static bobbin_status await_once(struct wait *wait, bobbin_future *header)
{
    bool is_pool_code = this_thread()->frame != NULL;
    uint32_t watched = wait->is_prepared ? header_watch(header) : 0;
    struct look look;
    look.has_task = false;
    look.sleeps_on = NULL;
    if (is_pool_code && waiting_deadlocks(wait->pool, header))
        return BOBBIN_DEADLOCK;
    if (wait->deadline == DEADLINE_PASSED)
        return BOBBIN_TIMEOUT;
    if (is_pool_code || wait->is_prepared ? help_with_task(wait, header, &look) : false)
        return BOBBIN_BUSY;
    if (!wait->has_spun) {
        wait->has_spun = true;
        if (spin_until(pool_spin(wait->pool, &this_thread()->result_spin), task_has_ended, header))
            return BOBBIN_BUSY;
    }
    if (!wait->is_prepared) {
        wait_prepare(wait);
        return BOBBIN_BUSY;
    }
    /* The task may have moved before its group was watched. */
    if (look.sleeps_on && is_pool_code && waiting_deadlocks(wait->pool, header))
        return BOBBIN_DEADLOCK;
    bool in_time = look.sleeps_on && is_pool_code
                       ? event_wait(&look.sleeps_on->changed, look.epoch, wait->deadline, NULL)
                       : header_sleep(header, watched, wait->deadline);
    return in_time ? BOBBIN_BUSY : BOBBIN_TIMEOUT;
}

bobbin_status future_await(bobbin_pool *pool, bobbin_future *header, int64_t timeout)
{
    struct wait wait;
    wait_init(&wait, pool, header, header_group(header), timeout);
    bobbin_status status = BOBBIN_BUSY;
    while (status == BOBBIN_BUSY && !header_has_ended(header)) {
        if (!pool_is_usable(pool))
            return BOBBIN_WRONG_PROCESS;
        status = await_once(&wait, header);
    }
    wait_unprepare(&wait);
    return header_has_ended(header) ? BOBBIN_OK : status;
}

bobbin_status future_cancel(bobbin_pool *pool, bobbin_future *header)
{
    if (header_has_ended(header))
        return BOBBIN_ENDED;
    bobbin_group *group = header_group(header);
    struct effects effects = effects_begin(pool);
    task_lock(&pool->timers, header->parts, group);
    bool dropped = task_cancel(&pool->timers, header, BOBBIN_CANCELLED, &effects);
    task_unlock(&pool->timers, header->parts, group);
    effects_end(pool, &effects);
    return dropped ? BOBBIN_OK : BOBBIN_BUSY;
}
