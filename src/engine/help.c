#include "engine/help.h"

/* With the group's lock. */
static bool stack_fills_limit(const bobbin_group *group, size_t most_frames)
{
    unsigned turns = 0;
    const bobbin_future *counted = NULL;
    for (const struct frame *frame = this_thread()->frame; frame && most_frames > 0;
         frame = frame->outer, most_frames--) {
        /* A task's forks and loops have frames of their own, just above the task's. */
        const struct frame *root = frame->root;
        if (root && root->group == group && root->task != counted && root->task->has_turn) {
            counted = root->task;
            turns++;
        }
    }
    return turns == group->limit;
}

bool waiting_deadlocks(const struct waiting *wait, bobbin_future *header)
{
    bobbin_pool *pool = pool_owning(header);
    size_t most_frames = wait_frames_to_search(wait);
    enum place place = header_place(header);
    if (place >= PLACE_TAKEN && stack_has(header, NULL, most_frames))
        return true;
    if (place == PLACE_SCHEDULED && holds_up_timers(pool))
        return true;
    if (place != PLACE_TAKEN && caller_is_draining(pool))
        return true;
    bobbin_group *group = header_group(header);
    if (place > PLACE_HELD || !group || group->limit == 0)
        return false;
    group_lock(group);
    bool is_stuck = header_place(header) <= PLACE_HELD && stack_fills_limit(group, most_frames);
    group_unlock(group);
    return is_stuck;
}

static bool has_scheduled_member(bobbin_group *group)
{
    LIST_FOR_EACH (link, &group->aside) {
        if (header_place(CONTAINER_OF(link, struct membership, link)->header) == PLACE_SCHEDULED)
            return true;
    }
    return false;
}

bool waiting_for_group_deadlocks(const struct waiting *wait, bobbin_group *group)
{
    bobbin_pool *pool = pool_of_group(group);
    return stack_has(NULL, group, wait_frames_to_search(wait)) ||
           (holds_up_timers(pool) && has_scheduled_member(group)) ||
           (caller_is_draining(pool) && group_unended(group) != 0);
}

static void look_for_work(bobbin_pool *pool, bobbin_future *header, bool may_run, struct look *look)
{
    bobbin_group *group = header_group(header);
    task_lock(&pool->timers, header->parts, group);
    enum place place = header_place(header);
    look->has_orphan = place == PLACE_ORPHANED;
    if (group && group->limit != 0 && place > PLACE_DECIDED && place <= PLACE_QUEUED) {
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

bool help_with_task(struct waiting *wait, bobbin_future *header, struct look *look)
{
    /* The group's epoch must be read before asking whether to help, as the answer can change. */
    uint32_t epoch = wait->stall.group ? event_epoch(&wait->stall.group->changed) : 0;
    enum runner runner = wait_begin_help(wait);
    look_for_work(wait->pool, header, runner != RUNNER_NONE, look);
    look->epoch = epoch;
    wait_end_help(wait, runner, look->has_task ? &look->task : NULL);
    return look->has_task || (look->has_orphan && wait_adopt(wait, header, look->sleeps_on));
}
