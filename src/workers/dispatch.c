#include "workers/dispatch.h"

/* The worker is picked before the commit, while the pool is sure to be there, and woken after. */
static OUT_OF_LINE void commit_and_wake(struct queue *queue, struct idle *idle,
                                        struct reservation reservation, const struct entry *entry)
{
    wake_ups_defer();
    if (queue_flow(queue) == FLOW_OPEN)
        idle_wake(idle, 1, 1);
    queue_commit(reservation, entry);
    wake_ups_flush();
}

ALWAYS_INLINE void dispatch_commit(struct queue *queue, struct idle *idle,
                                   struct reservation reservation, const struct entry *entry)
{
    if (LIKELY(!idle_needs_searcher(idle))) {
        queue_commit(reservation, entry);
        return;
    }
    /* A copy, so that the common case can keep its entry in registers. */
    struct entry copy;
    entry_store(&copy, entry);
    commit_and_wake(queue, idle, reservation, &copy);
}

/* The queue's rules do not let it in unasked, so it may need a new thread. */
static OUT_OF_LINE bool dispatch_past_rules(const struct dispatcher *dispatcher,
                                            const struct entry *entry, struct effects *effects)
{
    struct queue *queue = dispatcher->queue;
    struct reservation reservation = {0};
    queue_lock(queue);
    bool is_open = !queue->is_sealed;
    if (is_open)
        reservation = queue_reserve_locked(queue, effects->caller.stripe, entry->priority);
    if (is_open && !reservation.entry)
        queue_spill(queue, entry->header);
    queue_unlock(queue);
    if (reservation.entry)
        queue_commit(reservation, entry);
    if (is_open)
        effects->flags |= EFFECT_SETTLE;
    else
        effects_drop(effects, entry->header, BOBBIN_SHUTDOWN);
    return is_open;
}

ALWAYS_INLINE void dispatch_note_movement(const struct dispatcher *dispatcher,
                                          struct effects *effects)
{
    if (UNLIKELY(load_seq_cst(&dispatcher->idle->has_helper)))
        effects->flags |= EFFECT_HELPERS;
}

bool dispatch_accepted(const struct dispatcher *dispatcher, bobbin_future *header,
                       struct effects *effects)
{
    struct entry entry = entry_for_header(header);
    struct reservation reservation =
        queue_reserve(dispatcher->queue, effects->caller.stripe, PASS_ACCEPTED, header->priority);
    effects->requeued++;
    dispatch_note_movement(dispatcher, effects);
    if (UNLIKELY(!reservation.entry))
        return dispatch_past_rules(dispatcher, &entry, effects);
    dispatch_commit(dispatcher->queue, dispatcher->idle, reservation, &entry);
    return true;
}

bool dispatch_cancel(const struct dispatcher *dispatcher, bobbin_future *header, bobbin_status why,
                     struct effects *effects)
{
    if ((header->parts & HAS_SOURCES) && header_decide(header)) {
        effects_drop_waiting(effects, header, why);
        return true;
    }
    if (queue_claim(dispatcher->queue, header, false)) {
        effects_drop(effects, header, why);
        effects->flags |= EFFECT_ROOM;
        return true;
    }
    header_ask_to_stop(header);
    effects->flags |= EFFECT_INTERRUPT;
    return false;
}
