#include "os/windows/processors.h"

#include "os/windows/job.h"

#include <assert.h>

static unsigned machine_cpus(void)
{
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static unsigned mask_count(KAFFINITY mask)
{
    unsigned count = 0;
    for (; mask != 0; mask &= mask - 1)
        count++;
    return count;
}

static unsigned processors_count(const struct processors *set)
{
    unsigned count = 0;
    for (size_t group = 0; group < MOST_PROCESSOR_GROUPS; group++)
        count += mask_count(set->masks[group]);
    return count;
}

static void processors_of_machine(struct processors *set)
{
    *set = (struct processors){0};
    WORD groups = GetActiveProcessorGroupCount();
    for (WORD group = 0; group < groups && group < MOST_PROCESSOR_GROUPS; group++) {
        for (DWORD left = GetActiveProcessorCount(group); left > 0; left--)
            set->masks[group] = set->masks[group] << 1 | 1;
    }
}

static void processors_of_job(struct processors *set)
{
    processors_of_machine(set);
    GROUP_AFFINITY groups[MOST_PROCESSOR_GROUPS];
    size_t count = job_groups(groups, MOST_PROCESSOR_GROUPS);
    struct processors allowed = {0};
    for (size_t i = 0; i < count; i++) {
        WORD group = groups[i].Group;
        if (group < MOST_PROCESSOR_GROUPS)
            allowed.masks[group] = groups[i].Mask & set->masks[group];
    }
    if (processors_count(&allowed) > 0)
        *set = allowed;
}

/* A thread that has all of its group is taken not to have been confined to it. */
static void processors_of_caller(struct processors *set)
{
    processors_of_job(set);
    GROUP_AFFINITY own;
    if (!GetThreadGroupAffinity(GetCurrentThread(), &own) || own.Group >= MOST_PROCESSOR_GROUPS ||
        own.Mask == 0 || own.Mask == set->masks[own.Group])
        return;
    *set = (struct processors){0};
    set->masks[own.Group] = own.Mask;
}

/* Which group has the CPU that is `*place` along in the set. `*place` becomes its place there. */
static WORD processors_locate(const struct processors *set, unsigned *place)
{
    assert(*place < processors_count(set));
    WORD group = 0;
    for (; *place >= mask_count(set->masks[group]); group++)
        *place -= mask_count(set->masks[group]);
    return group;
}

void processors_capture(struct processors *set, const bobbin_config *config)
{
    if (!config->cpus) {
        processors_of_caller(set);
        return;
    }
    struct processors machine;
    processors_of_machine(&machine);
    *set = (struct processors){0};
    for (size_t i = 0; i < config->ncpus; i++) {
        unsigned place = (unsigned)config->cpus[i];
        WORD group = processors_locate(&machine, &place);
        set->masks[group] |= (KAFFINITY)1 << place;
    }
}

unsigned processors_usable(const struct processors *set)
{
    unsigned allowed = processors_count(set);
    unsigned limit = job_cpu_limit(machine_cpus());
    return limit < allowed ? limit : allowed;
}

/* Windows 11 and Server 2022 brought this call, and let a new thread run in every group. */
static bool threads_span_groups(void)
{
    return win32_find(L"kernel32.dll", "SetThreadSelectedCpuSetMasks") != NULL;
}

void processors_adopt(const struct processors *set, bool is_worker)
{
    static ATOMIC(unsigned) turns;
    unsigned count = processors_count(set);
    if (count == machine_cpus() && threads_span_groups())
        return;
    unsigned place = add_relaxed(&turns, is_worker) % count;
    WORD group = processors_locate(set, &place);
    GROUP_AFFINITY wanted = {.Mask = set->masks[group], .Group = group};
    SetThreadGroupAffinity(GetCurrentThread(), &wanted, NULL);
}

bool os_cpu_exists(int cpu)
{
    struct processors machine;
    processors_of_machine(&machine);
    return cpu >= 0 && (unsigned)cpu < processors_count(&machine);
}

unsigned bobbin_cpu_count(void)
{
    struct processors set;
    processors_of_caller(&set);
    return processors_usable(&set);
}
