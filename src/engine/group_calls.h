/* The calls on a group that wait, or drop tasks. Each keeps the group while it lasts. */
#ifndef BOBBIN_ENGINE_GROUP_CALLS_H
#define BOBBIN_ENGINE_GROUP_CALLS_H

#include "engine/pool.h"

INTERNAL bobbin_status group_call_wait(bobbin_group *group, int64_t timeout, int *result);
INTERNAL bobbin_status group_call_next(bobbin_group *group, int64_t timeout, bobbin_future **ended);
INTERNAL bobbin_status group_call_future(bobbin_group *group, bobbin_future **future);
INTERNAL void group_call_cancel(bobbin_group *group);
/* A detach, or with `waits` a destroy. */
INTERNAL void group_call_close(bobbin_group *group, bool waits);

INTERNAL size_t group_count_pending(bobbin_group *group);

#endif
