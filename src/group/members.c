#include "group/members.h"

#include "group/plain.h"

static bobbin_future *member_at(struct link *link)
{
    return CONTAINER_OF(link, struct membership, link)->header;
}

static void member_relist(bobbin_future *member, struct link *successor)
{
    struct link *link = &header_membership(member)->link;
    list_remove(link);
    list_insert_before(successor, link);
}

static bool group_has_held(const bobbin_group *group)
{
    return group->limit != 0 && !list_is_empty(&group->held);
}

bool group_has_queued_predecessor(bobbin_group *group)
{
    return group->limit != 0 && !list_is_empty(&group->active) &&
           header_place(member_at(group->active.prev)) == PLACE_QUEUED;
}

/* Only a FIFO queue keeps a limited group's order. In any other its members enter one at a time,
 * and each that starts lets in the next. */
static bool group_enters_singly(const bobbin_group *group)
{
    return group->limit > 1 && group->groups->dispatcher.queue->order != BOBBIN_FIFO;
}

static ALWAYS_INLINE bool group_has_turn(bobbin_group *group)
{
    return group->limit == 0 ||
           (group->turns_in_use < group->limit &&
            !(group_enters_singly(group) && group_has_queued_predecessor(group)));
}

ALWAYS_INLINE bool group_lets_through(bobbin_group *group)
{
    assert(lock_is_held(&group->lock));
    return !group_has_held(group) && group_has_turn(group);
}

static void member_set_turn(bobbin_group *group, bobbin_future *member, bool has_turn)
{
    if (group->limit != 0)
        group->turns_in_use += (unsigned)has_turn - (unsigned)member->has_turn;
    member->has_turn = has_turn;
}

static ALWAYS_INLINE void member_enter(bobbin_future *member, struct link *list, bool with_turn)
{
    bobbin_group *group = header_group(member);
    assert(lock_is_held(&group->lock) && header_place(member) == PLACE_NEW);
    group_count_unended(group, 1);
    if (member->parts & HAS_GROUP_REFERENCE)
        group_ref(group);
    if (group->collect != BOBBIN_COLLECT_NONE)
        header_add_handle(member);
    if (group->collect == BOBBIN_COLLECT_IN_ORDER)
        group_queue_for_collection(group, member);
    list_append(list, &header_membership(member)->link);
    member_set_turn(group, member, with_turn);
    group_signal(group, GROUP_MOVEMENT);
}

void member_join(bobbin_future *member, bool with_turn)
{
    bobbin_group *group = header_group(member);
    member_enter(member, with_turn ? &group->active : &group->aside, with_turn);
}

static void member_note_held(bobbin_future *member, struct effects *effects)
{
    header_move(member, PLACE_HELD);
    count_one(effects->caller, COUNT_HELD);
}

void member_join_held(bobbin_future *member, struct effects *effects)
{
    member_enter(member, &header_group(member)->held, false);
    member_note_held(member, effects);
}

static void member_give_turn(bobbin_group *group, bobbin_future *member)
{
    member_relist(member, &group->active);
    member_set_turn(group, member, true);
    header_membership(member)->follower = group_has_held(group) ? group->held.next : NULL;
}

static void member_queue(bobbin_group *group, bobbin_future *member, struct effects *effects)
{
    member_give_turn(group, member);
    dispatch_accepted(&group->groups->dispatcher, member, effects);
    group_signal(group, GROUP_MOVEMENT);
}

void member_make_ready(bobbin_future *member, struct effects *effects)
{
    bobbin_group *group = header_group(member);
    if (group_lets_through(group)) {
        member_queue(group, member, effects);
        return;
    }
    member_relist(member, &group->held);
    member_note_held(member, effects);
    group_signal(group, GROUP_MOVEMENT);
    /* A waiter can now run the members that are ahead of it. */
    dispatch_note_movement(&group->groups->dispatcher, effects);
}

/* The held member whose turn has come, or NULL. */
static bobbin_future *group_unhold_next(bobbin_group *group, struct effects *effects)
{
    if (!group_has_held(group) || !group_has_turn(group))
        return NULL;
    count_one(effects->caller, COUNT_UNHELD);
    return member_at(group->held.next);
}

static void group_queue_held(bobbin_group *group, struct effects *effects)
{
    for (bobbin_future *next; (next = group_unhold_next(group, effects)) != NULL;)
        member_queue(group, next, effects);
}

static void member_count_running(bobbin_group *group, int change)
{
    if (group->collect == BOBBIN_COLLECT_AS_COMPLETED)
        add_relaxed(&group->running, (unsigned)change);
}

/* Its end will need all of these, one after another. */
static void member_prefetch_end(bobbin_future *member)
{
    uintptr_t follower = (uintptr_t)header_membership(member)->follower;
    if (follower == 0)
        return;
    cpu_prefetch_for_write((const void *)follower);
    cpu_prefetch_for_write((const void *)(follower - HEADER_BYTES));
    group_prefetch(header_group(member));
}

void member_note_start(bobbin_future *member, struct effects *effects)
{
    bobbin_group *group = header_group(member);
    member_prefetch_end(member);
    member_count_running(group, 1);
    if (!group_enters_singly(group))
        return;
    group_lock(group);
    group_queue_held(group, effects);
    group_unlock(group);
}

void member_note_stop(bobbin_future *member)
{
    member_count_running(header_group(member), -1);
}

void member_set_aside(bobbin_future *member, struct effects *effects)
{
    bobbin_group *group = header_group(member);
    member_relist(member, &group->aside);
    member_set_turn(group, member, false);
    group_queue_held(group, effects);
    group_signal(group, GROUP_MOVEMENT);
}

bool member_cancel(bobbin_future *member, bobbin_status why, struct effects *effects)
{
    bobbin_group *group = header_group(member);
    assert(lock_is_held(&group->lock));
    enum place place = header_place(member);
    if (place != PLACE_SCHEDULED && place != PLACE_HELD)
        return dispatch_cancel(&group->groups->dispatcher, member, why, effects);
    if (place == PLACE_HELD) {
        member_relist(member, &group->aside);
        count_one(effects->caller, COUNT_UNHELD);
    }
    effects_drop(effects, member, why);
    return true;
}

static void cancel_members(struct link *members, bool only_periodic, bobbin_status why,
                           struct effects *effects)
{
    for (struct link *link = members->next; link != members;) {
        bobbin_future *member = member_at(link);
        link = link->next;
        if (header_place(member) < PLACE_DROPPED && (!only_periodic || member->parts & HAS_PERIOD))
            member_cancel(member, why, effects);
    }
}

void group_drop_held(bobbin_group *group, bool only_periodic, struct effects *effects)
{
    if (group->limit != 0)
        cancel_members(&group->held, only_periodic, BOBBIN_SHUTDOWN, effects);
}

static void cancel_listed(bobbin_group *group, bool only_periodic, struct effects *effects)
{
    cancel_members(&group->active, only_periodic, BOBBIN_CANCELLED, effects);
    if (group->limit != 0)
        cancel_members(&group->held, only_periodic, BOBBIN_CANCELLED, effects);
    cancel_members(&group->aside, only_periodic, BOBBIN_CANCELLED, effects);
    /* Submitters that are waiting may now be refused. */
    wait_queue_wake_all(&group->window_waiters);
    if (group->reserved != 0)
        effects->flags |= EFFECT_RECONSIDER;
}

static void cancel_plain(bobbin_group *group, struct effects *effects)
{
    size_t count = 0;
    for (struct entry task; plain_claim(group, false, &task); count++)
        probe_drop(group->groups->dispatcher.probes, effects->caller, &task, BOBBIN_CANCELLED);
    if (count == 0)
        return;
    effects->flags |= EFFECT_ROOM;
    group_note_ending(group, BOBBIN_CANCELLED, 0);
    plain_leave(group, count);
    group_signal_end(group, effects);
}

/* No member joins a cancelled group, so a second cancel has nothing to do. */
void group_cancel(bobbin_group *group, struct effects *effects)
{
    if (group_has_flag(group, GROUP_IS_CANCELLED))
        return;
    group_set_flag(group, GROUP_IS_CANCELLED, true);
    if (group_unended(group) != 0)
        effects->flags |= EFFECT_INTERRUPT;
    const bobbin_future *dropped_before = effects->dropped.first ? effects->dropped.last : NULL;
    cancel_listed(group, false, effects);
    /* They have yet to end, and a running member that sees the flag must not fail first. */
    if (effects->dropped.first && effects->dropped.last != dropped_before)
        group_note_ending(group, BOBBIN_CANCELLED, 0);
    cancel_plain(group, effects);
}

void group_close(bobbin_group *group, struct effects *effects)
{
    if (group->closed)
        return;
    group->closed = true;
    cancel_listed(group, true, effects);
}

void group_note_plain_ending(bobbin_group *group, bobbin_status status, int result,
                             struct effects *effects)
{
    if (group_note_ending(group, status, result))
        group_cancel(group, effects);
}

static void group_pass_turn(bobbin_group *group, bobbin_future **successor, struct effects *effects)
{
    bobbin_future *next = successor && group->limit == 1 ? group_unhold_next(group, effects) : NULL;
    if (!next) {
        group_queue_held(group, effects);
        return;
    }
    member_give_turn(group, next);
    header_move(next, PLACE_TAKEN);
    *successor = next;
}

enum remains member_end(bobbin_future *member, bobbin_status status, int result,
                        bobbin_future **successor, struct effects *effects)
{
    bobbin_group *group = header_group(member);
    assert(lock_is_held(&group->lock));
    list_remove(&header_membership(member)->link);
    member_set_turn(group, member, false);
    bool ended_by_closing =
        status == BOBBIN_CANCELLED && group->closed && (member->parts & HAS_PERIOD);
    if (!ended_by_closing && group_note_ending(group, status, result))
        group_cancel(group, effects);
    group_pass_turn(group, successor, effects);

    if (group->collect == BOBBIN_COLLECT_AS_COMPLETED)
        group_queue_for_collection(group, member);
    if (group->collect != BOBBIN_COLLECT_NONE)
        group->uncollected++;
    enum remains remains = header_end(member, status, result);
    plain_leave(group, 1);
    group_signal_end(group, effects);
    return remains;
}

bool group_claim(bobbin_group *group, const bobbin_future *last, bool only_alone,
                 struct entry *task)
{
    struct queue *queue = group->groups->dispatcher.queue;
    if (!queue_allows_claim(queue, true) || (only_alone && load_relaxed(&group->running) != 0))
        return false;
    for (struct link *link = group->active.next; link != &group->active;) {
        bobbin_future *member = member_at(link);
        link = link->next;
        if (queue_claim(queue, member, true)) {
            *task = entry_for_header(member);
            return true;
        }
        bool is_dropped = header_place(member) >= PLACE_DROPPED;
        if (member == last || (only_alone && !is_dropped))
            return false;
        /* So that no later search passes it again. */
        if (header_place(member) == PLACE_DROPPED)
            member_relist(member, &group->aside);
    }
    return plain_claim(group, true, task);
}

/* Orphans are kept at the front of `aside`. */
void member_orphan(bobbin_future *member)
{
    bobbin_group *group = header_group(member);
    struct link *link = &header_membership(member)->link;
    list_remove(link);
    list_insert_before(group->aside.next, link);
    header_move(member, PLACE_ORPHANED);
    group_signal(group, GROUP_ORPHAN);
}

bool group_has_orphan(bobbin_group *group)
{
    assert(lock_is_held(&group->lock));
    return !list_is_empty(&group->aside) &&
           header_place(member_at(group->aside.next)) >= PLACE_ORPHANED;
}

bobbin_future *group_adopt(bobbin_group *group)
{
    while (group_has_orphan(group)) {
        bobbin_future *member = member_at(group->aside.next);
        /* Out of the way of the next, and of the last that was queued. */
        member_relist(member, group->active.next);
        if (header_adopt(member))
            return member;
    }
    return NULL;
}
