#include "os/windows/job.h"

/* MinGW's headers lack it, and the field that goes with it. */
#ifndef JOB_OBJECT_CPU_RATE_CONTROL_MIN_MAX_RATE
#define JOB_OBJECT_CPU_RATE_CONTROL_MIN_MAX_RATE 0x10
#endif

enum {
    WHOLE_MACHINE_RATE = 10000
};

/* A weight, or a rate that is no hard cap, lets the job have whatever others leave. */
static DWORD job_highest_rate(void)
{
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION control = {0};
    if (!QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &control,
                                   sizeof control, NULL) ||
        !(control.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_ENABLE))
        return WHOLE_MACHINE_RATE;
    if (control.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_MIN_MAX_RATE)
        return HIWORD(control.CpuRate);
    bool is_capped = (control.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP) &&
                     !(control.ControlFlags & JOB_OBJECT_CPU_RATE_CONTROL_WEIGHT_BASED);
    return is_capped ? control.CpuRate : WHOLE_MACHINE_RATE;
}

unsigned job_cpu_limit(unsigned cpus)
{
    DWORD rate = job_highest_rate();
    if (rate == 0 || rate >= WHOLE_MACHINE_RATE)
        return cpus;
    return (cpus * rate + WHOLE_MACHINE_RATE - 1) / WHOLE_MACHINE_RATE;
}

size_t job_groups(GROUP_AFFINITY *groups, size_t capacity)
{
    DWORD size = 0;
    return QueryInformationJobObject(NULL, JobObjectGroupInformationEx, groups,
                                     (DWORD)(capacity * sizeof *groups), &size)
               ? size / sizeof *groups
               : 0;
}
