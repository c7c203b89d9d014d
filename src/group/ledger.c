#include "group/ledger.h"

enum {
    WINDOW_FOR_HAND_OFF = 65536
};

bobbin_group *ledger_new(bobbin_pool *pool, const bobbin_group_config *config)
{
    bobbin_group *group = os_allocate(sizeof *group);
    if (!group)
        return NULL;
    *group = (bobbin_group){.pool = pool, .config = *config, .notifier = -1};
    list_init(&group->released);
    list_init(&group->held);
    list_init(&group->aside);
    list_init(&group->verdicts);
    return group;
}

void ledger_free(bobbin_group *group)
{
    if (group->notifier >= 0)
        os_file_close(group->notifier);
    os_free(group);
}

bool ledger_window_is_full(const bobbin_group *group, size_t pool_capacity)
{
    size_t limit = group->config.limit;
    if (group->config.window != 0)
        return group->pending >= group->config.window;
    size_t beyond_limit = pool_capacity == 0 ? WINDOW_FOR_HAND_OFF : pool_capacity;
    return limit != 0 && group->pending >= limit && group->pending - limit >= beyond_limit;
}

bool ledger_has_free_slot(const bobbin_group *group)
{
    return group->config.limit == 0 || group->slots_in_use < group->config.limit;
}

uint32_t ledger_watch(bobbin_group *group, unsigned interest)
{
    group->interest |= interest;
    return event_ticket(&group->changed);
}

void ledger_tell(bobbin_group *group, unsigned news)
{
    if (!(group->interest & news))
        return;
    /* This wakes every waiter, and each says again what it waits for. */
    group->interest = 0;
    event_signal(&group->changed);
}

static void ledger_queue_for_collection(bobbin_group *group, bobbin_future *member)
{
    member->next_to_collect = NULL;
    if (group->first_to_collect)
        group->last_to_collect->next_to_collect = member;
    else
        group->first_to_collect = member;
    group->last_to_collect = member;
}

static void ledger_enrol(bobbin_future *member)
{
    bobbin_group *group = member->task.group;
    group->unended++;
    group->pending++;
    if (group->config.collect != BOBBIN_COLLECT_NONE)
        record_add_handle(member);
    if (group->config.collect == BOBBIN_COLLECT_IN_ORDER)
        ledger_queue_for_collection(group, member);
}

static void ledger_give_slot(bobbin_future *member)
{
    bobbin_group *group = member->task.group;
    list_append(&group->released, &member->in_group);
    member->has_slot = true;
    group->slots_in_use++;
    ledger_tell(group, GROUP_MOVEMENT);
}

void ledger_add(bobbin_future *member)
{
    ledger_enrol(member);
    list_append(&member->task.group->aside, &member->in_group);
}

void ledger_add_released(bobbin_future *member)
{
    ledger_enrol(member);
    ledger_give_slot(member);
}

static void ledger_unlist(bobbin_future *member)
{
    list_remove(&member->in_group);
    member->task.group->slots_in_use -= member->has_slot;
    member->has_slot = false;
}

void ledger_release(bobbin_future *member)
{
    ledger_unlist(member);
    ledger_give_slot(member);
}

void ledger_hold(bobbin_future *member)
{
    ledger_unlist(member);
    list_append(&member->task.group->held, &member->in_group);
    ledger_tell(member->task.group, GROUP_MOVEMENT);
}

void ledger_set_aside(bobbin_future *member)
{
    ledger_unlist(member);
    list_append(&member->task.group->aside, &member->in_group);
    ledger_tell(member->task.group, GROUP_MOVEMENT);
}

void ledger_sideline(bobbin_future *member)
{
    list_remove(&member->in_group);
    list_append(&member->task.group->aside, &member->in_group);
}

void ledger_count_running(bobbin_group *group, int change)
{
    if (group && group->config.collect == BOBBIN_COLLECT_AS_COMPLETED)
        add_relaxed(&group->running, (unsigned)change);
}

bobbin_future *ledger_first(const struct link *list)
{
    return list_is_empty(list) ? NULL : CONTAINER_OF(list->next, bobbin_future, in_group);
}

bool ledger_note_ending(bobbin_future *member, bobbin_status status, int result)
{
    bobbin_group *group = member->task.group;
    bool ended_by_closing = group->closed && member->task.period != 0 && status == BOBBIN_CANCELLED;
    if (status == BOBBIN_OK || ended_by_closing || group->outcome.status != BOBBIN_OK)
        return false;
    group->outcome.status = status;
    group->outcome.result = result;
    return group->config.cancel_on_error && !group->cancelled;
}

void ledger_remove(bobbin_future *member)
{
    bobbin_group *group = member->task.group;
    ledger_unlist(member);
    group->unended--;
    if (group->config.collect == BOBBIN_COLLECT_NONE)
        group->pending--;
    if (group->config.collect == BOBBIN_COLLECT_AS_COMPLETED)
        ledger_queue_for_collection(group, member);
}

static bool ledger_has_waiter_present(bobbin_group *group)
{
    LIST_FOR_EACH (link, &group->verdicts) {
        if (!CONTAINER_OF(link, struct verdict, link)->away)
            return true;
    }
    return false;
}

void ledger_give_verdicts(bobbin_group *group)
{
    if (group->unended != 0 || !ledger_has_waiter_present(group))
        return;
    LIST_FOR_EACH (link, &group->verdicts) {
        struct verdict *verdict = CONTAINER_OF(link, struct verdict, link);
        verdict->given = true;
        verdict->status = group->outcome.status;
        verdict->result = group->outcome.result;
    }
    list_init(&group->verdicts);
    group->outcome = (struct verdict){0};
    group->cancelled = false;
}

void ledger_request_verdict(bobbin_group *group, struct verdict *verdict)
{
    list_append(&group->verdicts, &verdict->link);
    ledger_give_verdicts(group);
}

static bool ledger_can_collect(const bobbin_group *group)
{
    return group->first_to_collect && record_has_ended(group->first_to_collect);
}

static void ledger_update_notifier(bobbin_group *group)
{
    if (group->notifier < 0 || group->notifier_lit == ledger_can_collect(group))
        return;
    group->notifier_lit = !group->notifier_lit;
    os_notifier_set(group->notifier, group->notifier_lit);
}

int ledger_notifier(bobbin_group *group)
{
    if (group->notifier < 0)
        group->notifier = os_notifier_open();
    ledger_update_notifier(group);
    return group->notifier;
}

static unsigned ledger_room_news(const bobbin_group *group)
{
    return group->pending <= group->roomy_at ? GROUP_ROOM_NEWS : GROUP_ROOM;
}

void ledger_announce_end(bobbin_group *group)
{
    unsigned news = GROUP_MOVEMENT;
    if (group->config.collect == BOBBIN_COLLECT_NONE)
        news |= ledger_room_news(group);
    if (group->unended == 0)
        news |= GROUP_FINISHED;
    if (ledger_can_collect(group))
        news |= GROUP_COLLECTABLE;
    ledger_give_verdicts(group);
    ledger_update_notifier(group);
    ledger_tell(group, news);
}

bobbin_future *ledger_collect(bobbin_group *group)
{
    if (!ledger_can_collect(group))
        return NULL;
    bobbin_future *member = group->first_to_collect;
    group->first_to_collect = member->next_to_collect;
    group->pending--;
    ledger_update_notifier(group);
    ledger_tell(group, ledger_room_news(group));
    return member;
}
