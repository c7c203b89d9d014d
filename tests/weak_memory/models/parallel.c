/* Forks and loops in a whole pool. */
#include "model.h"

static int count_leaves(void *subject)
{
    int depth = *(const int *)subject - 1;
    if (depth < 0)
        return 1;
    bobbin_subtask left;
    bobbin_fork(&left, count_leaves, &depth);
    int right = count_leaves(&depth);
    return bobbin_join(&left) + right;
}

static void check_in_either_mode(bobbin_fn *run, void *arg, int expected)
{
    if (either())
        model_forbid_heavy_fence();
    bobbin_config config = bobbin_config_fixed(2);
    bobbin_pool *pool = either() ? warm_pool(config) : pool_from(config);
    int result;
    bobbin_invoke(pool, run, arg, &result);
    CHECK(result == expected);
    bobbin_destroy(pool);
}

MODEL(tree_of_forks_adds_up, 500)
{
    check_in_either_mode(count_leaves, &(int){3}, 8);
}

static int wait_for_own_forks(void *unused)
{
    (void)unused;
    int opened = 0;
    for (int round = 0; round < 2; round++) {
        os_word gate = 0;
        bobbin_subtask opener;
        bobbin_fork(&opener, open_gate, &gate);
        gate_pass(&gate);
        opened += bobbin_join(&opener) == 0;
    }
    return opened;
}

MODEL(fork_is_stolen_from_a_forker_that_is_stuck, 800)
{
    check_in_either_mode(wait_for_own_forks, NULL, 2);
}

static int visit_range(void *visits, size_t begin, size_t end, unsigned slot)
{
    CHECK(slot < 2);
    for (size_t index = begin; index < end; index++)
        increment((int *)visits + index);
    checker_yield();
    return 0;
}

MODEL(loop_covers_its_range_once, 500)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(2));
    int visits[6] = {0};
    for (int round = 1; round <= 2; round++) {
        CHECK(bobbin_for(pool, 0, COUNT_OF(visits), 1, visit_range, visits) == 0);
        for (size_t index = 0; index < COUNT_OF(visits); index++)
            CHECK(visits[index] == round);
    }
    bobbin_destroy(pool);
}

static int first_range_waits_for_second(void *gate, size_t begin, size_t end, unsigned slot)
{
    CHECK(end == begin + 1 && slot < 2);
    return begin == 0 ? pass_gate(gate) : open_gate(gate);
}

static int loop_that_needs_help(void *pool)
{
    os_word gate = 0;
    return bobbin_for(pool, 0, 2, 1, first_range_waits_for_second, &gate);
}

MODEL(loop_gets_a_helper_whether_workers_park_or_leave_its_team, 1000)
{
    bobbin_config config = bobbin_config_fixed(2);
    bobbin_pool *pool = warm_pool(config);
    for (int round = 0; round < 3; round++) {
        CHECK(loop_that_needs_help(pool) == 0);
        dawdle();
    }
    bobbin_destroy(pool);
}

struct theft {
    bobbin_pool *pool;
    os_word has_begun;
};

/* Only the forker, which is waiting for this, is left to help. */
static int share_work_with_joiner(void *subject)
{
    struct theft *theft = subject;
    gate_open(&theft->has_begun);
    dawdle();
    return either() ? loop_that_needs_help(theft->pool) : wait_for_own_forks(NULL) != 2;
}

static int lose_a_fork_and_join_it(void *unused)
{
    (void)unused;
    struct theft theft = {.pool = bobbin_current_pool()};
    bobbin_subtask stolen;
    bobbin_fork(&stolen, share_work_with_joiner, &theft);
    gate_pass(&theft.has_begun);
    return bobbin_join(&stolen);
}

MODEL(joiner_finds_work_below_its_latch_or_hears_of_it, 1000)
{
    check_in_either_mode(lose_a_fork_and_join_it, NULL, 0);
}

static int meet_the_other_ranges(void *subject, size_t begin, size_t end, unsigned slot)
{
    os_word *gates = subject;
    CHECK(end == begin + 1 && slot < 3);
    gate_open(&gates[begin]);
    for (int range = 0; range < 3; range++)
        gate_pass(&gates[range]);
    return 0;
}

MODEL(first_helper_of_a_loop_that_blocks_calls_the_next, 500)
{
    bobbin_pool *pool = warm_pool(bobbin_config_fixed(3));
    os_word gates[3] = {0};
    CHECK(bobbin_for(pool, 0, 3, 1, meet_the_other_ranges, gates) == 0);
    bobbin_destroy(pool);
}

struct loop_and_task {
    bobbin_pool *pool;
    os_word helper_has_begun, task_has_run;
};

static int helper_waits_for_task(void *subject, size_t begin, size_t end, unsigned slot)
{
    struct loop_and_task *both = subject;
    CHECK(end == begin + 1);
    if (slot == 0)
        return pass_gate(&both->helper_has_begun);
    gate_open(&both->helper_has_begun);
    return pass_gate(&both->task_has_run);
}

static void *lead_loop(void *both)
{
    CHECK(bobbin_for(((struct loop_and_task *)both)->pool, 0, 2, 1, helper_waits_for_task, both) ==
          0);
    return NULL;
}

MODEL(no_task_is_stranded_by_a_searcher_that_joins_a_loop, 1000)
{
    struct loop_and_task both = {.pool = warm_pool(bobbin_config_fixed(2))};
    os_thread leader = model_start(lead_loop, &both);
    dawdle();
    dawdle();
    CHECK(bobbin_execute(both.pool, open_gate, &both.task_has_run) == BOBBIN_OK);
    os_thread_join(leader);
    bobbin_destroy(both.pool);
}
