/* Waits that could never end. */
#include "team.h"

static int await_group_from_nested_task(void *crew)
{
    return (int)team_on_worker(crew, task_await_group);
}

static int await_member_behind(void *context)
{
    team *crew = context;
    team_add_with_future(crew, LAST);
    int status = task_await_future(crew->members[LAST].future);
    bobbin_future_release(crew->members[LAST].future);
    return status;
}

static int await_member_behind_from_nested_task(void *crew)
{
    return (int)team_on_worker(crew, await_member_behind);
}

static bobbin_fn *const self_waits[] = {task_await_group, task_collect_one,
                                        await_group_from_nested_task, await_member_behind,
                                        await_member_behind_from_nested_task};

TEST_EACH(a_wait_that_includes_the_waiter_is_a_deadlock, 2 * COUNT_OF(self_waits))
{
    team crew = {0};
    crew.members[0] = (probe){.body = self_waits[variant / 2], .context = &crew};
    bobbin_group_config config = COLLECTING(variant % 2);
    config.limit = 1;
    team_start(&crew, bobbin_config_single(), config);
    team_add(&crew, 0, 1);
    EXPECT_WAIT(&crew, BOBBIN_FAILED, BOBBIN_DEADLOCK);
    team_finish(&crew);
}

static int await_second(void *context)
{
    team *crew = context;
    team_add_with_future(crew, 1);
    return (int)probe_finish(&crew->members[1]);
}

TEST_EACH(two_frames_fill_a_limit_of_two_but_not_of_three, 2)
{
    team crew = {0};
    crew.members[0] = (probe){.body = await_second, .context = &crew};
    crew.members[1] = (probe){.body = await_member_behind, .context = &crew};
    team_start(&crew, bobbin_config_single(), GROUP(.limit = 2 + (unsigned)variant));
    team_add(&crew, 0, 1);
    EXPECT_STATUS((bobbin_status)task_await_group(&crew), variant ? BOBBIN_OK : BOBBIN_FAILED);
    EXPECT_EQ(crew.members[1].result, variant ? BOBBIN_OK : BOBBIN_DEADLOCK);
    EXPECT_ENDED(&crew.members[LAST], BOBBIN_OK);
    team_finish(&crew);
}

static void expect_deadlock(void *crew)
{
    EXPECT_STATUS((bobbin_status)task_await_group(crew), BOBBIN_DEADLOCK);
}

/* On a worker, or inside the caller's cancel. */
TEST_EACH(done_cannot_wait_for_its_own_group, 2)
{
    team crew = {0};
    crew.members[0] = (probe){.on_done = expect_deadlock, .context = &crew};
    team_start(&crew, bobbin_config_single(), PLAIN);
    team_add_delayed(&crew, 0, variant ? HOUR : 0);
    if (variant)
        bobbin_group_cancel(crew.group);
    EXPECT_WAIT(&crew, variant ? BOBBIN_CANCELLED : BOBBIN_OK, 0);
    team_finish(&crew);
}

static void expect_held_member_out_of_reach(void *context)
{
    team *crew = context;
    EXPECT_STATUS((bobbin_status)task_await_future(crew->members[1].future), BOBBIN_DEADLOCK);
}

static void await_held_member(void *context)
{
    team *crew = context;
    gate_open(&crew->hold);
    EXPECT_OK((bobbin_status)task_await_future(crew->members[1].future));
}

static bool match_any(void *context, const bobbin_task *task)
{
    (void)context;
    (void)task;
    return true;
}

/* One call removes a stranger and then the member that has the turn. The member's own `done`
 * fills the limit, but the stranger's can end the member first. */
TEST_EACH(a_done_waits_for_a_task_held_behind_one_that_is_being_dropped, 2)
{
    team crew = {0};
    probe occupant = {0};
    crew.members[variant ? LAST : 0] = (probe){
        .on_done = variant ? await_held_member : expect_held_member_out_of_reach, .context = &crew};
    team_start(&crew, bobbin_config_single(), SERIAL);
    probe_occupy(crew.pool, &occupant, &crew.hold);
    EXPECT_OK(probe_submit(crew.pool, &crew.members[LAST]));
    team_add(&crew, 0, 1);
    team_add_with_future(&crew, 1);
    EXPECT_EQ(bobbin_remove_if(crew.pool, match_any, NULL), 2);
    team_finish(&crew);
    EXPECT_OK(probe_finish(&crew.members[1]));
}
