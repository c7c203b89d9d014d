#include "model/sim/groups.h"

#include <stdlib.h>
#include <string.h>

typedef struct held_task {
    struct held_task *next;
    sim_task task;
} held_task;

struct sim_group {
    held_task *first, *last;
    uint32_t turns_in_use;
};

static bool reserve_group(group_table *groups, size_t number)
{
    if (number < groups->count)
        return true;
    size_t count = 2 * number + 1;
    struct sim_group *larger = realloc(groups->by_number, count * sizeof *larger);
    if (!larger)
        return false;
    memset(larger + groups->count, 0, (count - groups->count) * sizeof *larger);
    *groups = (group_table){larger, count};
    return true;
}

group_entry groups_enter(group_table *groups, const sim_task *task)
{
    if (task->limit == 0)
        return GROUP_ENTERED;
    if (!reserve_group(groups, task->group))
        return GROUP_HAS_NO_MEMORY;
    struct sim_group *group = &groups->by_number[task->group];
    if (group->turns_in_use < task->limit) {
        group->turns_in_use++;
        return GROUP_ENTERED;
    }
    held_task *held = malloc(sizeof *held);
    if (!held)
        return GROUP_HAS_NO_MEMORY;
    *held = (held_task){.task = *task};
    *(group->first ? &group->last->next : &group->first) = held;
    group->last = held;
    return GROUP_HELD;
}

static sim_task take_first(struct sim_group *group)
{
    held_task held = *group->first;
    free(group->first);
    group->first = held.next;
    return held.task;
}

bool groups_leave(group_table *groups, const sim_task *ended, sim_task *next)
{
    if (ended->limit == 0)
        return false;
    struct sim_group *group = &groups->by_number[ended->group];
    if (!group->first) {
        group->turns_in_use--;
        return false;
    }
    *next = take_first(group);
    return true;
}

void groups_free_all(group_table *groups)
{
    for (size_t number = 0; number < groups->count; number++) {
        while (groups->by_number[number].first)
            take_first(&groups->by_number[number]);
    }
    free(groups->by_number);
}
