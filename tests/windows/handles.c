/* A group's event, and that no handle is left open. tests/groups/ says when it is signalled. */
#include "support/support.h"
#include "support/windows/imports.h"

#include <errno.h>
#include <windows.h>

static const bobbin_group_config collecting = {.collect = BOBBIN_COLLECT_AS_COMPLETED};

/* Handles are small multiples of 4. */
static int open_handles(void)
{
    int count = 0;
    for (LONG handle = 4; handle < 2048; handle += 4)
        count += GetHandleInformation(LongToHandle(handle), &(DWORD){0}) != 0;
    return count;
}

static bobbin_group *group_with_an_ended_task(bobbin_pool *pool)
{
    bobbin_group *group = NULL;
    EXPECT_OK(bobbin_group_create(&group, pool, &collecting));
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .group = group}, NULL));
    EXPECT_OK(bobbin_group_wait(group, BOBBIN_FOREVER, NULL));
    return group;
}

TEST(the_event_is_made_on_demand_and_closed_with_the_group)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_group *group = group_with_an_ended_task(pool);
    pool_finish(pool);
    int before = open_handles();
    HANDLE event = bobbin_group_handle(group);
    EXPECT(event != NULL && event == bobbin_group_handle(group));
    EXPECT_EQ(open_handles(), before + 1);
    DWORD flags = 0;
    EXPECT(GetHandleInformation(event, &flags) && !(flags & HANDLE_FLAG_INHERIT));
    for (int waits = 0; waits < 2; waits++)
        EXPECT_EQ(WaitForSingleObject(event, 0), WAIT_OBJECT_0);
    bobbin_group_destroy(group);
    EXPECT_EQ(open_handles(), before);
}

static HANDLE WINAPI refuse_event(SECURITY_ATTRIBUTES *security, BOOL manual, BOOL set,
                                  LPCWSTR name)
{
    (void)security, (void)manual, (void)set, (void)name;
    return NULL;
}

TEST(there_is_no_descriptor_and_a_shortage_of_events_passes)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_group *group = group_with_an_ended_task(pool);
    EXPECT_EQ(bobbin_group_fd(group), -1);
    EXPECT_EQ(errno, ENOSYS);
    __typeof__(&CreateEventW) real = REPLACE_IMPORT(CreateEventW, refuse_event);
    EXPECT(bobbin_group_handle(group) == NULL);
    EXPECT_EQ(errno, ENOMEM);
    (void)REPLACE_IMPORT(CreateEventW, real);
    EXPECT(readable_within(notifier_of(group), 0));
    bobbin_group_destroy(group);
    pool_finish(pool);
}

static int sleep_briefly(void *unused)
{
    (void)unused;
    return (int)bobbin_sleep(BOBBIN_MS(1));
}

static void live_briefly(void)
{
    bobbin_config config = bobbin_config_cached();
    config.keep_alive = BOBBIN_MS(1);
    bobbin_pool *pool = pool_of(config);
    for (int i = 0; i < 20; i++)
        EXPECT_OK(
            bobbin_submit(pool, &(bobbin_task){.run = sleep_briefly, .delay = BOBBIN_US(i)}, NULL));
    pool_finish(pool);
}

/* The first life lets the run time make whatever it keeps. */
TEST(threads_and_timed_waits_leave_no_handle)
{
    live_briefly();
    int before = open_handles();
    for (int life = 0; life < 10; life++)
        live_briefly();
    EXPECT_EQ(open_handles(), before);
}
