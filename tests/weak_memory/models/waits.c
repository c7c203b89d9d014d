/* Waits that would deadlock but for orphans (engine/end.h) and the searches of engine/cycle.h. */
#include "engine/stall.h"
#include "model.h"

static bobbin_future *blocker, *orphan;
static os_word orphan_has_ended;
static int orphan_ends;

static void wait_for_blocker(void *arg, bobbin_status status, int result)
{
    (void)arg, (void)status, (void)result;
    CHECK(outcome_of(blocker) == BOBBIN_OK);
}

static void count_end(void *arg, bobbin_status status, int result)
{
    CHECK(!arg && status == BOBBIN_CANCELLED && result == 0);
    orphan_ends++;
}

static void *wait_for_orphan(void *unused)
{
    CHECK(outcome_of(orphan) == BOBBIN_CANCELLED && orphan_ends == 1);
    gate_open(&orphan_has_ended);
    return unused;
}

static bool is_any_task(void *context, const bobbin_task *task)
{
    (void)context, (void)task;
    return true;
}

/* One call drops two tasks, and the first's `done` may wait for a thread that waits for the second.
 */
MODEL(orphan_is_ended_once_by_its_dropper_or_its_waiter, 700)
{
    bobbin_pool *other = pool_from(bobbin_config_fixed(1));
    blocker = submitted(
        other, (bobbin_task){.run = either() ? pass_gate : open_gate, .arg = &orphan_has_ended});
    bobbin_pool *pool = warm_pool(bobbin_config_fixed(1));
    bobbin_group *group = NULL;
    if (either())
        CHECK(bobbin_group_create(&group, pool, NULL) == BOBBIN_OK);
    bobbin_pause(pool);
    bobbin_future_release(
        submitted(pool, (bobbin_task){.run = increment, .done = wait_for_blocker}));
    orphan = submitted(pool, (bobbin_task){.run = increment, .done = count_end, .group = group});
    os_thread waiter = model_start(wait_for_orphan, NULL);
    dawdle();
    CHECK(bobbin_remove_if(pool, is_any_task, NULL) == 2);
    os_thread_join(waiter);
    bobbin_group_destroy(group);
    bobbin_destroy(pool);
    bobbin_destroy(other);
}

struct side {
    bobbin_pool *pool;
    struct side *other;
    os_word has_begun;
    int runs;
};

static int submit_to_the_other(void *subject)
{
    struct side *side = subject;
    gate_open(&side->has_begun);
    gate_pass(&side->other->has_begun);
    return bobbin_execute(side->other->pool, increment, &side->other->runs) != BOBBIN_OK;
}

static void have_two_pools_meet(bobbin_config config, bobbin_fn *run)
{
    struct side sides[2] = {{pool_from(config), &sides[1], 0, 0},
                            {pool_from(config), &sides[0], 0, 0}};
    bobbin_future *futures[2];
    for (int side = 0; side < 2; side++)
        futures[side] = submitted(sides[side].pool, (bobbin_task){.run = run, .arg = &sides[side]});
    CHECK(outcome_of(futures[0]) == BOBBIN_OK && outcome_of(futures[1]) == BOBBIN_OK);
    for (int side = 0; side < 2; side++) {
        bobbin_destroy(sides[side].pool);
        CHECK(sides[side].runs == 1);
    }
}

MODEL(one_of_two_pools_that_block_on_each_other_finds_the_cycle, 400)
{
    bobbin_config config = bobbin_config_fixed(1);
    config.queue_capacity = 0;
    config.policy = BOBBIN_POLICY_BLOCK;
    have_two_pools_meet(config, submit_to_the_other);
}

static int invoke_on_the_other(void *subject)
{
    struct side *side = subject;
    gate_open(&side->has_begun);
    gate_pass(&side->other->has_begun);
    return bobbin_invoke(side->other->pool, increment, &side->other->runs, NULL) != BOBBIN_OK;
}

MODEL(one_of_two_pools_that_wait_for_each_other_runs_the_task, 500)
{
    have_two_pools_meet(bobbin_config_fixed(1), invoke_on_the_other);
}

static void *stall_for_a_moment(void *unused)
{
    stalls_prepare();
    bobbin_pool *pool = os_allocate_lines(sizeof *pool);
    struct frame frame;
    struct stall stall = {.pool = pool};
    frame_push(&frame, pool, (struct caller){0});
    stall_begin(&stall);
    stall_end(&stall);
    frame_pop(&frame);
    os_free(pool);
    return unused;
}

MODEL(forked_child_resets_the_stalls_before_any_thread_uses_them, 1000)
{
    model_become_forked_child();
    os_thread other = model_start(stall_for_a_moment, NULL);
    stall_for_a_moment(NULL);
    os_thread_join(other);
}
