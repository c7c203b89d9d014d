#include "engine/ancestors.h"

#include "engine/end.h"
#include "engine/help.h"
#include "engine/stack.h"
#include "graph/edges.h"
#include "graph/walk.h"

struct helping {
    struct waiting *wait;
    bobbin_future *task;
    bobbin_group *group;
    struct walk walk;
    bobbin_status status;
};

bool ancestors_need_help(const struct waiting *wait)
{
    return wait->deadline == BOBBIN_FOREVER && this_thread()->frame;
}

static bool helping_goes_on(struct helping *helping)
{
    if (!pool_is_usable(helping->wait->pool))
        helping->status = BOBBIN_WRONG_PROCESS;
    return helping->status == BOBBIN_EMPTY || helping->status == BOBBIN_BUSY;
}

static bool helping_reserve(struct helping *helping)
{
    if (!walk_reserve(&helping->walk))
        helping->status = BOBBIN_NO_RESOURCES;
    return helping->status != BOBBIN_NO_RESOURCES;
}

static void helping_pop(struct helping *helping)
{
    bobbin_future *header = helping->walk.path[--helping->walk.depth].header;
    if (header_drop_handle(header))
        header_dispose(header);
}

/* The oldest is pushed last, and so is visited first. */
static void push_waiting_members(struct helping *helping, bobbin_group *group, bool are_needed)
{
    bool any_waits = false;
    group_lock(group);
    for (struct link *link = group->aside.prev; link != &group->aside; link = link->prev) {
        bobbin_future *member = CONTAINER_OF(link, struct membership, link)->header;
        if (header_place(member) > PLACE_DECIDED)
            continue;
        any_waits = true;
        if (helping_reserve(helping) && header_try_to_add_handle(member))
            walk_push(&helping->walk, member, are_needed);
    }
    group->waits_for_outsiders &= any_waits;
    group_unlock(group);
}

static bool run_a_member(struct waiting *wait, bobbin_group *group)
{
    enum runner runner = wait_begin_help(wait);
    struct entry task;
    group_lock(group);
    bool has_task = runner != RUNNER_NONE && group_claim(group, NULL, false, &task);
    bool has_orphan = group_has_orphan(group);
    group_unlock(group);
    wait_end_help(wait, runner, has_task ? &task : NULL);
    return has_task || (has_orphan && wait_adopt(wait, NULL, group));
}

/* False if waiting for the group would deadlock. */
static bool follow_group(const struct waiting *wait, const struct visit_point *at,
                         bobbin_group *group)
{
    group_lock(group);
    if (wait->is_prepared)
        group_set_flag(group, GROUP_IS_FOLLOWED, true);
    bool deadlocks = (at->is_needed || holds_up_timers(pool_of_group(group))) &&
                     waiting_for_group_deadlocks(wait, group);
    group_unlock(group);
    return !deadlocks;
}

static void visit_promise(struct helping *helping, struct visit_point *at)
{
    bobbin_group *group = promise_of(at->header)->group;
    if (!group || at->has_begun || !header_is_waiting(at->header)) {
        helping_pop(helping);
    } else if (!follow_group(helping->wait, at, group)) {
        helping->status = BOBBIN_DEADLOCK;
    } else if (pool_of_group(group) == helping->wait->pool && run_a_member(helping->wait, group)) {
        helping->status = BOBBIN_BUSY;
    } else {
        at->has_begun = true;
        if (walk_see(&helping->walk, group))
            push_waiting_members(helping, group, at->is_needed);
    }
}

/* False if it has no source left to visit. */
static bool push_next_source(struct helping *helping, struct visit_point *at)
{
    if (!header_is_waiting(at->header) || (!at->has_begun && !walk_see(&helping->walk, at->header)))
        return false;
    at->has_begun = true;
    bobbin_future *source = sources_next(at->header, &at->next_source);
    if (source)
        walk_push(&helping->walk, source,
                  at->is_needed && header_after_mode(at->header) != BOBBIN_AFTER_ANY);
    return source != NULL;
}

static void visit_task(struct helping *helping, struct visit_point *at)
{
    bobbin_future *header = at->header;
    bobbin_pool *pool = pool_owning(header);
    struct look look = {0};
    if (push_next_source(helping, at))
        return;
    header_await_move(header);
    /* One that the walk could do without may yet be the only source to succeed. */
    bool awaits_caller = header_place(header) == PLACE_SCHEDULED && holds_up_timers(pool);
    if ((at->is_needed || awaits_caller) && !header_has_ended(header) &&
        waiting_deadlocks(helping->wait, header))
        helping->status = BOBBIN_DEADLOCK;
    else if (pool == helping->wait->pool && !header_has_ended(header) &&
             help_with_task(helping->wait, header, &look))
        helping->status = BOBBIN_BUSY;
    else
        helping_pop(helping);
}

/* A walk from a task stops once that has moved on: the rest is no longer what it waits for. */
static void helping_walk(void *subject)
{
    struct helping *helping = subject;
    struct walk *walk = &helping->walk;
    if (helping->group)
        push_waiting_members(helping, helping->group,
                             helping->group->collect == BOBBIN_COLLECT_NONE);
    else if (helping_reserve(helping) && header_try_to_add_handle(helping->task))
        walk_push(walk, helping->task, true);
    while (walk->depth != 0 && helping_goes_on(helping) && helping_reserve(helping)) {
        struct visit_point *at = &walk->path[walk->depth - 1];
        if (helping->task && !header_is_waiting(helping->task)) {
            helping->status = BOBBIN_BUSY;
            return;
        }
        if (at->header->parts & IS_PROMISE)
            visit_promise(helping, at);
        else
            visit_task(helping, at);
    }
}

static void helping_end(void *subject)
{
    struct helping *helping = subject;
    while (helping->walk.depth != 0 && pool_is_usable(helping->wait->pool))
        helping_pop(helping);
    walk_free(&helping->walk);
}

bobbin_status ancestors_help(struct waiting *wait, bobbin_future *task, bobbin_group *group)
{
    struct helping helping = {.wait = wait, .task = task, .group = group, .status = BOBBIN_EMPTY};
    if (wait->is_prepared)
        store_seq_cst(&wait->pool->idle.has_helper, true);
    call_finally(helping_walk, helping_end, &helping);
    return pool_is_usable(wait->pool) ? helping.status : BOBBIN_WRONG_PROCESS;
}
