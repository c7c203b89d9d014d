/* What workers are like: name, stack, priority and CPUs. */
#include "support/support.h"
#include "support/windows/imports.h"

#include <fenv.h>
#include <process.h>
#include <windows.h>

typedef struct {
    char name[160];
    size_t stack_size;
    int priority;
    KAFFINITY cpus;
} traits;

static void read_name(char *name, int size)
{
    HRESULT(WINAPI * get_description)(HANDLE, wchar_t **);
    find_function(GetModuleHandleW(L"kernelbase.dll"), "GetThreadDescription", &get_description);
    wchar_t *wide = NULL;
    EXPECT(SUCCEEDED(get_description(GetCurrentThread(), &wide)));
    EXPECT(WideCharToMultiByte(CP_UTF8, 0, wide, -1, name, size, NULL, NULL));
    LocalFree(wide);
}

static int read_traits(void *arg)
{
    traits *found = arg;
    read_name(found->name, sizeof found->name);
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    found->stack_size = high - low;
    found->priority = GetThreadPriority(GetCurrentThread());
    GROUP_AFFINITY affinity;
    EXPECT(GetThreadGroupAffinity(GetCurrentThread(), &affinity));
    found->cpus = affinity.Mask;
    return 0;
}

static traits finish_with_traits(bobbin_pool *pool)
{
    traits found;
    EXPECT_OK(bobbin_invoke(pool, read_traits, &found, NULL));
    pool_finish(pool);
    return found;
}

#define TIMES_5(text) text text text text text
#define FORTY_EUROS TIMES_5("€€€€€€€€")

static const struct {
    const char *pool, *worker;
} names[] = {{NULL, "bobbin-0"},
             {"%s%n", "%s%n-0"},
             {"größer-als-fünfzehn-Bytes", "größer-als-fünfzehn-Bytes-0"},
             {"x" FORTY_EUROS "€€€", "x" FORTY_EUROS "€-0"}};

TEST_EACH(a_name_is_utf8_and_is_cut_between_characters, COUNT_OF(names))
{
    bobbin_config config = bobbin_config_single();
    config.name = names[variant].pool;
    EXPECT_STR(finish_with_traits(pool_of(config)).name, names[variant].worker);
}

TEST_EACH(the_stack_is_at_least_as_large_as_asked, 4)
{
    static const size_t mebibyte = (size_t)1 << 20;
    const size_t sizes[] = {0, 1, 2 * mebibyte + 1, 32 * mebibyte};
    bobbin_config config = bobbin_config_single();
    config.stack_size = sizes[variant];
    size_t expected = variant == 0 ? 8 * mebibyte : sizes[variant];
    size_t actual = finish_with_traits(pool_of(config)).stack_size;
    EXPECT(actual >= expected && actual < expected + 2 * mebibyte);
}

TEST(a_stack_too_large_to_ask_for_is_not_wrapped_around)
{
    bobbin_config config = bobbin_config_single();
    config.stack_size = UINT32_MAX;
    bobbin_pool *pool = pool_of(config);
    EXPECT_STATUS(bobbin_execute(pool, task_nothing, NULL), BOBBIN_NO_RESOURCES);
    pool_finish(pool);
}

static uintptr_t refuse_thread(void *security, unsigned stack_size,
                               unsigned(__stdcall *entry)(void *), void *arg, unsigned flags,
                               unsigned *id)
{
    (void)security, (void)stack_size, (void)entry, (void)arg, (void)flags, (void)id;
    return 0;
}

TEST(a_shortage_of_threads_is_reported_and_passes)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    __typeof__(&_beginthreadex) real = REPLACE_IMPORT(_beginthreadex, refuse_thread);
    EXPECT_STATUS(bobbin_execute(pool, task_nothing, NULL), BOBBIN_NO_RESOURCES);
    (void)REPLACE_IMPORT(_beginthreadex, real);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    pool_finish(pool);
}

static const struct {
    int creator, nice, worker;
} priorities[] = {{THREAD_PRIORITY_NORMAL, 0, THREAD_PRIORITY_NORMAL},
                  {THREAD_PRIORITY_NORMAL, 1, THREAD_PRIORITY_BELOW_NORMAL},
                  {THREAD_PRIORITY_NORMAL, 10, THREAD_PRIORITY_BELOW_NORMAL},
                  {THREAD_PRIORITY_NORMAL, 11, THREAD_PRIORITY_LOWEST},
                  {THREAD_PRIORITY_NORMAL, -1, THREAD_PRIORITY_ABOVE_NORMAL},
                  {THREAD_PRIORITY_NORMAL, -39, THREAD_PRIORITY_HIGHEST},
                  {THREAD_PRIORITY_BELOW_NORMAL, 0, THREAD_PRIORITY_BELOW_NORMAL},
                  {THREAD_PRIORITY_BELOW_NORMAL, 39, THREAD_PRIORITY_LOWEST},
                  {THREAD_PRIORITY_IDLE, 5, THREAD_PRIORITY_IDLE}};

TEST_EACH(nice_moves_the_creators_priority_whoever_submits, COUNT_OF(priorities))
{
    bobbin_config config = bobbin_config_single();
    config.nice = priorities[variant].nice;
    EXPECT(SetThreadPriority(GetCurrentThread(), priorities[variant].creator));
    bobbin_pool *pool = pool_of(config);
    EXPECT(SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_ABOVE_NORMAL));
    EXPECT_EQ(finish_with_traits(pool).priority, priorities[variant].worker);
}

static KAFFINITY own_cpus(void)
{
    traits own;
    read_traits(&own);
    return own.cpus;
}

TEST(workers_run_on_the_given_cpus)
{
    SKIP_IF(GetActiveProcessorGroupCount() > 1, "a CPU's number is not its bit");
    int cpu = __builtin_ctzll(own_cpus());
    bobbin_config config = bobbin_config_single();
    config.cpus = &cpu;
    config.ncpus = 1;
    EXPECT_EQ(finish_with_traits(pool_of(config)).cpus, (KAFFINITY)1 << cpu);
}

TEST(workers_have_the_creators_cpus_whoever_submits)
{
    KAFFINITY all = own_cpus();
    KAFFINITY first = all & -all;
    EXPECT(SetThreadAffinityMask(GetCurrentThread(), first));
    EXPECT_EQ(bobbin_cpu_count(), 1);
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT(SetThreadAffinityMask(GetCurrentThread(), all));
    EXPECT_EQ(finish_with_traits(pool).cpus, first);
}

typedef struct {
    int worker;
    traits found;
} chain;

static int nest_until_the_thread_changes(void *arg)
{
    chain *links = arg;
    if (links->worker == 0)
        links->worker = thread_id();
    if (thread_id() != links->worker) {
        EXPECT_EQ(fegetround(), FE_UPWARD);
        return read_traits(&links->found);
    }
    EXPECT_OK(bobbin_invoke(bobbin_current_pool(), nest_until_the_thread_changes, links, NULL));
    return 0;
}

/* A new thread on Windows takes after its process, and not after the thread that starts it. */
TEST(a_chain_that_outgrows_the_stack_goes_on_in_a_thread_like_the_worker)
{
    KAFFINITY first = own_cpus() & -own_cpus();
    EXPECT(SetThreadAffinityMask(GetCurrentThread(), first));
    EXPECT_EQ(fesetround(FE_UPWARD), 0);
    bobbin_config config = bobbin_config_single();
    config.stack_size = 1;
    config.nice = 1;
    bobbin_pool *pool = pool_of(config);
    chain links = {0};
    EXPECT_OK(bobbin_invoke(pool, nest_until_the_thread_changes, &links, NULL));
    pool_finish(pool);
    EXPECT_EQ(links.found.priority, GetThreadPriority(GetCurrentThread()) - 1);
    EXPECT_EQ(links.found.cpus, first);
}
