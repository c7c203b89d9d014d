/* The calls on groups. */
#include "engine/frame.h"
#include "engine/group_calls.h"

#include <errno.h>

static bobbin_status group_check(const bobbin_group *group)
{
    if (!group)
        return BOBBIN_INVALID;
    return pool_is_usable(pool_of_group(group)) ? BOBBIN_OK : BOBBIN_WRONG_PROCESS;
}

bobbin_status bobbin_group_create(bobbin_group **group, bobbin_pool *pool,
                                  const bobbin_group_config *config)
{
    if (!group)
        return BOBBIN_INVALID;
    *group = NULL;
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (config && (unsigned)config->collect > BOBBIN_COLLECT_IN_ORDER)
        return BOBBIN_INVALID;
    *group = group_new(&pool->groups, &pool->heap, pool_caller(pool).stripe,
                       config ? config : &(bobbin_group_config){0});
    return *group ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}

bobbin_status bobbin_group_wait(bobbin_group *group, int64_t timeout, int *result)
{
    bobbin_status status = group_check(group);
    return status == BOBBIN_OK ? group_call_wait(group, timeout, result) : status;
}

bobbin_status bobbin_group_future(bobbin_group *group, bobbin_future **future)
{
    if (!future)
        return BOBBIN_INVALID;
    *future = NULL;
    bobbin_status status = group_check(group);
    return status == BOBBIN_OK ? group_call_future(group, future) : status;
}

bobbin_status bobbin_group_next(bobbin_group *group, int64_t timeout, bobbin_future **ended)
{
    if (!ended)
        return BOBBIN_INVALID;
    *ended = NULL;
    bobbin_status status = group_check(group);
    if (status != BOBBIN_OK)
        return status;
    return group->collect != BOBBIN_COLLECT_NONE ? group_call_next(group, timeout, ended)
                                                 : BOBBIN_INVALID;
}

size_t bobbin_group_pending(bobbin_group *group)
{
    return group_check(group) == BOBBIN_OK ? group_count_pending(group) : 0;
}

static int group_give_notifier(bobbin_group *group, bool as_handle)
{
    if (group_check(group) != BOBBIN_OK) {
        errno = EINVAL;
        return -1;
    }
    if (as_handle != OS_HAS_HANDLES) {
        errno = ENOSYS;
        return -1;
    }
    group_lock(group);
    int notifier = group_notifier(group);
    group_unlock(group);
    return notifier;
}

int bobbin_group_fd(bobbin_group *group)
{
    return group_give_notifier(group, false);
}

void *bobbin_group_handle(bobbin_group *group)
{
    int notifier = group_give_notifier(group, true);
    return notifier >= 0 ? (void *)(intptr_t)notifier : NULL;
}

void bobbin_group_cancel(bobbin_group *group)
{
    if (group_check(group) == BOBBIN_OK)
        group_call_cancel(group);
}

void bobbin_group_detach(bobbin_group *group)
{
    if (group_check(group) == BOBBIN_OK)
        group_call_close(group, false);
}

void bobbin_group_destroy(bobbin_group *group)
{
    if (group_check(group) == BOBBIN_OK)
        group_call_close(group, true);
}
