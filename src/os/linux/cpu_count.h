/* What limits the CPUs of the whole process. */
#ifndef BOBBIN_OS_LINUX_CPU_COUNT_H
#define BOBBIN_OS_LINUX_CPU_COUNT_H

#include "os/internal.h"

/* cgroup_cpu_limit and cgroup_cpuset_size, as they were at most a tenth of a second ago. They leave
 * errno alone. */
INTERNAL unsigned recent_cpu_quota(void);
INTERNAL unsigned recent_cpuset_size(void);

#endif
