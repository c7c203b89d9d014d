/* Processor groups and jobs' limits, on a made-up machine: Wine has neither. */
#include "support/support.h"
#include "support/windows/imports.h"

#include <string.h>
#include <windows.h>

enum {
    GROUPS = 2,
    CPUS = 64 + 16,
    ENABLE = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE,
    HARD_CAP = JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP,
    WEIGHTED = JOB_OBJECT_CPU_RATE_CONTROL_WEIGHT_BASED,
    MIN_MAX = 0x10
};

static const DWORD group_sizes[GROUPS] = {64, 16};
static const KAFFINITY whole[GROUPS] = {UINT64_MAX, 0xFFFF};

static struct {
    bool is_windows_11;
    GROUP_AFFINITY caller;
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION rate;
    GROUP_AFFINITY job_group; /* if it has a mask */
    /* What threads have asked for. */
    atomic_uint moves[GROUPS];
    _Atomic(KAFFINITY) masks[GROUPS];
} machine = {.caller.Mask = UINT64_MAX};

static WORD WINAPI count_groups(void)
{
    return GROUPS;
}

static DWORD WINAPI count_processors(WORD group)
{
    return group == ALL_PROCESSOR_GROUPS ? CPUS : group_sizes[group];
}

static BOOL WINAPI get_affinity(HANDLE thread, GROUP_AFFINITY *affinity)
{
    (void)thread;
    *affinity = machine.caller;
    return TRUE;
}

static BOOL WINAPI set_affinity(HANDLE thread, const GROUP_AFFINITY *wanted, GROUP_AFFINITY *old)
{
    EXPECT(thread == GetCurrentThread() && !old && wanted->Group < GROUPS);
    machine.moves[wanted->Group]++;
    machine.masks[wanted->Group] = wanted->Mask;
    return TRUE;
}

static BOOL WINAPI query_job(HANDLE job, JOBOBJECTINFOCLASS question, void *answer, DWORD size,
                             DWORD *used)
{
    EXPECT(job == NULL);
    if (question == JobObjectCpuRateControlInformation) {
        EXPECT_EQ(size, sizeof machine.rate);
        memcpy(answer, &machine.rate, size);
        return TRUE;
    }
    EXPECT_EQ(question, JobObjectGroupInformationEx);
    *used = sizeof machine.job_group;
    memcpy(answer, &machine.job_group, *used);
    return machine.job_group.Mask != 0;
}

static __typeof__(&GetProcAddress) real_find;

static FARPROC WINAPI find(HMODULE module, const char *name)
{
    if (strcmp(name, "SetThreadSelectedCpuSetMasks") != 0)
        return real_find(module, name);
    return machine.is_windows_11 ? (FARPROC)(any_function *)count_groups : NULL;
}

static void make_up_machine(void)
{
    EXPECT(REPLACE_IMPORT(GetActiveProcessorGroupCount, count_groups));
    EXPECT(REPLACE_IMPORT(GetActiveProcessorCount, count_processors));
    EXPECT(REPLACE_IMPORT(GetThreadGroupAffinity, get_affinity));
    EXPECT(REPLACE_IMPORT(SetThreadGroupAffinity, set_affinity));
    EXPECT(REPLACE_IMPORT(QueryInformationJobObject, query_job));
    real_find = REPLACE_IMPORT(GetProcAddress, find);
}

static void start_every_worker(bobbin_config config)
{
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_prestart(pool, config.core_threads));
    pool_finish(pool);
}

static const struct {
    DWORD flags, rate;
    unsigned cpus;
} rates[] = {{0, 0, CPUS},
             {HARD_CAP, 2500, CPUS},
             {ENABLE, 2500, CPUS},
             {ENABLE | WEIGHTED | HARD_CAP, 5, CPUS},
             {ENABLE | HARD_CAP, 2500, 20},
             {ENABLE | HARD_CAP, 2501, 21},
             {ENABLE | HARD_CAP, 1, 1},
             {ENABLE | HARD_CAP, 10000, CPUS},
             {ENABLE | MIN_MAX, MAKELONG(1000, 5000), 40}};

TEST_EACH(only_a_cap_on_the_jobs_rate_lowers_the_count, COUNT_OF(rates))
{
    make_up_machine();
    machine.rate.ControlFlags = rates[variant].flags;
    machine.rate.CpuRate = rates[variant].rate;
    EXPECT_EQ(bobbin_cpu_count(), rates[variant].cpus);
    bobbin_pool *pool = pool_of(bobbin_config_cached());
    EXPECT_EQ(bobbin_parallelism(pool), rates[variant].cpus);
    pool_finish(pool);
}

TEST_EACH(workers_stay_where_the_caller_or_its_job_is_confined, 2)
{
    make_up_machine();
    machine.caller = (GROUP_AFFINITY){.Mask = variant ? whole[1] : 0xF0, .Group = 1};
    if (variant)
        machine.job_group = machine.caller;
    EXPECT_EQ(bobbin_cpu_count(), variant ? 16 : 4);
    start_every_worker(bobbin_config_fixed(20));
    EXPECT(machine.moves[0] == 0 && machine.moves[1] == 20);
    EXPECT_EQ(machine.masks[1], machine.caller.Mask);
}

TEST_EACH(workers_are_dealt_among_the_groups_unless_windows_does_it, 2)
{
    make_up_machine();
    machine.is_windows_11 = variant;
    start_every_worker(bobbin_config_default());
    for (size_t group = 0; group < GROUPS; group++) {
        EXPECT_EQ(machine.moves[group], variant ? 0 : group_sizes[group]);
        EXPECT_EQ(machine.masks[group], variant ? 0 : whole[group]);
    }
}

TEST_EACH(cpus_are_numbered_on_through_the_groups, 2)
{
    make_up_machine();
    machine.is_windows_11 = variant;
    bobbin_config config = bobbin_config_fixed(3);
    config.cpus = (int[]){63, 64, CPUS - 1};
    config.ncpus = 3;
    start_every_worker(config);
    EXPECT(machine.moves[0] == 1 && machine.masks[0] == (KAFFINITY)1 << 63);
    EXPECT(machine.moves[1] == 2 && machine.masks[1] == 0x8001);

    bobbin_pool *pool = NULL;
    config.cpus = (int[]){0, 1, CPUS};
    EXPECT_STATUS(bobbin_create(&pool, &config), BOBBIN_INVALID);
}
