/* What a waiter can do about one task, to which it has a handle. */
#ifndef BOBBIN_ENGINE_HELP_H
#define BOBBIN_ENGINE_HELP_H

#include "engine/wait.h"

/* What one look at the task has found. */
struct look {
    bool has_task, has_orphan;
    bobbin_group *sleeps_on; /* if what is ahead of it there may move first */
    uint32_t epoch;
    struct entry task;
};

/* Whether the task cannot end until the caller has returned. */
INTERNAL bool waiting_deadlocks(const struct waiting *wait, bobbin_future *header);

/* The same for all of a group's members. The caller holds its lock. */
INTERNAL bool waiting_for_group_deadlocks(const struct waiting *wait, bobbin_group *group);

/* For a task of the wait's pool. True if it ran or ended that task, or
 * one that is ahead of it in its group. */
INTERNAL bool help_with_task(struct waiting *wait, bobbin_future *header, struct look *look);

#endif
