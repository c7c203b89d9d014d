/* What limits the CPUs of the whole process. */
#ifndef BOBBIN_OS_LINUX_CPU_COUNT_H
#define BOBBIN_OS_LINUX_CPU_COUNT_H

#include "os/internal.h"

/* cgroup_cpu_limit, as it was at most a tenth of a second ago. It leaves errno alone. */
INTERNAL unsigned recent_cpu_quota(void);

#endif
