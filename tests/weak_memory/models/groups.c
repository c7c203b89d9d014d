/* Groups in a whole pool. A member with no future is plain (group/plain.h), where it can be. */
#include "model.h"

static bobbin_pool *pool;
static bobbin_group *group;

static void set_scene(unsigned workers, bobbin_group_config group_config)
{
    bobbin_config config = bobbin_config_fixed(workers);
    config.order = either() ? BOBBIN_FIFO : BOBBIN_ANY_ORDER;
    pool = warm_pool(config);
    CHECK(bobbin_group_create(&group, pool, &group_config) == BOBBIN_OK);
}

static void end_scene(void)
{
    bobbin_group_destroy(group);
    bobbin_destroy(pool);
}

static bobbin_status submit_member(bobbin_fn *run, void *arg)
{
    return bobbin_submit(pool, &(bobbin_task){.run = run, .arg = arg, .group = group}, NULL);
}

static void *submit_four_and_wait(void *unused)
{
    int runs[4] = {0};
    for (size_t task = 0; task < COUNT_OF(runs); task++) {
        CHECK(submit_member(increment, &runs[task]) == BOBBIN_OK);
        if (checker_choose(4) == 0)
            dawdle();
    }
    CHECK(bobbin_group_wait(group, BOBBIN_FOREVER, NULL) == BOBBIN_OK);
    for (size_t task = 0; task < COUNT_OF(runs); task++)
        CHECK(runs[task] == 1);
    return unused;
}

MODEL(wait_shows_what_every_member_did, 500)
{
    unsigned limit = checker_choose(4) == 0 ? 1 + either() : 0;
    set_scene(2, (bobbin_group_config){.limit = limit, .window = limit != 0 && either() ? 2 : 0});
    os_thread other = model_start(submit_four_and_wait, NULL);
    submit_four_and_wait(NULL);
    os_thread_join(other);
    end_scene();
}

static void *submit_two(void *runs)
{
    for (int task = 0; task < 2; task++)
        submit_member(increment, runs);
    return NULL;
}

/* The pool is paused, so a member that the cancel missed would never end. */
MODEL(cancel_finds_a_joining_member_or_it_backs_out, 500)
{
    set_scene(1, (bobbin_group_config){0});
    bobbin_pause(pool);
    int runs = 0;
    if (either())
        CHECK(submit_member(increment, &runs) == BOBBIN_OK);
    os_thread first = model_start(submit_two, &runs);
    os_thread second = model_start(submit_two, &runs);
    dawdle();
    bobbin_group_cancel(group);
    os_thread_join(first);
    os_thread_join(second);
    CHECK(bobbin_group_pending(group) == 0 && runs == 0);
    end_scene();
}

static int wait_for_group(void *unused)
{
    (void)unused;
    return bobbin_group_wait(group, BOBBIN_FOREVER, NULL) != BOBBIN_OK;
}

struct stay {
    os_word has_begun, may_end;
};

static int stay_until_told(void *subject)
{
    struct stay *stay = subject;
    gate_open(&stay->has_begun);
    return pass_gate(&stay->may_end);
}

MODEL(waiting_worker_finds_a_joining_member_or_hears_of_it, 800)
{
    set_scene(2, (bobbin_group_config){0});
    struct stay stay = {0};
    CHECK(submit_member(stay_until_told, &stay) == BOBBIN_OK);
    gate_pass(&stay.has_begun);
    bobbin_future *waiter = submitted(pool, (bobbin_task){.run = wait_for_group});
    dawdle();
    CHECK(submit_member(open_gate, &stay.may_end) == BOBBIN_OK);
    CHECK(outcome_of(waiter) == BOBBIN_OK);
    end_scene();
}

static void *submit_many(void *runs)
{
    for (int task = 0; task < 20; task++)
        CHECK(submit_member(increment, runs) == BOBBIN_OK);
    return NULL;
}

MODEL(pins_are_pruned_from_a_group_that_never_empties, 100)
{
    set_scene(2, (bobbin_group_config){0});
    struct stay stay = {0};
    int runs = 0;
    CHECK(submit_member(stay_until_told, &stay) == BOBBIN_OK);
    gate_pass(&stay.has_begun);
    os_thread other = model_start(submit_many, &runs);
    submit_many(&runs);
    os_thread_join(other);
    bobbin_pause(pool);
    bobbin_group_cancel(group);
    while (bobbin_group_pending(group) != 1)
        checker_yield();
    gate_open(&stay.may_end);
    end_scene();
}

/* One member stays, so that the others leave with no lock. */
MODEL(pending_count_only_falls_and_shows_what_members_did, 1000)
{
    set_scene(2, (bobbin_group_config){0});
    bobbin_group *other;
    CHECK(bobbin_group_create(&other, pool, NULL) == BOBBIN_OK);
    struct stay stay = {0};
    CHECK(submit_member(stay_until_told, &stay) == BOBBIN_OK);
    gate_pass(&stay.has_begun);
    int runs[2] = {0};
    bobbin_pause(pool);
    CHECK(submit_member(increment, &runs[0]) == BOBBIN_OK);
    if (either())
        CHECK(bobbin_submit(pool, &(bobbin_task){.run = increment, .arg = &runs[1], .group = other},
                            NULL) == BOBBIN_OK);
    bobbin_resume(pool);
    for (int looks_after = 0; looks_after < 6;) {
        size_t pending = bobbin_group_pending(group);
        CHECK(pending == 1 ? runs[0] == 1 : pending == 2 && looks_after == 0);
        looks_after += pending == 1;
    }
    gate_open(&stay.may_end);
    bobbin_group_destroy(other);
    end_scene();
}

static void *let_group_go(void *unused)
{
    if (either())
        bobbin_group_detach(group);
    else
        bobbin_group_destroy(group);
    return unused;
}

MODEL(group_and_pool_may_go_in_either_order, 500)
{
    set_scene(1, (bobbin_group_config){.limit = either()});
    int runs = 0;
    CHECK(submit_member(increment, &runs) == BOBBIN_OK);
    bobbin_future *future =
        submitted(pool, (bobbin_task){.run = increment, .arg = &runs, .group = group});
    model_start(let_group_go, NULL);
    bobbin_destroy(pool);
    CHECK(outcome_of(future) == BOBBIN_OK && runs == 2);
}

MODEL(members_are_collected_as_they_end, 200)
{
    set_scene(2, (bobbin_group_config){.limit = either(), .collect = BOBBIN_COLLECT_IN_ORDER});
    int runs[3] = {0};
    for (size_t task = 0; task < COUNT_OF(runs); task++)
        CHECK(submit_member(increment, &runs[task]) == BOBBIN_OK);
    for (size_t task = 0; task < COUNT_OF(runs); task++) {
        bobbin_future *ended;
        CHECK(bobbin_group_next(group, BOBBIN_FOREVER, &ended) == BOBBIN_OK && runs[task] == 1);
        bobbin_future_release(ended);
    }
    end_scene();
}
