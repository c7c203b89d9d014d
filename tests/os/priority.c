/* Workers' nice values and policies, in a process that has no right to raise them. */
#include "support/support.h"

#include <dirent.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    UNPRIVILEGED_USER = 65534,
    NICEST = 19
};

typedef struct {
    int policy, nice;
} priority;

static int read_priority(void *found)
{
    *(priority *)found =
        (priority){(int)syscall(SYS_sched_getscheduler, 0), getpriority(PRIO_PROCESS, 0)};
    return 0;
}

/* Behind libc's back, as chrt does it. */
static void set_policy(int policy)
{
    EXPECT_EQ(syscall(SYS_sched_setscheduler, 0, policy, &(int){0}), 0);
}

/* Returns the caller's priority. */
static priority give_up_privileges(void)
{
    NEEDS_LINUX("nice value for a thread");
    /* If it may, for the sake of a test run that was started at the bottom. */
    (void)setpriority(PRIO_PROCESS, 0, 0);
    EXPECT_EQ(setrlimit(RLIMIT_NICE, &(struct rlimit){0, 0}), 0);
    if (geteuid() == 0)
        EXPECT_EQ(setuid(UNPRIVILEGED_USER), 0);
    priority own;
    read_priority(&own);
    SKIP_IF(own.nice == NICEST || own.policy == SCHED_IDLE, "the test is already at the bottom");
    return own;
}

static void expect_worker_has(bobbin_pool *pool, priority expected)
{
    priority found;
    EXPECT_OK(bobbin_invoke(pool, read_priority, &found, NULL));
    EXPECT_EQ(found.policy, expected.policy);
    EXPECT_EQ(found.nice, expected.nice);
}

static int count_threads(void)
{
    DIR *folder = opendir("/proc/self/task");
    EXPECT(folder != NULL);
    int count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        count += entry->d_name[0] != '.';
    EXPECT_EQ(closedir(folder), 0);
    return count;
}

static bobbin_pool *background_pool(void)
{
    bobbin_config config = bobbin_config_single();
    config.nice = 2 * NICEST + 1;
    return pool_of(config);
}

static int start_worker(void *pool)
{
    return (int)bobbin_invoke(pool, task_nothing, NULL, NULL);
}

TEST(a_later_pool_has_the_creators_new_policy)
{
    pool_finish(pool_of(bobbin_config_single()));
    set_policy(SCHED_BATCH);
    priority creator;
    read_priority(&creator);
    bobbin_pool *pool = pool_of(bobbin_config_single());
    expect_worker_has(pool, creator);
    pool_finish(pool);
}

TEST(a_submitters_policy_is_undone_if_it_can_be)
{
    priority creator = give_up_privileges();
    bobbin_pool *pool = pool_of(bobbin_config_single());
    set_policy(creator.policy == SCHED_BATCH ? SCHED_OTHER : SCHED_BATCH);
    expect_worker_has(pool, creator);
    pool_finish(pool);
}

TEST_EACH(a_background_task_starts_an_urgent_worker, 2)
{
    priority creator = give_up_privileges();
    bobbin_pool *background = variant == 0 ? background_pool() : NULL;
    bobbin_pool *urgent = pool_of(bobbin_config_single());
    background = background ? background : background_pool();
    EXPECT_OK(bobbin_invoke(background, start_worker, urgent, NULL));
    expect_worker_has(urgent, creator);
    expect_worker_has(background, (priority){creator.policy, NICEST});
    pool_finish(background);
    pool_finish(urgent);
}

static int start_worker_when_idle(void *pool)
{
    set_policy(SCHED_IDLE);
    return start_worker(pool);
}

static int start_worker_when_nice(void *pool)
{
    EXPECT_EQ(setpriority(PRIO_PROCESS, 0, NICEST), 0);
    return start_worker(pool);
}

static void run_on_own_thread(bobbin_fn *run, void *arg)
{
    outsider other = {0};
    outsider_start(&other, run, arg);
    EXPECT_EQ(outsider_join(&other), 0);
}

static int create_when_idle(void *pool)
{
    set_policy(SCHED_IDLE);
    *(bobbin_pool **)pool = pool_of(bobbin_config_single());
    return 0;
}

TEST(so_does_the_task_of_an_older_pool_whose_creator_was_idle)
{
    priority creator = give_up_privileges();
    bobbin_pool *background = NULL;
    run_on_own_thread(create_when_idle, &background);
    bobbin_pool *urgent = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_invoke(background, start_worker, urgent, NULL));
    expect_worker_has(urgent, creator);
    pool_finish(urgent);
    pool_finish(background);
}

/* The first such submit comes with no warning, and its worker is beyond help. */
TEST_EACH(so_does_a_submitter_like_one_that_came_before, 2)
{
    bobbin_fn *submit = variant == 0 ? start_worker_when_nice : start_worker_when_idle;
    priority creator = give_up_privileges();
    bobbin_pool *first = pool_of(bobbin_config_single());
    run_on_own_thread(submit, first);
    bobbin_pool *second = pool_of(bobbin_config_single());
    run_on_own_thread(submit, second);
    expect_worker_has(second, creator);
    pool_finish(first);
    pool_finish(second);
}

TEST(only_background_pools_cost_a_thread_and_they_share_it)
{
    give_up_privileges();
    /* A sanitizer starts a thread of its own along with the program's first. */
    bobbin_pool *plain = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_prestart(plain, 1));
    int before = count_threads();
    EXPECT(UNDER_TOOL || before == 2);

    bobbin_pool *pools[] = {background_pool(), pool_of(bobbin_config_single()), background_pool()};
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        EXPECT_EQ(count_threads(), before + 1);
        pool_finish(pools[i]);
    }
    AWAIT(count_threads() == before);
    pool_finish(plain);
}

static int use_background_pool(void *creator)
{
    bobbin_pool *urgent = pool_of(bobbin_config_single());
    bobbin_pool *background = background_pool();
    EXPECT_OK(bobbin_invoke(background, start_worker, urgent, NULL));
    expect_worker_has(urgent, *(priority *)creator);
    pool_finish(background);
    pool_finish(urgent);
    return 0;
}

TEST(the_child_of_a_fork_does_not_wait_for_its_parents_starter)
{
    SKIP_IF(UNDER_TOOL, "a tool cannot start threads in the child of a threaded process");
    priority creator = give_up_privileges();
    bobbin_pool *inherited = background_pool();
    EXPECT_EQ(run_in_child(use_background_pool, &creator), 0);
    pool_finish(inherited);
}
