/* The inline fork and unfork against thieves, with no pool: this file supplies the slow paths. */
#define bobbin_share_forks_ share_forks
#define bobbin_reclaim_fork_ reclaim_fork

#include "sharing/deque.h"
#include "model.h"

enum {
    FORKS = 3
};

static struct scene {
    struct fork_stripe stripe;
    struct deque deque;
    unsigned offers; /* how often the forker was told to wake a thief */
    int runs[FORKS];
} scene;

void share_forks(void)
{
    if (!forks_confirm(&bobbin_forks_))
        scene.offers += deque_share(&scene.deque, &bobbin_forks_, NULL, NULL, false);
}

bool reclaim_fork(bobbin_subtask *subtask)
{
    if (forks_confirm_pop(&bobbin_forks_, subtask))
        return true;
    bool stolen;
    scene.offers += deque_share(&scene.deque, &bobbin_forks_, subtask, &stolen, false);
    return !stolen;
}

/* The first fork is shared, and those that follow it are private. */
static void set_scene(void)
{
    fork_stripe_init(&scene.stripe);
    deque_init(&scene.deque, &scene.stripe, NULL);
    forks_reset(&bobbin_forks_);
}

static void set_scene_in_either_mode(void)
{
    if (either()) {
        model_forbid_heavy_fence();
        os_heavy_fence_check();
    }
    set_scene();
}

static bool steal_and_run(bool thorough)
{
    bobbin_subtask *subtask = fork_stripe_steal(&scene.stripe, NULL, thorough).subtask;
    if (subtask) {
        subtask->run_(subtask->arg_);
        latch_leave(&shared_fork_of(subtask)->latch);
    }
    return subtask != NULL;
}

static void *steal_thoroughly(void *stole)
{
    *(bool *)stole = steal_and_run(true);
    return NULL;
}

static void *steal_twice(void *unused)
{
    steal_and_run(either());
    steal_and_run(either());
    return unused;
}

/* On the heap, so that any touch after the join shows. */
static bobbin_subtask *fork_numbered(int number)
{
    bobbin_subtask *subtask = os_allocate(sizeof *subtask);
    bobbin_fork(subtask, increment, &scene.runs[number]);
    return subtask;
}

static void join(bobbin_subtask *subtask)
{
    int *runs = subtask->arg_;
    if (bobbin_unfork(subtask))
        increment(runs);
    else
        while (!latch_is_empty(&shared_fork_of(subtask)->latch))
            latch_sleep(&shared_fork_of(subtask)->latch);
    CHECK(*runs == 1);
    os_free(subtask);
}

static void fork_and_join_among_thieves(void)
{
    bobbin_subtask *older = fork_numbered(0);
    os_thread first_thief = model_start(steal_twice, NULL);
    os_thread second_thief = model_start(steal_twice, NULL);
    join(fork_numbered(1));
    bobbin_subtask *newer = fork_numbered(2);
    bool in_order = either();
    join(in_order ? newer : older);
    join(in_order ? older : newer);
    deque_suspend(&scene.deque, &bobbin_forks_);
    os_thread_join(first_thief);
    os_thread_join(second_thief);
    for (int number = 0; number < FORKS; number++)
        CHECK(scene.runs[number] == 1);
}

MODEL(each_fork_runs_once_with_the_heavy_fence, 10000)
{
    set_scene();
    fork_and_join_among_thieves();
}

MODEL(each_fork_runs_once_without_the_heavy_fence, 10000)
{
    model_forbid_heavy_fence();
    if (either())
        os_heavy_fence_check(); /* Otherwise a thief finds out, with forks already private. */
    set_scene();
    fork_and_join_among_thieves();
}

static void *steal_both(void *stole_second)
{
    CHECK(steal_and_run(true));
    return steal_thoroughly(stole_second);
}

MODEL(thief_finds_a_new_fork_or_its_forker_offers_it, 2000)
{
    set_scene_in_either_mode();
    bobbin_subtask *older = fork_numbered(0);
    bool stole = false;
    os_thread thief = model_start(steal_both, &stole);
    bobbin_subtask *newer = fork_numbered(1);
    os_thread_join(thief);
    CHECK(stole || scene.offers == 2);
    join(newer);
    join(older);
}

MODEL(theft_makes_the_cutoff_count_again, 4000)
{
    set_scene_in_either_mode();
    bobbin_subtask *older = fork_numbered(0);
    bobbin_subtask *newer = fork_numbered(1);
    bool stole = false;
    os_thread thief = model_start(steal_both, &stole);
    deque_has_fewer_than(&scene.deque, &bobbin_forks_, 1);
    os_thread_join(thief);
    CHECK(stole && BOBBIN_LOAD_(&bobbin_forks_.enough) != newer);
    join(newer);
    join(older);
}

MODEL(forks_take_no_lock_without_the_heavy_fence, 1)
{
    model_forbid_heavy_fence();
    os_heavy_fence_check();
    set_scene();
    bobbin_subtask *older = fork_numbered(0);
    lock_acquire(&scene.stripe.lock);
    join(fork_numbered(1));
    lock_release(&scene.stripe.lock);
    join(older);
}
