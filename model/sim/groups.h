/* Groups' limits. A task that has a limit waits here, in order, until its group has a turn for it.
 * Only its end gives the turn back, so such tasks are for pools that drop nothing. */
#ifndef MODEL_SIM_GROUPS_H
#define MODEL_SIM_GROUPS_H

#include "model/event.h"

/* Zeroed, it is empty. */
typedef struct {
    struct sim_group *by_number;
    size_t count;
} group_table;

typedef enum {
    GROUP_ENTERED, /* it has a turn, or needs none */
    GROUP_HELD,
    GROUP_HAS_NO_MEMORY
} group_entry;

group_entry groups_enter(group_table *groups, const sim_task *task);
/* True if its turn passes to `*next`. */
bool groups_leave(group_table *groups, const sim_task *ended, sim_task *next);
void groups_free_all(group_table *groups);

#endif
