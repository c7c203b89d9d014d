/* The limits on CPUs that control groups put on this process. */
#ifndef BOBBIN_OS_LINUX_CGROUP_H
#define BOBBIN_OS_LINUX_CGROUP_H

#include "os/internal.h"

#include <limits.h>

#define CGROUP_NO_LIMIT UINT_MAX

/* The tightest quota of the process's cgroup and its visible ancestors, v1 or v2, in CPUs rounded
 * up; at least 1. A file that is missing or malformed sets no limit. Every path is looked up under
 * `root`, which is "" for the real system. Changes errno, and is a cancellation point. */
INTERNAL unsigned cgroup_cpu_limit(const char *root);

/* How many CPUs the process's cpuset has, or without one how many are online: those of a thread
 * that has no mask of its own. CGROUP_NO_LIMIT if it cannot tell. Otherwise as cgroup_cpu_limit. */
INTERNAL unsigned cgroup_cpuset_size(const char *root);

#endif
