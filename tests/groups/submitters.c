/* Submitters that wait, for the pool's queue or for a group's window. */
#include "team.h"

enum {
    WAITERS = 6
};

typedef struct {
    team *crew;
    size_t member;
    outsider thread;
} sender;

static int send_member(void *subject)
{
    sender *self = subject;
    return (int)team_submit(self->crew, self->member);
}

static void sender_block(sender *self, team *crew, size_t member)
{
    *self = (sender){.crew = crew, .member = member};
    outsider_start_blocked(&self->thread, send_member, self);
}

/* Two places in the queue or the window are full, and WAITERS more members are waiting for one. */
typedef struct {
    team crew;
    gate holds[TEAM_SIZE];
    sender senders[WAITERS];
    int ids[WAITERS];
} line;

static void line_start(line *self, bool at_window)
{
    bobbin_config config = config_of(1, 1, at_window ? BOBBIN_UNBOUNDED : 1, BOBBIN_POLICY_BLOCK);
    for (size_t i = 0; i < TEAM_SIZE; i++)
        self->crew.members[i].hold = &self->holds[i];
    team_start(&self->crew, config, GROUP(.window = at_window ? 2 : 0));
    team_add(&self->crew, 0, 2);
    /* Until then the worker may hold a lock, and a sender asleep on that is not yet in line. */
    latch_await(&self->crew.members[0].runs, 1);
    for (size_t i = 0; i < WAITERS; i++) {
        sender_block(&self->senders[i], &self->crew, 2 + i);
        self->ids[i] = self->senders[i].thread.id;
        threads_await_rest(self->ids, i + 1);
    }
}

/* The first in line may wake to look, whatever has changed. */
TEST_EACH(each_place_goes_to_the_first_who_waits_and_wakes_no_other, 2)
{
    line self = {0};
    line_start(&self, variant);
    bobbin_task newcomer = {.run = task_nothing, .group = self.crew.group};
    long sleeps = thread_sleep_count(self.ids[WAITERS - 1]);
    for (size_t i = 0; i < WAITERS; i++) {
        if (i < WAITERS - 1)
            EXPECT_EQ(thread_sleep_count(self.ids[WAITERS - 1]), sleeps);
        gate_open(&self.holds[i]);
        do
            EXPECT_STATUS(bobbin_submit_within(self.crew.pool, &newcomer, 0, NULL), BOBBIN_TIMEOUT);
        while (latch_count(&self.crew.members[i + 1].runs) == 0);
        EXPECT_OK((bobbin_status)outsider_join(&self.senders[i].thread));
    }
    gate_open(&self.holds[WAITERS]);
    gate_open(&self.holds[WAITERS + 1]);
    team_finish(&self.crew);
    expect_ran_in_order(&self.crew, 0, TEAM_SIZE);
}

static int task_destroy_group(void *crew)
{
    bobbin_group_destroy(((team *)crew)->group);
    return 0;
}

TEST_EACH(a_destroy_refuses_those_who_were_blocked, 2)
{
    line self = {0};
    line_start(&self, variant);
    outsider destroyer;
    outsider_start_blocked(&destroyer, task_destroy_group, &self.crew);
    for (size_t i = 0; i < WAITERS; i++) {
        EXPECT_STATUS((bobbin_status)outsider_join(&self.senders[i].thread), BOBBIN_CANCELLED);
        EXPECT_UNTOUCHED(&self.crew.members[2 + i]);
    }
    gate_open(&self.holds[0]);
    gate_open(&self.holds[1]);
    outsider_join(&destroyer);
    pool_finish(self.crew.pool);
}

/* The window of a group that collects rejects, and a delayed member does not need the queue. */
TEST(a_submit_that_waits_for_the_queue_keeps_its_place_in_the_window)
{
    busy_pool busy = {0};
    busy_saturate(&busy, 1, BOBBIN_POLICY_BLOCK);
    team crew = {.pool = busy.pool};
    crew.group = group_of(busy.pool, GROUP(.window = 1, .collect = BOBBIN_COLLECT_IN_ORDER));
    sender blocked;
    sender_block(&blocked, &crew, 0);
    bobbin_task later = {.run = task_nothing, .group = crew.group, .delay = HOUR};
    EXPECT_STATUS(bobbin_submit(busy.pool, &later, NULL), BOBBIN_REJECTED);
    gate_open(&busy.hold);
    EXPECT_OK((bobbin_status)outsider_join(&blocked.thread));
    EXPECT_NEXT(&crew, 0, BOBBIN_OK);
    team_finish(&crew);
}

/* A member that is discarded lets in the next, which must not add to the queue. */
TEST_EACH(discarding_members_of_a_limited_group_keeps_the_queues_bound, ORDERS)
{
    enum {
        CAPACITY = 10
    };
    bobbin_config config = config_of(1, 1, CAPACITY, BOBBIN_POLICY_DISCARD_OLDEST);
    config.order = (bobbin_order)variant;
    busy_pool busy = {0};
    busy_start(&busy, config, 0);
    bobbin_task member = {.run = task_nothing, .group = group_of(busy.pool, SERIAL)};
    bobbin_task other = {.run = task_nothing, .priority = variant == BOBBIN_PRIORITY};
    for (int i = 0; i < 2000; i++) {
        bobbin_status status = bobbin_submit(busy.pool, &member, NULL);
        EXPECT(status == BOBBIN_OK || status == BOBBIN_REJECTED);
        EXPECT_OK(bobbin_submit(busy.pool, &other, NULL));
        EXPECT(bobbin_get_stats(busy.pool).queued <= CAPACITY);
    }
    bobbin_group_detach(member.group);
    busy_finish(&busy);
}
