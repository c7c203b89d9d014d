#include "group/group.h"

enum {
    WINDOW_FOR_HAND_OFF = 65536
};

_Static_assert(sizeof(bobbin_group) == 3 * 64, "a group is three lines");

void groups_init(struct groups *groups, struct dispatcher dispatcher)
{
    groups->dispatcher = dispatcher;
    list_init(&groups->bounded);
}

void groups_set_capacity(struct groups *groups, size_t queue_capacity)
{
    store_relaxed(&groups->default_window,
                  queue_capacity == 0 ? WINDOW_FOR_HAND_OFF : queue_capacity);
}

void groups_each(struct groups *groups, void (*visit)(bobbin_group *, void *context), void *context)
{
    lock_acquire(&groups->lock);
    LIST_FOR_EACH (link, &groups->bounded) {
        bobbin_group *group = CONTAINER_OF(link, bobbin_group, in_pool);
        group_lock(group);
        visit(group, context);
        group_unlock(group);
    }
    lock_release(&groups->lock);
}

static bool group_is_bounded(const bobbin_group *group)
{
    return group->limit != 0 || group->window != 0;
}

bobbin_group *group_new(struct groups *groups, struct heap *heap, unsigned stripe,
                        const bobbin_group_config *config)
{
    bobbin_group *group = heap_allocate(heap, stripe, sizeof *group);
    if (!group)
        return NULL;
    memset(group, 0, sizeof *group);
    group->groups = groups;
    group->window = config->window;
    group->limit = config->limit;
    group->collect = (uint8_t)config->collect;
    group->cancel_on_error = config->cancel_on_error;
    group->notifier = -1;
    store_relaxed(&group->references, 1);
    list_init(&group->active);
    list_init(&group->aside);
    wait_queue_init(&group->window_waiters);
    if (group->limit != 0)
        list_init(&group->held);
    if (group_is_bounded(group) || group->collect != BOBBIN_COLLECT_NONE)
        store_relaxed(&group->flags, GROUP_IS_NOT_PLAIN);
    if (group_is_bounded(group)) {
        lock_acquire(&groups->lock);
        list_append(&groups->bounded, &group->in_pool);
        lock_release(&groups->lock);
    }
    return group;
}

void group_ref(bobbin_group *group)
{
    add_relaxed(&group->references, 1);
}

/* acq_rel orders every use before the free. */
void group_unref(bobbin_group *group)
{
    if (sub_acq_rel(&group->references, 1) != 1)
        return;
    if (group_is_bounded(group)) {
        lock_acquire(&group->groups->lock);
        list_remove(&group->in_pool);
        lock_release(&group->groups->lock);
    }
    heap_free(group, sizeof *group);
}

ALWAYS_INLINE void group_lock(bobbin_group *group)
{
    lock_acquire(&group->lock);
}

ALWAYS_INLINE void group_unlock(bobbin_group *group)
{
    lock_release(&group->lock);
}

void group_finish_and_unlock(bobbin_group *group, struct effects *effects)
{
    if (LIKELY(!group->closed) || group->finished || group_unended(group) != 0) {
        group_unlock(group);
        return;
    }
    int notifier = group->notifier;
    group->notifier = -1;
    group->finished = true;
    for (bobbin_future *member; (member = group_collect(group)) != NULL;) {
        if (header_drop_handle(member))
            task_list_append(&effects->unowned, member);
    }
    group_unlock(group);
    if (notifier >= 0)
        os_file_close(notifier);
    group_unref(group);
}

/* Sequentially consistent for plain.h. */
void group_set_flag(bobbin_group *group, enum group_flag flag, bool on)
{
    assert(lock_is_held(&group->lock));
    unsigned flags = load_relaxed(&group->flags);
    if (on != ((flags & flag) != 0))
        store_seq_cst(&group->flags, (uint8_t)(flags ^ flag));
}

uint32_t group_watch(bobbin_group *group, unsigned interest)
{
    assert(lock_is_held(&group->lock));
    group->interest |= (uint8_t)interest;
    return event_epoch(&group->changed);
}

ALWAYS_INLINE void group_signal(bobbin_group *group, unsigned news)
{
    assert(lock_is_held(&group->lock));
    if (LIKELY(!(group->interest & news)))
        return;
    /* This wakes every waiter, and each says again what it waits for. */
    group->interest = 0;
    group_set_flag(group, GROUP_HAS_HELPER, false);
    event_signal(&group->changed);
}

ALWAYS_INLINE size_t group_pending(bobbin_group *group)
{
    return group_unended(group) + (group->collect != BOBBIN_COLLECT_NONE ? group->uncollected : 0);
}

static ALWAYS_INLINE size_t group_window(const bobbin_group *group)
{
    if (group->window != 0 || group->limit == 0)
        return group->window != 0 ? group->window : SIZE_MAX;
    size_t beyond_limit = load_relaxed(&group->groups->default_window);
    return beyond_limit < SIZE_MAX - group->limit ? group->limit + beyond_limit : SIZE_MAX;
}

ALWAYS_INLINE bool group_window_is_full(bobbin_group *group, size_t ahead)
{
    return group_pending(group) + group->reserved + ahead >= group_window(group);
}

ALWAYS_INLINE void group_signal_window(bobbin_group *group)
{
    if (group->window_waiters.length != 0 &&
        !group_window_is_full(group, group->window_batches ? (group_window(group) - 1) / 2 : 0))
        wait_queue_wake_first(&group->window_waiters);
}

bool group_note_ending(bobbin_group *group, bobbin_status status, int result)
{
    if (status == BOBBIN_OK || group->status != BOBBIN_OK)
        return false;
    group->status = (uint8_t)status;
    group->result = result;
    return group->cancel_on_error;
}

static bool group_has_waiter_present(const bobbin_group *group)
{
    const struct group_result *result = group->results;
    while (result && result->away)
        result = result->next;
    return result != NULL;
}

static void group_answer(const bobbin_group *group, struct group_result *result)
{
    result->given = true;
    result->status = (bobbin_status)group->status;
    result->result = group->result;
}

static void group_answer_future(bobbin_group *group, struct group_result *result,
                                struct effects *effects)
{
    group_answer(group, result);
    result->next = effects->answered;
    effects->answered = result;
    effects->flags |= EFFECT_ANSWERS;
}

static void group_answer_futures(bobbin_group *group, struct effects *effects)
{
    for (struct group_result **link = &group->results; *link;) {
        struct group_result *result = *link;
        if (result->is_future) {
            *link = result->next;
            group_answer_future(group, result, effects);
        } else {
            link = &result->next;
        }
    }
}

void group_request_future(bobbin_group *group, struct group_result *result, struct effects *effects)
{
    *result = (struct group_result){.next = group->results, .away = true, .is_future = true};
    if (group_unended(group) == 0)
        group_answer_future(group, result, effects);
    else
        group->results = result;
}

void group_give_results(bobbin_group *group)
{
    if (!group->results || group_unended(group) != 0 || !group_has_waiter_present(group))
        return;
    for (struct group_result *result = group->results; result; result = result->next) {
        assert(!result->is_future);
        group_answer(group, result);
    }
    group->results = NULL;
    group->status = BOBBIN_OK;
    group->result = 0;
    group_set_flag(group, GROUP_IS_CANCELLED, false);
}

void group_request_result(bobbin_group *group, struct group_result *result)
{
    result->next = group->results;
    group->results = result;
    group_give_results(group);
}

void group_withdraw_result(bobbin_group *group, struct group_result *result)
{
    struct group_result **link = &group->results;
    while (*link && *link != result)
        link = &(*link)->next;
    if (*link)
        *link = result->next;
}

void group_queue_for_collection(bobbin_group *group, bobbin_future *member)
{
    if (group->first_to_collect)
        header_membership(group->last_to_collect)->next_to_collect = member;
    else
        group->first_to_collect = member;
    group->last_to_collect = member;
}

static bool group_can_collect(const bobbin_group *group)
{
    return group->collect != BOBBIN_COLLECT_NONE && group->first_to_collect &&
           header_has_ended(group->first_to_collect);
}

/* Under the lock, although it is a system call: two changes must not cross. */
static void group_update_notifier(bobbin_group *group)
{
    if (group->notifier < 0 || group->notifier_is_set == group_can_collect(group))
        return;
    group->notifier_is_set = !group->notifier_is_set;
    os_notifier_set(group->notifier, group->notifier_is_set);
}

int group_notifier(bobbin_group *group)
{
    if (group->notifier < 0)
        group->notifier = os_notifier_open();
    group_update_notifier(group);
    return group->notifier;
}

void group_signal_end(bobbin_group *group, struct effects *effects)
{
    unsigned news = GROUP_MOVEMENT;
    if (group_unended(group) == 0) {
        news |= GROUP_FINISHED;
        group_answer_futures(group, effects);
    }
    if (group_can_collect(group))
        news |= GROUP_COLLECTABLE;
    group_give_results(group);
    group_update_notifier(group);
    group_signal_window(group);
    group_signal(group, news);
}

bobbin_future *group_collect(bobbin_group *group)
{
    if (!group_can_collect(group))
        return NULL;
    bobbin_future *member = group->first_to_collect;
    group->first_to_collect = header_membership(member)->next_to_collect;
    group->uncollected--;
    group_update_notifier(group);
    group_signal_window(group);
    return member;
}
