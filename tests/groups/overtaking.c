/* A limited group starts its tasks in submission order, whatever would reorder other tasks. */
#include "support/support.h"

enum {
    MEMBERS = 6
};

static bobbin_group *limited_group(bobbin_pool *pool, unsigned limit)
{
    bobbin_group *group;
    EXPECT_OK(bobbin_group_create(&group, pool, &(bobbin_group_config){.limit = limit}));
    return group;
}

static void submit_member(bobbin_pool *pool, bobbin_group *group, probe *member)
{
    bobbin_task task = probe_task(member);
    task.group = group;
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
}

TEST_EACH(members_keep_their_order_in_any_pool, ORDERS)
{
    bobbin_config config = bobbin_config_single();
    config.order = (bobbin_order)variant;
    bobbin_pool *pool = pool_of(config);
    bobbin_group *group = limited_group(pool, 3);
    probe members[MEMBERS] = {0};
    bobbin_pause(pool);
    for (int i = 0; i < MEMBERS; i++) {
        members[i].priority = variant == BOBBIN_PRIORITY ? i : 0;
        submit_member(pool, group, &members[i]);
    }
    bobbin_resume(pool);
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    for (int i = 1; i < MEMBERS; i++)
        EXPECT(members[i - 1].turn < members[i].turn);
    bobbin_group_destroy(group);
    pool_finish(pool);
}

TEST(an_extra_thread_takes_the_earlier_member)
{
    busy_pool busy = {0};
    busy_start(&busy, config_of(1, 2, 1, BOBBIN_POLICY_ABORT), 0);
    bobbin_group *group = limited_group(busy.pool, 2);
    probe first = {0};
    probe second = {0};
    submit_member(busy.pool, group, &first);
    submit_member(busy.pool, group, &second);
    bobbin_group_destroy(group);
    EXPECT(first.turn < second.turn);
    busy_finish(&busy);
}

typedef struct {
    bobbin_group *group;
    probe member;
} owner;

static void destroy_and_expect_the_end(void *subject)
{
    owner *self = subject;
    bobbin_group_destroy(self->group);
    EXPECT_EQ(latch_count(&self->member.dones), 1);
}

TEST_EACH(a_destroy_from_an_earlier_drop_ends_the_members_first, 2)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    owner self = {.group = limited_group(pool, 1)};
    probe earlier = {.on_done = destroy_and_expect_the_end, .context = &self};
    bobbin_pause(pool);
    EXPECT_OK(probe_submit(pool, &earlier));
    submit_member(pool, self.group, &self.member);
    EXPECT_EQ(variant ? bobbin_remove_if(pool, match_every_task, NULL)
                      : bobbin_shutdown_now(pool, NULL, NULL),
              2);
    EXPECT_ENDED(&self.member, variant ? BOBBIN_CANCELLED : BOBBIN_SHUTDOWN);
    pool_finish(pool);
}

/* The worker that ends the first member is room for the outsider, and also due to take the second.
 */
TEST(a_released_member_gets_a_thread_when_its_worker_is_spoken_for)
{
    rng random = {1};
    for (int trial = 0; trial < 300; trial++) {
        bobbin_pool *pool = pool_of(bobbin_config_cached());
        bobbin_group *group = limited_group(pool, 1);
        gate go = {0};
        probe first = {.hold = &go};
        gate second_ran = {0};
        probe second = {.body = task_raise_latch, .context = &second_ran.opened};
        probe dependent = {.hold = &second_ran};
        submit_member(pool, group, &first);
        submit_member(pool, group, &second);
        gate_open(&go);
        while (latch_count(&first.dones) == 0)
            continue;
        spin_for(rng_below(&random, 200));
        EXPECT_OK(probe_submit(pool, &dependent));
        bobbin_group_destroy(group);
        pool_finish(pool);
    }
}
