/* The limits on CPUs that a job object puts on this process, as a container's does. Of nested
 * jobs, Windows shows only the innermost. */
#ifndef BOBBIN_OS_WINDOWS_JOB_H
#define BOBBIN_OS_WINDOWS_JOB_H

#include "os/windows/win32.h"

/* The job's share of a machine that has `cpus`, rounded up. All of them if it has no cap. */
INTERNAL unsigned job_cpu_limit(unsigned cpus);
/* Gives the CPUs that the job may use, and returns in how many groups. 0 if nothing says. */
INTERNAL size_t job_groups(GROUP_AFFINITY *groups, size_t capacity);

#endif
