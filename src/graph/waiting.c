#include "graph/waiting.h"

#include "graph/edges.h"

ALWAYS_INLINE struct lock *gates_enter(struct gates *gates, unsigned stripe)
{
    struct lock *lock = &gates->stripes[stripe % GATES].lock;
    lock_acquire(lock);
    return lock;
}

void gates_pass(struct gates *gates)
{
    for (unsigned stripe = 0; stripe < GATES; stripe++)
        lock_release(gates_enter(gates, stripe));
}

static ALWAYS_INLINE void note_ready_time(struct timers *timers, bobbin_future *dependent)
{
    if (!(dependent->parts & HAS_DETAILS))
        return;
    bool is_timed = (dependent->parts & HAS_TIMER) || probes_observing(timers->dispatcher.probes);
    header_details(dependent)->ready_at = is_timed ? os_now() : 0;
}

/* BOBBIN_OK if it is to run. A cancel of its group can only ask it to stop, while it is decided. */
static bobbin_status fate_of(struct timers *timers, bobbin_future *dependent)
{
    if (dependent->drop_status != BOBBIN_OK)
        return (bobbin_status)dependent->drop_status;
    if (header_asked_to_stop(dependent))
        return BOBBIN_CANCELLED;
    return (dependent->parts & HAS_TIMER) && timers_would_drop(timers, dependent) ? BOBBIN_SHUTDOWN
                                                                                  : BOBBIN_OK;
}

static void move_on(struct timers *timers, bobbin_future *dependent, bool may_drop,
                    struct effects *effects)
{
    bobbin_status fate = fate_of(timers, dependent);
    dependent->drop_status = (uint8_t)fate;
    note_ready_time(timers, dependent);
    dispatch_note_movement(&timers->dispatcher, effects);
    if (fate != BOBBIN_OK && may_drop)
        effects_drop(effects, dependent, fate);
    else if (fate == BOBBIN_OK && (dependent->parts & HAS_TIMER))
        timers_schedule(timers, dependent, effects);
    else if (header_group(dependent))
        member_make_ready(dependent, effects);
    else
        dispatch_accepted(&timers->dispatcher, dependent, effects);
}

ALWAYS_INLINE void waiting_begin(struct timers *timers, bobbin_future *dependent,
                                 struct effects *effects)
{
    bobbin_group *group = header_group(dependent);
    if (group && !group->waits_for_outsiders)
        group->waits_for_outsiders = sources_include_outsider(dependent);
    if (dependent->parts & HAS_TIMER)
        timers_expect(timers);
    count_one(effects->caller, COUNT_WAITED);
    if (!sources_join(dependent))
        return;
    /* First, or the last worker could run it and then stay for it, and a submit need not settle.
     * The gate keeps a shutdown from missing it. */
    count_one(effects->caller, COUNT_UNWAITED);
    move_on(timers, dependent, true, effects);
}

/* It counts as waiting until it is somewhere else, so that it is never missed. */
void waiting_end(struct timers *timers, bobbin_future *dependent, bool may_drop,
                 struct effects *effects)
{
    move_on(timers, dependent, may_drop, effects);
    count_one(effects->caller, COUNT_UNWAITED);
}

ALWAYS_INLINE bool waiting_take(struct timers *timers, bobbin_future *dependent,
                                struct effects *effects)
{
    const bobbin_group *group = header_group(dependent);
    if (dependent->drop_status != BOBBIN_OK || (dependent->parts & HAS_TIMER) ||
        (group && (group->limit != 0 || header_asked_to_stop(dependent))))
        return false;
    note_ready_time(timers, dependent);
    header_move(dependent, PLACE_TAKEN);
    count_one(effects->caller, COUNT_UNWAITED);
    return true;
}

struct sweep_of_waiting {
    struct timers *timers;
    bool all;
    struct effects *effects;
};

/* A task that is seen waiting may end meanwhile, but its memory stays as it is. */
static void sweep_waiting_task(void *object, void *context)
{
    const struct sweep_of_waiting *sweep = context;
    bobbin_future *dependent = object;
    if (!header_is_waiting(dependent) ||
        !(sweep->all || timers_would_drop(sweep->timers, dependent)))
        return;
    if (header_decide(dependent))
        effects_drop_waiting(sweep->effects, dependent, BOBBIN_SHUTDOWN);
}

void waiting_sweep(struct heap *heap, struct timers *timers, bool all, struct effects *effects)
{
    assert(lock_is_held(&timers->lock) && timers->closed);
    heap_each_tracked(heap, sweep_waiting_task, &(struct sweep_of_waiting){timers, all, effects});
}
