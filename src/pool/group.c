/* The calls on groups. */
#include "core/deadline.h"
#include "pool/deadlock.h"
#include "pool/help.h"
#include "pool/visit.h"
#include "sched/drop.h"
#include "sched/memory.h"

#include <errno.h>

static bool group_is_usable(const bobbin_group *group)
{
    return group && pool_is_usable(group->pool);
}

static bobbin_status group_why_unusable(const bobbin_group *group)
{
    return pool_why_unusable(group ? group->pool : NULL);
}

bobbin_status bobbin_group_create(bobbin_group **group, bobbin_pool *pool,
                                  const bobbin_group_config *config)
{
    if (!group)
        return BOBBIN_INVALID;
    *group = NULL;
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (config && (unsigned)config->collect > BOBBIN_COLLECT_IN_ORDER)
        return BOBBIN_INVALID;
    *group = ledger_new(pool, config ? config : &(bobbin_group_config){0});
    if (!*group)
        return BOBBIN_NO_RESOURCES;
    pool_retain(pool);
    return BOBBIN_OK;
}

/* A call that may wait for a group. Its steps begin and end with the pool's lock held. */
struct group_call {
    bobbin_group *group;
    int64_t deadline;
    struct worker *helper;
    bobbin_status status;
    struct verdict verdict; /* listed while `link.next` is set and it is not given */
    bobbin_future *collected;
};

static void group_call_end_and_unlock(struct group_call *call)
{
    if (call->verdict.link.next && !call->verdict.given)
        list_remove(&call->verdict.link);
    visit_end_and_unlock(call->group);
}

/* A task that the caller was helping with has exited the thread. */
static void group_call_abandon(void *subject)
{
    struct group_call *call = subject;
    if (!group_is_usable(call->group))
        return;
    pool_lock(call->group->pool);
    group_call_end_and_unlock(call);
}

static struct group_call group_call(bobbin_group *group, int64_t timeout, void (*steps)(void *))
{
    if (!group_is_usable(group))
        return (struct group_call){.status = group_why_unusable(group)};
    struct group_call call = {.group = group,
                              .deadline = deadline_in(timeout),
                              .helper = helper_for(group->pool, timeout)};
    pool_lock(group->pool);
    visit_begin(group);
    if (call.helper)
        os_guard(steps, group_call_abandon, &call);
    else
        steps(&call);
    group_call_end_and_unlock(&call);
    return call;
}

/* Sleeps until there may be that news. False if time is up instead. */
static bool group_call_await(struct group_call *call, unsigned interest)
{
    if (deadline_passed(call->deadline)) {
        call->status = BOBBIN_TIMEOUT;
        return false;
    }
    visit_await(call->group, call->helper ? interest | GROUP_MOVEMENT : interest, call->deadline);
    return true;
}

static bool help_towards_finish(struct group_call *call)
{
    call->verdict.away = true;
    bool helped = help_with_group(call->helper, call->group, false);
    call->verdict.away = false;
    ledger_give_verdicts(call->group);
    return helped;
}

static bool work_towards_finish(struct group_call *call)
{
    return (call->helper && help_towards_finish(call)) || group_call_await(call, GROUP_FINISHED);
}

static void wait_steps(void *subject)
{
    struct group_call *call = subject;
    if (waiting_for_group_deadlocks(call->group)) {
        call->status = BOBBIN_DEADLOCK;
        return;
    }
    ledger_request_verdict(call->group, &call->verdict);
    while (!call->verdict.given && work_towards_finish(call))
        continue;
}

bobbin_status bobbin_group_wait(bobbin_group *group, int64_t timeout, int *result)
{
    struct group_call call = group_call(group, timeout, wait_steps);
    if (!call.verdict.given)
        return call.status;
    if (result)
        *result = call.verdict.result;
    return call.verdict.status;
}

static bool help_with_next(struct worker *helper, bobbin_group *group)
{
    if (group->config.collect == BOBBIN_COLLECT_IN_ORDER)
        return help_with_task(helper, group->first_to_collect);
    /* A member that is running elsewhere might end first, and be kept waiting by this one. */
    return help_with_group(helper, group, true);
}

/* False if the call is over. */
static bool try_to_collect(struct group_call *call)
{
    bobbin_group *group = call->group;
    call->collected = ledger_collect(group);
    if (call->collected)
        return false;
    if (group->pending == 0) {
        call->status = BOBBIN_EMPTY;
        return false;
    }
    if (waiting_for_group_deadlocks(group)) {
        call->status = BOBBIN_DEADLOCK;
        return false;
    }
    return (call->helper && help_with_next(call->helper, group)) ||
           group_call_await(call, GROUP_COLLECTABLE);
}

static void next_steps(void *subject)
{
    struct group_call *call = subject;
    if (call->group->config.collect == BOBBIN_COLLECT_NONE) {
        call->status = BOBBIN_INVALID;
        return;
    }
    while (try_to_collect(call))
        continue;
}

bobbin_status bobbin_group_next(bobbin_group *group, int64_t timeout, bobbin_future **ended)
{
    if (!ended)
        return BOBBIN_INVALID;
    struct group_call call = group_call(group, timeout, next_steps);
    *ended = call.collected;
    return call.status;
}

size_t bobbin_group_pending(bobbin_group *group)
{
    if (!group_is_usable(group))
        return 0;
    pool_lock(group->pool);
    size_t pending = group->pending;
    pool_unlock(group->pool);
    return pending;
}

int bobbin_group_fd(bobbin_group *group)
{
    if (!group_is_usable(group)) {
        errno = EINVAL;
        return -1;
    }
    pool_lock(group->pool);
    int notifier = ledger_notifier(group);
    pool_unlock(group->pool);
    return notifier;
}

/* A group that has no members may have outlived its pool, which must then be left alone. */
static void cancel_and_relock(bobbin_group *group, void (*cancel)(bobbin_group *, struct doomed *))
{
    struct doomed doomed = {0};
    cancel(group, &doomed);
    if (!doomed.first && !doomed.interrupts)
        return;
    drop_doomed_and_unlock(group->pool, &doomed);
    pool_lock(group->pool);
}

static void cancel_steps(void *subject)
{
    cancel_and_relock(((struct group_call *)subject)->group, hold_cancel_group);
}

void bobbin_group_cancel(bobbin_group *group)
{
    group_call(group, 0, cancel_steps);
}

static void detach_steps(void *subject)
{
    bobbin_group *group = ((struct group_call *)subject)->group;
    group->closed = true;
    cancel_and_relock(group, hold_cancel_periodic_members);
}

void bobbin_group_detach(bobbin_group *group)
{
    group_call(group, 0, detach_steps);
}

static void destroy_steps(void *subject)
{
    struct group_call *call = subject;
    detach_steps(call);
    if (call->group->unended != 0 && !called_by_member(call->group))
        drop_members_early(call->group);
    if (waiting_for_group_deadlocks(call->group))
        return;
    while (call->group->unended != 0)
        work_towards_finish(call);
}

void bobbin_group_destroy(bobbin_group *group)
{
    group_call(group, BOBBIN_FOREVER, destroy_steps);
}
