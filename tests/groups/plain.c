/* Members with no future or callback, in a group with no options: the library keeps no list of
 * these, and must find them in the queue. There are enough to span many of its blocks. */
#include "team.h"

enum {
    MEMBERS = 1000
};

/* A paused pool of one thread, in whose queue the members of two groups alternate. */
typedef struct {
    bobbin_pool *pool;
    bobbin_group *groups[2];
    latch runs[2];
} pair;

static void pair_add(pair *self, size_t count)
{
    for (size_t i = 0; i < 2 * count; i++) {
        bobbin_task task = {task_raise_latch, &self->runs[i % 2], .group = self->groups[i % 2]};
        EXPECT_OK(bobbin_submit(self->pool, &task, NULL));
    }
}

static int task_add_half(void *self)
{
    pair_add(self, MEMBERS / 2);
    return 0;
}

static void pair_start(pair *self, int order)
{
    bobbin_config config = bobbin_config_single();
    config.order = (bobbin_order)order;
    self->pool = pool_of(config);
    self->groups[0] = group_of(self->pool, PLAIN);
    self->groups[1] = group_of(self->pool, PLAIN);
    EXPECT_OK(bobbin_prestart(self->pool, 1));
}

static void pair_fill(pair *self)
{
    outsider other;
    outsider_start(&other, task_add_half, self);
    task_add_half(self);
    outsider_join(&other);
}

static void pair_start_paused(pair *self, int order)
{
    pair_start(self, order);
    bobbin_pause(self->pool);
    pair_fill(self);
}

static void pair_finish(pair *self, unsigned first_runs, unsigned second_runs)
{
    pool_finish(self->pool);
    bobbin_group_destroy(self->groups[0]);
    bobbin_group_destroy(self->groups[1]);
    EXPECT_EQ(latch_count(&self->runs[0]), first_runs);
    EXPECT_EQ(latch_count(&self->runs[1]), second_runs);
}

static bool is_member(void *group, const bobbin_task *task)
{
    return task->group == group;
}

TEST_EACH(a_cancel_or_a_removal_drops_the_members_of_one_group, 2 * ORDERS)
{
    pair self = {0};
    pair_start_paused(&self, variant % ORDERS);
    EXPECT_EQ(bobbin_group_pending(self.groups[0]), MEMBERS);
    if (variant < ORDERS)
        bobbin_group_cancel(self.groups[0]);
    else
        EXPECT_EQ(bobbin_remove_if(self.pool, is_member, self.groups[0]), MEMBERS);
    EXPECT_EQ(bobbin_group_pending(self.groups[0]), 0);
    EXPECT_EQ(bobbin_group_pending(self.groups[1]), MEMBERS);
    EXPECT_STAT(self.pool, queued, MEMBERS);
    EXPECT_STAT(self.pool, dropped, MEMBERS);
    EXPECT_STATUS(bobbin_group_wait(self.groups[0], 0, NULL), BOBBIN_CANCELLED);
    pair_add(&self, 1);
    pair_finish(&self, 1, MEMBERS + 1);
}

TEST_EACH(shutdown_now_ends_the_members, ORDERS)
{
    pair self = {0};
    pair_start_paused(&self, variant);
    EXPECT_EQ(bobbin_shutdown_now(self.pool, NULL, NULL), 2 * MEMBERS);
    EXPECT_STATUS(bobbin_group_wait(self.groups[1], 0, NULL), BOBBIN_SHUTDOWN);
    pair_finish(&self, 0, 0);
}

static int await_first_group(void *subject)
{
    pair *self = subject;
    pair_fill(self);
    EXPECT_OK(bobbin_group_wait(self->groups[0], BOBBIN_FOREVER, NULL));
    EXPECT_EQ(latch_count(&self->runs[0]), MEMBERS);
    EXPECT_EQ(latch_count(&self->runs[1]), 0);
    return 0;
}

TEST_EACH(a_waiting_worker_runs_its_members_and_no_others, ORDERS)
{
    pair self = {0};
    pair_start(&self, variant);
    EXPECT_OK(bobbin_invoke(self.pool, await_first_group, &self, NULL));
    pair_finish(&self, MEMBERS, MEMBERS);
}

static int expect_pending_to_fall(void *group)
{
    static size_t ended;
    EXPECT_EQ(bobbin_group_pending(group), MEMBERS - ended++);
    return 0;
}

TEST_EACH(pending_falls_with_each_member, ORDERS)
{
    pair self = {0};
    pair_start(&self, variant);
    bobbin_pause(self.pool);
    bobbin_task task = {expect_pending_to_fall, self.groups[0], .group = self.groups[0]};
    for (size_t i = 0; i < MEMBERS; i++)
        EXPECT_OK(bobbin_submit(self.pool, &task, NULL));
    pair_finish(&self, 0, 0);
}

TEST(a_wait_returns_while_the_worker_is_in_its_next_task)
{
    pair self = {0};
    gate hold = {0};
    pair_start_paused(&self, BOBBIN_FIFO);
    EXPECT_OK(bobbin_execute(self.pool, task_pass_gate, &hold));
    bobbin_resume(self.pool);
    EXPECT_OK(bobbin_group_wait(self.groups[0], BOBBIN_FOREVER, NULL));
    EXPECT_OK(bobbin_group_wait(self.groups[1], BOBBIN_FOREVER, NULL));
    gate_open(&hold);
    pair_finish(&self, MEMBERS, MEMBERS);
}

static int task_fail(void *unused)
{
    (void)unused;
    return MEMBER_ERROR;
}

TEST_EACH(an_error_or_an_exit_cancels_the_rest, 2)
{
    pair self = {0};
    pair_start(&self, BOBBIN_FIFO);
    bobbin_group_destroy(self.groups[0]);
    self.groups[0] = group_of(self.pool, GROUP(.cancel_on_error = true));
    bobbin_pause(self.pool);
    pair_add(&self, MEMBERS);
    bobbin_task failure = {variant ? task_exit_thread : task_fail, .group = self.groups[0]};
    EXPECT_OK(bobbin_submit(self.pool, &failure, NULL));
    pair_add(&self, MEMBERS);
    bobbin_resume(self.pool);
    int result = -1;
    EXPECT_STATUS(bobbin_group_wait(self.groups[0], BOBBIN_FOREVER, &result),
                  variant ? BOBBIN_THREAD_EXITED : BOBBIN_FAILED);
    EXPECT_EQ(result, variant ? 0 : MEMBER_ERROR);
    pair_finish(&self, MEMBERS, 2 * MEMBERS);
}

static int send_until_cancelled(void *subject)
{
    pair *self = subject;
    bobbin_task task = {task_raise_latch, &self->runs[0], .group = self->groups[0]};
    while (bobbin_submit(self->pool, &task, NULL) == BOBBIN_OK)
        latch_raise(&self->runs[1]);
    return 0;
}

TEST_EACH(no_member_slips_past_a_cancel, ORDERS)
{
    for (unsigned round = 0; round < 30; round++) {
        pair self = {0};
        outsider sender;
        pair_start(&self, variant);
        bobbin_pause(self.pool);
        outsider_start(&sender, send_until_cancelled, &self);
        latch_await(&self.runs[1], 1 + round * 10);
        bobbin_group_cancel(self.groups[0]);
        outsider_join(&sender);
        unsigned accepted = latch_count(&self.runs[1]);
        EXPECT_STAT(self.pool, dropped, accepted);
        pair_finish(&self, 0, accepted);
    }
}
