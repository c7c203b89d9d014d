/* Creating, destroying and detaching groups. */
#include "team.h"

static int destroy_group(void *crew)
{
    bobbin_group_destroy(((team *)crew)->group);
    return 0;
}

/* Opens `hold` once another thread is waiting in the destroy. */
static void destroy_while_held(team *crew)
{
    outsider destroyer = {0};
    outsider_start_blocked(&destroyer, destroy_group, crew);
    gate_open(&crew->hold);
    outsider_join(&destroyer);
}

static void expect_all_released(team *crew, size_t count)
{
    for (size_t i = 0; i < count; i++)
        latch_await(&crew->members[i].releases, 1);
    EXPECT_ALL_ENDED(crew, 0, count, BOBBIN_OK);
}

static void start_with_backlog(team *crew, int collect)
{
    team_start(crew, bobbin_config_fixed(2), GROUP(.limit = 1, .collect = (bobbin_collect)collect));
    team_add(crew, 0, 1);
    team_occupy(crew, 1);
    team_add(crew, 2, LAST);
}

TEST_EACH(destroy_waits_and_releases_the_uncollected, 3)
{
    team crew = {0};
    crew.members[2] = (probe){.body = task_submit_last, .context = &crew};
    start_with_backlog(&crew, variant);
    destroy_while_held(&crew);
    expect_ran_in_order(&crew, 0, TEAM_SIZE);
    expect_all_released(&crew, TEAM_SIZE);
    pool_finish(crew.pool);
}

TEST_EACH(detach_does_not_wait, 3)
{
    team crew = {0};
    start_with_backlog(&crew, variant);
    bobbin_group_detach(crew.group);
    gate_open(&crew.hold);
    expect_all_released(&crew, LAST);
    pool_finish(crew.pool);
}

/* During a run, or before the first. With cancel_on_error, an error would drop the held members. */
TEST_EACH(destroy_ends_periodic_members_without_an_error, 2)
{
    team crew = {0};
    team_start(&crew, bobbin_config_fixed(2), GROUP(.limit = 1, .cancel_on_error = true));
    probe *beat = &crew.members[LAST];
    beat->hold = &crew.hold;
    bobbin_task task = team_task(&crew, LAST);
    task.period = HOUR;
    task.delay = variant ? HOUR : 0;
    bobbin_future *periodic = NULL;
    EXPECT_OK(bobbin_submit(crew.pool, &task, &periodic));
    latch_await(&beat->runs, variant ? 0 : 1);
    crew.members[0].hold = &crew.hold;
    team_add(&crew, 0, 3);
    destroy_while_held(&crew);
    EXPECT_STATUS(bobbin_future_wait(periodic, 0, NULL), BOBBIN_CANCELLED);
    bobbin_future_release(periodic);
    EXPECT_ALL_ENDED(&crew, 0, 3, BOBBIN_OK);
    pool_finish(crew.pool);
}

static void destroy_in_done(void *crew, bobbin_status status, int result)
{
    (void)status;
    (void)result;
    destroy_group(crew);
}

static void destroy_in_release(void *crew)
{
    destroy_group(crew);
}

TEST_EACH(a_member_may_destroy_its_group, 2 * 3)
{
    team crew = {0};
    team_start(&crew, bobbin_config_fixed(1 + (unsigned)variant / 3), SERIAL);
    bobbin_task task = {.run = variant % 3 == 0 ? destroy_group : task_nothing,
                        .done = variant % 3 == 1 ? destroy_in_done : NULL,
                        .release = variant % 3 == 2 ? destroy_in_release : NULL,
                        .arg = &crew,
                        .group = crew.group};
    team_occupy(&crew, 0);
    EXPECT_OK(bobbin_submit(crew.pool, &task, NULL));
    team_add(&crew, 1, TEAM_SIZE);
    gate_open(&crew.hold);
    expect_all_released(&crew, TEAM_SIZE);
    pool_finish(crew.pool);
}

TEST(done_may_destroy_the_group_inside_a_cancel)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), SERIAL);
    bobbin_pause(crew.pool);
    team_add(&crew, 0, 1);
    bobbin_task task = {task_nothing, &crew, .done = destroy_in_done, .group = crew.group};
    EXPECT_OK(bobbin_submit(crew.pool, &task, NULL));
    team_add(&crew, 1, 3);
    bobbin_group_cancel(crew.group);
    EXPECT_ALL_ENDED(&crew, 0, 3, BOBBIN_CANCELLED);
    pool_finish(crew.pool);
}

TEST_EACH(a_group_outlives_its_pool, 2)
{
    team crew = {.members[1].returns = MEMBER_ERROR};
    team_start(&crew, bobbin_config_single(), COLLECTING(variant));
    team_add(&crew, 0, 3);
    pool_finish(crew.pool);
    EXPECT_EQ(bobbin_group_pending(crew.group), 3);
    EXPECT(notifier_of(crew.group) >= 0);
    bobbin_group_cancel(crew.group);
    EXPECT_WAIT(&crew, BOBBIN_FAILED, MEMBER_ERROR);
    EXPECT_NEXT(&crew, 0, BOBBIN_OK);
    bobbin_group_destroy(crew.group);
    EXPECT_EQ(latch_count(&crew.members[2].releases), 1);
}

TEST(bad_arguments_to_create_are_invalid)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), PLAIN);
    EXPECT_STATUS(bobbin_group_create(NULL, crew.pool, NULL), BOBBIN_INVALID);
    bobbin_group *group = crew.group;
    EXPECT_STATUS(bobbin_group_create(&group, NULL, NULL), BOBBIN_INVALID);
    EXPECT(group == NULL);
    EXPECT_STATUS(bobbin_group_create(&group, crew.pool, &GROUP(.collect = (bobbin_collect)3)),
                  BOBBIN_INVALID);
    EXPECT_NO_NEXT(&crew, BOBBIN_FOREVER, BOBBIN_INVALID);
    team_finish(&crew);
}

TEST(a_null_group_is_invalid_or_ignored)
{
    team none = {0};
    EXPECT_STATUS((bobbin_status)task_await_group(&none), BOBBIN_INVALID);
    EXPECT_NO_NEXT(&none, 0, BOBBIN_INVALID);
    EXPECT_EQ(bobbin_group_pending(NULL), 0);
    EXPECT_EQ(bobbin_group_fd(NULL), -1);
    EXPECT(bobbin_group_handle(NULL) == NULL);
    bobbin_group_cancel(NULL);
    bobbin_group_destroy(NULL);
    bobbin_group_detach(NULL);
}

TEST(a_group_takes_only_tasks_of_its_own_pool)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), AS_COMPLETED);
    team foreign = {.pool = pool_of(bobbin_config_single()), .group = crew.group};
    EXPECT_STATUS(team_submit(&foreign, 0), BOBBIN_INVALID);
    EXPECT_UNTOUCHED(&foreign.members[0]);
    EXPECT_STATUS(bobbin_group_next(crew.group, 0, NULL), BOBBIN_INVALID);
    EXPECT_EQ(bobbin_group_pending(crew.group), 0);
    pool_finish(foreign.pool);
    team_finish(&crew);
}

TEST(the_largest_limit_and_window_do_not_overflow)
{
    team crew = {0};
    team_start(&crew, config_of(1, 1, SIZE_MAX - 1, BOBBIN_POLICY_ABORT), GROUP(.limit = ~0U));
    team_occupy(&crew, 0);
    team_add(&crew, 1, TEAM_SIZE);
    EXPECT_STAT(crew.pool, held, 0);
    team_finish(&crew);
}

static int add_periodic_member(void *context)
{
    team *crew = context;
    bobbin_task task = {.run = task_nothing, .group = crew->group, .period = HOUR};
    return (int)bobbin_submit(crew->pool, &task, NULL);
}

TEST(a_periodic_member_cannot_join_during_destroy)
{
    team crew = {0};
    crew.members[0] = (probe){.body = add_periodic_member, .context = &crew};
    team_start(&crew, bobbin_config_single(), PLAIN);
    team_occupy(&crew, 0);
    destroy_while_held(&crew);
    EXPECT_EQ(crew.members[0].result, BOBBIN_CANCELLED);
    pool_finish(crew.pool);
}
