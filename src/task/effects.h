/* What a change under some lock leaves to be done once the lock is released. The lower layers only
 * note it here, and never call upward. engine/end.h carries it out. */
#ifndef BOBBIN_TASK_EFFECTS_H
#define BOBBIN_TASK_EFFECTS_H

#include "task/counters.h"
#include "task/header.h"

enum effect {
    EFFECT_INTERRUPT = 1,  /* a running task has been asked to stop, and must be told */
    EFFECT_SETTLE = 2,     /* a task was queued that may need a thread */
    EFFECT_ROOM = 4,       /* a task has left the queue */
    EFFECT_RECONSIDER = 8, /* a submitter that waits for room may now be refused */
    EFFECT_HELPERS = 16,   /* a task has moved, and some waiter may now have to run it */
    EFFECT_ANSWERS = 32,   /* there is something in `answered` */
};

/* Start from effects_none. */
struct effects {
    struct caller caller;
    unsigned flags;
    unsigned requeued;             /* how many tasks have been queued past the bound */
    struct task_list dropped;      /* to be ended */
    bobbin_future *adopted;        /* likewise, but it is on another thread's list */
    struct task_list unowned;      /* to be released and freed */
    struct group_result *answered; /* of groups' futures, which are to be ended */
};

/* Field by field, as GCC would clear this much with an instruction that is slow to start. */
static ALWAYS_INLINE struct effects effects_none(struct caller caller)
{
    struct effects effects;
    effects.caller = caller;
    effects.flags = effects.requeued = 0;
    effects.dropped = effects.unowned = (struct task_list){NULL, NULL};
    effects.adopted = NULL;
    effects.answered = NULL;
    return effects;
}

static ALWAYS_INLINE bool effects_remain(const struct effects *effects)
{
    return effects->flags != 0 || effects->unowned.first || effects->dropped.first;
}

/* The caller has taken the task from wherever it was. */
static inline void effects_drop(struct effects *effects, bobbin_future *header, bobbin_status why)
{
    header->drop_status = (uint8_t)why;
    header_move(header, PLACE_DROPPED);
    task_list_append(&effects->dropped, header);
}

/* The caller has decided it. */
static inline void effects_drop_waiting(struct effects *effects, bobbin_future *header,
                                        bobbin_status why)
{
    effects_drop(effects, header, why);
    count_one(effects->caller, COUNT_UNWAITED);
}

#endif
