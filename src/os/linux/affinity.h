/* The CPUs that a pool's threads may run on, on Linux.
 *
 * Since 6.2 the kernel remembers a mask that was set, and keeps the thread inside it however its
 * cpuset grows. So a creator that merely had the whole cpuset must not pass that on as a mask. */
#ifndef BOBBIN_OS_LINUX_AFFINITY_H
#define BOBBIN_OS_LINUX_AFFINITY_H

#include "os/os.h"

#include <sched.h>

/* The kernel's own limit. */
#define MOST_CPUS 8192

struct affinity {
    bool follows_cpuset;
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE]; /* empty if a sandbox hides it */
};

INTERNAL void affinity_capture(struct affinity *affinity, const bobbin_config *config);
/* As os_attributes_cpus. */
INTERNAL unsigned affinity_cpus(const struct affinity *affinity);
/* For a new thread. It sets nothing if the thread has inherited the right CPUs. */
INTERNAL void affinity_adopt(const struct affinity *affinity);

#endif
