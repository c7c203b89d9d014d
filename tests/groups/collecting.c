/* bobbin_group_next, and the descriptor that announces it. */
#include "team.h"

/* The first member is running, and the next two have ended. */
static void overtake_first(team *crew, bobbin_group_config config)
{
    team_start(crew, bobbin_config_fixed(2), config);
    crew->members[2].returns = MEMBER_ERROR;
    team_occupy(crew, 0);
    team_add(crew, 1, 3);
    EXPECT_OK(bobbin_invoke(crew->pool, task_nothing, NULL, NULL));
    EXPECT_EQ(bobbin_group_pending(crew->group), 3);
}

TEST(as_completed_gives_what_has_ended)
{
    team crew = {0};
    overtake_first(&crew, AS_COMPLETED);
    int fd = notifier_of(crew.group);
    EXPECT(readable_within(fd, 0));
    EXPECT_NEXT(&crew, 1, BOBBIN_OK);
    EXPECT(readable_within(fd, 0));
    EXPECT_NEXT(&crew, 2, BOBBIN_FAILED);
    EXPECT(!readable_within(fd, 0));
    EXPECT_NO_NEXT(&crew, BOBBIN_MS(2), BOBBIN_TIMEOUT);
    EXPECT_EQ(bobbin_group_pending(crew.group), 1);
    gate_open(&crew.hold);
    EXPECT_NEXT(&crew, 0, BOBBIN_OK);
    EXPECT_NO_NEXT(&crew, BOBBIN_FOREVER, BOBBIN_EMPTY);
    team_finish(&crew);
}

TEST(in_order_waits_for_the_first)
{
    team crew = {0};
    overtake_first(&crew, IN_ORDER);
    int fd = notifier_of(crew.group);
    EXPECT(!readable_within(fd, 0));
    EXPECT_NO_NEXT(&crew, 0, BOBBIN_TIMEOUT);
    gate_open(&crew.hold);
    for (size_t i = 0; i < 3; i++) {
        EXPECT(readable_within(fd, -1));
        EXPECT_NEXT(&crew, i, i == 2 ? BOBBIN_FAILED : BOBBIN_OK);
    }
    EXPECT(!readable_within(fd, 0));
    EXPECT_NO_NEXT(&crew, 0, BOBBIN_EMPTY);
    EXPECT_WAIT(&crew, BOBBIN_FAILED, MEMBER_ERROR);
    team_finish(&crew);
}

TEST_EACH(a_wait_or_a_cancel_leaves_the_futures_to_collect, 2)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), COLLECTING(variant));
    team_add(&crew, 0, 1);
    EXPECT_WAIT(&crew, BOBBIN_OK, 0);
    bobbin_pause(crew.pool);
    team_add(&crew, 1, 2);
    bobbin_group_cancel(crew.group);
    EXPECT_EQ(latch_count(&crew.members[0].releases), 0);
    EXPECT_NEXT(&crew, 0, BOBBIN_OK);
    EXPECT_NEXT(&crew, 1, BOBBIN_CANCELLED);
    team_finish(&crew);
}

TEST_EACH(the_submitter_and_the_collector_each_release_the_future, 2)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), COLLECTING(variant));
    team_add_with_future(&crew, 0);
    EXPECT_NEXT(&crew, 0, BOBBIN_OK);
    team_finish(&crew);
    EXPECT_EQ(latch_count(&crew.members[0].releases), 0);
    EXPECT_OK(probe_finish(&crew.members[0]));
    EXPECT_EQ(latch_count(&crew.members[0].releases), 1);
}

TEST_EACH(collectors_share_the_futures_and_the_rest_find_it_empty, 2)
{
    team crew = {0};
    team_start(&crew, bobbin_config_single(), COLLECTING(variant));
    team_occupy(&crew, 0);
    team_add(&crew, 1, 2);
    outsider collectors[4] = {0};
    for (size_t i = 0; i < COUNT_OF(collectors); i++)
        outsider_start_blocked(&collectors[i], task_collect_one, &crew);
    gate_open(&crew.hold);
    int served = 0;
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        int status = outsider_join(&collectors[i]);
        EXPECT(status == BOBBIN_OK || status == BOBBIN_EMPTY);
        served += status == BOBBIN_OK;
    }
    EXPECT_EQ(served, 2);
    team_finish(&crew);
}

TEST(the_first_of_three_wins_and_the_losers_are_cleaned_up)
{
    team crew = {0};
    team_start(&crew, bobbin_config_fixed(3), AS_COMPLETED);
    team_add_sleeper(&crew, 0);
    team_add_sleeper(&crew, 1);
    team_add(&crew, 2, 3);
    EXPECT_NEXT(&crew, 2, BOBBIN_OK);
    bobbin_group_cancel(crew.group);
    bobbin_group_detach(crew.group);
    for (size_t i = 0; i < 3; i++)
        latch_await(&crew.members[i].releases, 1);
    EXPECT_ALL_ENDED(&crew, 0, 2, BOBBIN_FAILED);
    pool_finish(crew.pool);
}

TEST_EACH(the_descriptor_is_never_late_and_never_early, 2)
{
    team crew = {0};
    team_start(&crew, bobbin_config_fixed(2), COLLECTING(variant));
    int fd = notifier_of(crew.group);
    bobbin_task task = {.run = task_nothing, .group = crew.group};
    for (int round = 0; round < 1000; round++) {
        for (int i = 0; i < 3; i++)
            EXPECT_OK(bobbin_submit(crew.pool, &task, NULL));
        for (int i = 0; i < 3; i++) {
            bobbin_future *ended = NULL;
            EXPECT(readable_within(fd, -1));
            EXPECT_OK(bobbin_group_next(crew.group, 0, &ended));
            bobbin_future_release(ended);
        }
        EXPECT(!readable_within(fd, 0));
    }
    team_finish(&crew);
}

static int use_inherited_group(void *context)
{
    team *crew = context;
    EXPECT_STATUS(team_submit(crew, LAST), BOBBIN_WRONG_PROCESS);
    EXPECT_STATUS((bobbin_status)task_await_group(crew), BOBBIN_WRONG_PROCESS);
    EXPECT_NO_NEXT(crew, BOBBIN_FOREVER, BOBBIN_WRONG_PROCESS);
    bobbin_group *another = crew->group;
    EXPECT_STATUS(bobbin_group_create(&another, crew->pool, NULL), BOBBIN_WRONG_PROCESS);
    EXPECT(another == NULL);
    bobbin_group_cancel(crew->group);
    bobbin_group_destroy(crew->group);
    bobbin_destroy(crew->pool);
    EXPECT_EQ(latch_count(&crew->members[1].releases), 0);
    return 0;
}

TEST(a_forked_child_leaves_the_group_and_its_descriptor_alone)
{
    team crew = {0};
    overtake_first(&crew, AS_COMPLETED);
    int fd = notifier_of(crew.group);
    EXPECT_EQ(run_in_child(use_inherited_group, &crew), 0);
    EXPECT(readable_within(fd, 0));
    EXPECT_NEXT(&crew, 1, BOBBIN_OK);
    team_finish(&crew);
}
