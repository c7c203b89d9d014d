/* What workers are like: name, stack, nice value, CPUs and signal mask. */
#include "support/support.h"

#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

typedef struct {
    bobbin_pool *pool;
    char name[16];
    size_t stack_size;
    int nice;
    cpu_set_t cpus;
    sigset_t blocked;
} traits;

static int read_traits(void *arg)
{
    traits *found = arg;
    found->pool = bobbin_current_pool();
    EXPECT_EQ(pthread_getname_np(pthread_self(), found->name, sizeof found->name), 0);
    pthread_attr_t attributes;
    EXPECT_EQ(pthread_getattr_np(pthread_self(), &attributes), 0);
    EXPECT_EQ(pthread_attr_getstacksize(&attributes, &found->stack_size), 0);
    pthread_attr_destroy(&attributes);
    found->nice = getpriority(PRIO_PROCESS, (id_t)thread_id());
    EXPECT_EQ(sched_getaffinity(0, sizeof found->cpus, &found->cpus), 0);
    EXPECT_EQ(pthread_sigmask(SIG_BLOCK, NULL, &found->blocked), 0);
    return 0;
}

static traits own_traits(void)
{
    traits found;
    read_traits(&found);
    return found;
}

/* Those of the worker that the next submit starts. */
static traits worker_traits(bobbin_pool *pool)
{
    traits found;
    EXPECT_OK(bobbin_invoke(pool, read_traits, &found, NULL));
    EXPECT(found.pool == pool);
    return found;
}

static traits traits_under(bobbin_config config)
{
    bobbin_pool *pool = pool_of(config);
    traits found = worker_traits(pool);
    pool_finish(pool);
    return found;
}

TEST_EACH(a_name_is_cut_so_that_the_number_stays, 4)
{
    NEEDS_LINUX("thread names");
    static const struct {
        const char *pool, *first, *eleventh;
    } cases[] = {{NULL, "bobbin-0", "bobbin-10"},
                 {"%s%n", "%s%n-0", "%s%n-10"},
                 {"thirteen-long", "thirteen-long-0", "thirteen-lon-10"},
                 {"much-too-long-for-a-thread", "much-too-long-0", "much-too-lon-10"}};
    bobbin_config config = bobbin_config_fixed(11);
    config.name = cases[variant].pool;
    bobbin_pool *pool = pool_of(config);
    EXPECT_STR(worker_traits(pool).name, cases[variant].first);
    EXPECT_OK(bobbin_prestart(pool, 9));
    EXPECT_STR(worker_traits(pool).name, cases[variant].eleventh);
    pool_finish(pool);
}

TEST_EACH(the_stack_is_at_least_as_large_as_asked, 4)
{
    static const size_t mebibyte = (size_t)1 << 20;
    const size_t sizes[] = {0, 1, 2 * mebibyte + 1, 32 * mebibyte};
    bobbin_config config = bobbin_config_single();
    config.stack_size = sizes[variant];
    size_t expected = variant == 0 ? 8 * mebibyte : sizes[variant];
    size_t actual = traits_under(config).stack_size;
    EXPECT(actual >= expected);
    EXPECT(actual < expected + 2 * mebibyte);
}

static int start_sibling(void *found)
{
    EXPECT_OK(bobbin_execute(bobbin_current_pool(), read_traits, found));
    return 0;
}

TEST(nice_is_added_once_to_the_creators)
{
    NEEDS_LINUX("nice value for a thread");
    enum {
        NICEST = 19
    };
    EXPECT_EQ(setpriority(PRIO_PROCESS, (id_t)thread_id(), own_traits().nice + 1), 0);
    int creator = own_traits().nice;
    bobbin_config config = bobbin_config_fixed(2);
    config.nice = 3;
    bobbin_pool *pool = pool_of(config);
    traits sibling;
    EXPECT_OK(bobbin_invoke(pool, start_sibling, &sibling, NULL));
    pool_finish(pool);
    EXPECT_EQ(sibling.nice, creator + 3 < NICEST ? creator + 3 : NICEST);
    EXPECT_EQ(own_traits().nice, creator);
}

TEST_EACH(a_nice_value_out_of_reach_does_not_stop_the_pool, 2)
{
    bobbin_config config = bobbin_config_single();
    config.nice = variant == 0 ? -39 : 39;
    int change = traits_under(config).nice - own_traits().nice;
    EXPECT(variant == 0 ? change <= 0 : change >= 0);
}

static cpu_set_t only_first_of(const cpu_set_t *cpus, int *first)
{
    size_t cpu = 0;
    while (!CPU_ISSET(cpu, cpus))
        cpu++;
    cpu_set_t single;
    CPU_ZERO(&single);
    CPU_SET(cpu, &single);
    *first = (int)cpu;
    return single;
}

TEST(workers_run_on_a_copy_of_the_given_cpus)
{
    NEEDS_LINUX("affinity");
    traits creator = own_traits();
    int cpu = 0;
    cpu_set_t single = only_first_of(&creator.cpus, &cpu);
    bobbin_config config = bobbin_config_single();
    config.cpus = &cpu;
    config.ncpus = 1;
    bobbin_pool *pool = pool_of(config);
    cpu = -1;
    traits worker = worker_traits(pool);
    EXPECT(CPU_EQUAL(&worker.cpus, &single));
    RECONFIGURE(pool, queue_capacity, 1);
    pool_finish(pool);
}

TEST(workers_have_the_creators_cpus_whoever_submits)
{
    NEEDS_LINUX("affinity");
    traits creator = own_traits();
    bobbin_pool *pool = pool_of(bobbin_config_single());
    int cpu = 0;
    cpu_set_t single = only_first_of(&creator.cpus, &cpu);
    EXPECT_EQ(sched_setaffinity(0, sizeof single, &single), 0);
    traits worker = worker_traits(pool);
    EXPECT(CPU_EQUAL(&worker.cpus, &creator.cpus));
    EXPECT_EQ(bobbin_cpu_count(), 1);
    pool_finish(pool);
}

static void block_only(int signal_number)
{
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, signal_number);
    EXPECT_EQ(pthread_sigmask(SIG_SETMASK, &mask, NULL), 0);
}

static void expect_blocks_only(traits thread, int signal_number)
{
    for (int other = 1; other <= SIGSYS; other++)
        EXPECT_EQ(sigismember(&thread.blocked, other), other == signal_number);
}

TEST(workers_have_the_creators_signal_mask_whoever_submits)
{
    block_only(SIGUSR1);
    bobbin_pool *pool = pool_of(bobbin_config_single());
    block_only(SIGUSR2);
    expect_blocks_only(worker_traits(pool), SIGUSR1);
    expect_blocks_only(own_traits(), SIGUSR2);
    pool_finish(pool);
}

TEST(block_signals_blocks_the_asynchronous_ones_only)
{
    block_only(SIGUSR2);
    bobbin_config config = bobbin_config_single();
    config.block_signals = true;
    traits worker = traits_under(config);
    const int asynchronous[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGALRM, SIGCHLD, SIGRTMIN};
    for (size_t i = 0; i < COUNT_OF(asynchronous); i++)
        EXPECT_EQ(sigismember(&worker.blocked, asynchronous[i]), 1);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        EXPECT_EQ(sigismember(&worker.blocked, faults[i]), 0);
    expect_blocks_only(own_traits(), SIGUSR2);
}
