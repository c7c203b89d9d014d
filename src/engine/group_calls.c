#include "engine/group_calls.h"

#include "core/deadline.h"
#include "engine/ancestors.h"
#include "engine/end.h"
#include "engine/help.h"
#include "engine/stack.h"
#include "engine/wait.h"
#include "group/plain.h"

/* A destroy cannot fail, and nothing tells of memory that has been freed. */
#define WAIT_FOR_MEMORY BOBBIN_MS(1)

enum {
    MOST_SCANS = 16
};

enum goal {
    GOAL_RESULT,
    GOAL_NEXT,
    GOAL_EMPTY
};

struct group_call {
    bobbin_group *group;
    enum goal goal;
    bobbin_status status; /* BOBBIN_BUSY until the call is over */
    struct waiting wait;
    bool has_requested;
    struct group_result result;
    bobbin_future *collected;
};

/* With the group's lock. */

/* BOBBIN_BUSY if it has yet to be reached. */
static bobbin_status check_goal(struct group_call *call)
{
    bobbin_group *group = call->group;
    if (call->goal == GOAL_NEXT) {
        call->collected = group_collect(group);
        if (call->collected || group_pending(group) == 0)
            return call->collected ? BOBBIN_OK : BOBBIN_EMPTY;
    }
    if (call->goal == GOAL_EMPTY && group_unended(group) == 0)
        return BOBBIN_OK;
    if (call->goal == GOAL_RESULT) {
        if (!call->has_requested)
            group_request_result(group, &call->result);
        call->has_requested = true;
        call->result.away = false;
        group_give_results(group);
        if (call->result.given)
            return BOBBIN_OK;
    }
    if (waiting_for_group_deadlocks(&call->wait, group))
        return BOBBIN_DEADLOCK;
    return deadline_passed(call->wait.deadline) ? BOBBIN_TIMEOUT : BOBBIN_BUSY;
}

static bool claim_next_in_order(bobbin_group *group, struct entry *task)
{
    bobbin_future *next = group->first_to_collect;
    enum place place = header_place(next);
    if (group->limit != 0)
        return (place == PLACE_HELD || place == PLACE_QUEUED) &&
               group_claim(group, next, false, task);
    *task = entry_for_header(next);
    return queue_claim(group->groups->dispatcher.queue, next, true);
}

static bool claim_towards_goal(struct group_call *call, struct entry *task)
{
    bobbin_group *group = call->group;
    if (call->goal == GOAL_NEXT && group->collect == BOBBIN_COLLECT_IN_ORDER)
        return claim_next_in_order(group, task);
    /* As completed, a member that is running elsewhere might end first, and be kept waiting. */
    return group_claim(group, NULL, call->goal == GOAL_NEXT, task);
}

static void watch_goal(struct group_call *call, bool may_run)
{
    /* The timer thread must give up if a member is scheduled. */
    bool follows_members = may_run || holds_up_timers(call->wait.pool);
    unsigned interest = GROUP_ORPHAN | GROUP_FINISHED | (follows_members ? GROUP_MOVEMENT : 0);
    group_watch(call->group, call->goal == GOAL_NEXT ? interest | GROUP_COLLECTABLE : interest);
    if (may_run && call->wait.is_prepared)
        group_set_flag(call->group, GROUP_HAS_HELPER, true);
}

/* With no lock. */

struct group_epoch {
    bobbin_group *group;
    uint32_t epoch;
};

static bool group_has_changed(void *subject)
{
    const struct group_epoch *seen = subject;
    return event_epoch(&seen->group->changed) != seen->epoch;
}

static void await_change(struct waiting *wait, struct group_epoch seen)
{
    if (wait->is_prepared)
        event_wait(&seen.group->changed, seen.epoch, wait->deadline, NULL);
    else if (!spin_until(pool_spin(wait->pool, &this_thread()->result_spin), group_has_changed,
                         &seen))
        wait_prepare(wait);
}

static void help_outside(struct group_call *call, struct group_epoch seen)
{
    bobbin_status status = ancestors_help(&call->wait, NULL, call->group);
    if (status == BOBBIN_EMPTY)
        await_change(&call->wait, seen);
    else if (status == BOBBIN_NO_RESOURCES && call->goal == GOAL_EMPTY)
        os_nap(WAIT_FOR_MEMORY);
    else
        call->status = status;
}

static void work_towards_goal(struct group_call *call)
{
    bobbin_group *group = call->group;
    struct group_epoch seen = {group, event_epoch(&group->changed)};
    enum runner runner = wait_begin_help(&call->wait);
    struct entry task;
    group_lock(group);
    call->status = check_goal(call);
    bool goes_on = call->status == BOBBIN_BUSY;
    if (goes_on)
        watch_goal(call, runner != RUNNER_NONE);
    bool has_task = goes_on && runner != RUNNER_NONE && claim_towards_goal(call, &task);
    bool has_orphan = goes_on && group_has_orphan(group);
    bool looks_outside = goes_on && !has_task && !has_orphan && group->waits_for_outsiders &&
                         ancestors_need_help(&call->wait);
    call->result.away = has_task || has_orphan || looks_outside;
    group_unlock(group);

    wait_end_help(&call->wait, runner, has_task ? &task : NULL);
    if (has_orphan && !has_task)
        wait_adopt(&call->wait, NULL, group);
    else if (looks_outside)
        help_outside(call, seen);
    else if (goes_on && !has_task)
        await_change(&call->wait, seen);
}

static void group_call_work(void *subject)
{
    struct group_call *call = subject;
    while (call->status == BOBBIN_BUSY) {
        work_towards_goal(call);
        if (!pool_is_usable(call->wait.pool))
            call->status = BOBBIN_WRONG_PROCESS;
    }
}

static void group_call_end(void *subject)
{
    struct group_call *call = subject;
    if (!pool_is_usable(call->wait.pool))
        return;
    wait_unprepare(&call->wait);
    if (call->has_requested && call->status != BOBBIN_OK) {
        group_lock(call->group);
        group_withdraw_result(call->group, &call->result);
        /* The answer may have come after all. */
        if (call->result.given)
            call->status = BOBBIN_OK;
        group_unlock(call->group);
    }
    group_unref(call->group);
}

static void group_call_init(struct group_call *call, bobbin_group *group, enum goal goal,
                            int64_t timeout)
{
    call->group = group;
    call->goal = goal;
    call->status = BOBBIN_BUSY;
    call->has_requested = false;
    call->result = (struct group_result){0};
    call->collected = NULL;
    wait_init(&call->wait, pool_of_group(group), NULL, group, timeout);
    group_ref(group);
}

bobbin_status group_call_wait(bobbin_group *group, int64_t timeout, int *result)
{
    struct group_call call;
    group_call_init(&call, group, GOAL_RESULT, timeout);
    call_finally(group_call_work, group_call_end, &call);
    if (call.status != BOBBIN_OK)
        return call.status;
    if (result)
        *result = call.result.result;
    return call.result.status;
}

bobbin_status group_call_next(bobbin_group *group, int64_t timeout, bobbin_future **ended)
{
    struct group_call call;
    group_call_init(&call, group, GOAL_NEXT, timeout);
    call_finally(group_call_work, group_call_end, &call);
    *ended = call.collected;
    return call.status;
}

bobbin_status group_call_future(bobbin_group *group, bobbin_future **future)
{
    bobbin_promise *promise = promise_new(group);
    if (!promise)
        return BOBBIN_NO_RESOURCES;
    *future = &promise->header;
    struct effects effects = effects_begin(pool_of_group(group));
    group_lock(group);
    group_request_future(group, &promise->answer, &effects);
    group_unlock(group);
    effects_end(pool_of_group(group), &effects);
    return BOBBIN_OK;
}

static void change_group(struct group_call *call, void (*change)(bobbin_group *, struct effects *))
{
    struct effects effects = effects_begin(call->wait.pool);
    group_lock(call->group);
    change(call->group, &effects);
    group_finish_and_unlock(call->group, &effects);
    effects_end(call->wait.pool, &effects);
}

static void cancel_steps(void *call)
{
    change_group(call, group_cancel);
}

void group_call_cancel(bobbin_group *group)
{
    struct group_call call;
    group_call_init(&call, group, GOAL_EMPTY, 0);
    call_finally(cancel_steps, group_call_end, &call);
}

static void close_steps(void *subject)
{
    struct group_call *call = subject;
    change_group(call, group_close);
    if (call->wait.deadline != DEADLINE_PASSED && pool_is_usable(call->wait.pool))
        group_call_work(call);
}

void group_call_close(bobbin_group *group, bool waits)
{
    struct group_call call;
    group_call_init(&call, group, GOAL_EMPTY, waits ? BOBBIN_FOREVER : 0);
    call_finally(close_steps, group_call_end, &call);
}

/* With the pool's lock. The acquires pair with the releases in end.c. */
static size_t owed_by(struct worker *worker, const bobbin_group *group)
{
    for (unsigned turns = 0;; spin_or_nap(&turns)) {
        unsigned owed = load_acquire(&worker->owed);
        if (load_acquire(&worker->owed_to) != group)
            return 0;
        if (owed != OWED_IS_BEING_PAID && owed == load_relaxed(&worker->owed))
            return owed;
    }
}

/* Workers may have run members that they have yet to tell the group of. While they keep telling it,
 * those still count: no figure would stay true for long. */
static size_t count_pending_plain(bobbin_group *group)
{
    bobbin_pool *pool = pool_of_group(group);
    for (unsigned scans = 0; scans < MOST_SCANS; scans++) {
        size_t owed = 0;
        size_t before = group_unended(group);
        pool_lock(pool);
        FOR_EACH_WORKER (worker, &pool->roster)
            owed += owed_by(worker, group);
        pool_unlock(pool);
        size_t after = group_unended(group);
        /* If it has fallen, some of what was owed may have been paid. */
        if (after >= before && after >= owed)
            return after - owed;
    }
    return group_unended(group);
}

size_t group_count_pending(bobbin_group *group)
{
    if (plain_has_members(group))
        return count_pending_plain(group);
    group_lock(group);
    size_t pending = group_pending(group);
    group_unlock(group);
    return pending;
}
