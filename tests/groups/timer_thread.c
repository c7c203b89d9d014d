/* What the `done` of an expired task may do, on the thread that all timers depend on. */
#include "support/support.h"

typedef struct {
    busy_pool busy;
    probe retry;
    bobbin_group *group;
    bobbin_future *delayed;
    gate acted;
} scene;

static void retry_and_wait(void *subject, bobbin_status status, int result)
{
    scene *self = subject;
    (void)result;
    EXPECT_STATUS(status, BOBBIN_EXPIRED);
    EXPECT_OK(probe_submit(self->busy.pool, &self->retry));
    EXPECT_UNTOUCHED(&self->retry);
    EXPECT_STATUS(bobbin_future_wait(self->delayed, BOBBIN_FOREVER, NULL), BOBBIN_DEADLOCK);
    EXPECT_STATUS(bobbin_group_wait(self->group, BOBBIN_FOREVER, NULL), BOBBIN_DEADLOCK);
    gate_open(&self->acted);
}

TEST(the_timer_thread_runs_no_task_and_waits_for_no_timer)
{
    scene self = {0};
    busy_saturate(&self.busy, 1, BOBBIN_POLICY_CALLER_RUNS);
    bobbin_pool *pool = self.busy.pool;
    EXPECT_OK(bobbin_group_create(&self.group, pool, NULL));
    bobbin_task delayed = {.run = task_nothing, .group = self.group, .delay = BOBBIN_FOREVER};
    EXPECT_OK(bobbin_submit(pool, &delayed, &self.delayed));
    bobbin_task expiring = {
        .run = task_nothing, .arg = &self, .done = retry_and_wait, .delay = 1, .timeout = 1};
    EXPECT_OK(bobbin_submit(pool, &expiring, NULL));

    gate_pass(&self.acted);
    EXPECT_OK(bobbin_future_cancel(self.delayed));
    bobbin_future_release(self.delayed);
    bobbin_group_destroy(self.group);
    busy_finish(&self.busy);
    EXPECT_ENDED(&self.retry, BOBBIN_OK);
}

static int await_own_timer(void *subject, size_t begin, size_t end, unsigned slot)
{
    scene *self = subject;
    (void)begin, (void)end, (void)slot;
    latch_raise(&self->retry.runs);
    latch_await(&self->retry.runs, 2);
    EXPECT_STATUS(bobbin_future_wait(self->delayed, BOBBIN_FOREVER, NULL), BOBBIN_DEADLOCK);
    return 0;
}

static void loop_and_wait(void *subject, bobbin_status status, int result)
{
    scene *self = subject;
    (void)status, (void)result;
    EXPECT_EQ(bobbin_for(self->busy.pool, 0, 2, 1, await_own_timer, self), 0);
    gate_open(&self->acted);
}

TEST(nor_does_a_worker_that_helps_with_its_loop)
{
    scene self = {.busy.pool = pool_of(bobbin_config_fixed(2))};
    bobbin_task delayed = {.run = task_nothing, .delay = BOBBIN_FOREVER};
    EXPECT_OK(bobbin_submit(self.busy.pool, &delayed, &self.delayed));
    bobbin_pause(self.busy.pool);
    bobbin_task expiring = {.run = task_nothing, .arg = &self, .done = loop_and_wait, .timeout = 1};
    EXPECT_OK(bobbin_submit(self.busy.pool, &expiring, NULL));
    gate_pass(&self.acted);
    EXPECT_OK(bobbin_future_cancel(self.delayed));
    bobbin_future_release(self.delayed);
    pool_finish(self.busy.pool);
}

static int await_a_timer(void *subject)
{
    scene *self = subject;
    bobbin_task delayed = {.run = task_nothing, .group = self->group, .delay = 1};
    EXPECT_OK(bobbin_submit(self->busy.pool, &delayed, &self->delayed));
    return self->group ? (int)bobbin_group_wait(self->group, BOBBIN_FOREVER, NULL)
                       : task_await_future(self->delayed);
}

static void invoke_behind_the_worker(void *subject, bobbin_status status, int result)
{
    scene *self = subject;
    (void)status, (void)result;
    gate_open(&self->busy.hold);
    EXPECT_OK(bobbin_invoke(self->busy.pool, task_nothing, NULL, NULL));
    gate_open(&self->acted);
}

TEST_EACH(its_wait_for_a_task_ends_though_every_worker_waits_for_a_timer, 2)
{
    scene self = {0};
    self.busy.running = (probe){.body = await_a_timer, .context = &self};
    busy_start(&self.busy, bobbin_config_single(), 0);
    if (variant == 1)
        EXPECT_OK(bobbin_group_create(&self.group, self.busy.pool, NULL));
    bobbin_task expiring = {task_nothing, &self, .done = invoke_behind_the_worker, .timeout = 1};
    EXPECT_OK(bobbin_submit(self.busy.pool, &expiring, NULL));
    gate_pass(&self.acted);
    busy_finish(&self.busy);
    EXPECT_ENDED(&self.busy.running, BOBBIN_OK);
    bobbin_future_release(self.delayed);
    bobbin_group_destroy(self.group);
}
