#include "os/linux/affinity.h"

#include "os/linux/cpu_count.h"

#include <string.h>
#include <unistd.h>

static unsigned affinity_count(const struct affinity *affinity)
{
    return (unsigned)CPU_COUNT_S(sizeof affinity->mask, affinity->mask);
}

void affinity_capture(struct affinity *affinity, const bobbin_config *config)
{
    *affinity = (struct affinity){0};
    if (config->cpus) {
        for (size_t i = 0; i < config->ncpus; i++)
            CPU_SET_S((size_t)config->cpus[i], sizeof affinity->mask, affinity->mask);
    } else if (sched_getaffinity(0, sizeof affinity->mask, affinity->mask) == 0) {
        affinity->follows_cpuset = affinity_count(affinity) == recent_cpuset_size();
    }
}

unsigned affinity_cpus(const struct affinity *affinity)
{
    unsigned allowed = affinity_count(affinity);
    if (allowed == 0)
        return bobbin_cpu_count();
    unsigned quota = recent_cpu_quota();
    return quota < allowed ? quota : allowed;
}

void affinity_adopt(const struct affinity *affinity)
{
    struct affinity own = {0};
    sched_getaffinity(0, sizeof own.mask, own.mask);
    if (CPU_EQUAL_S(sizeof own.mask, own.mask, affinity->mask))
        return;
    if (!affinity->follows_cpuset) {
        sched_setaffinity(0, sizeof affinity->mask, affinity->mask);
    } else if (affinity_count(&own) < recent_cpuset_size()) {
        memset(own.mask, 0xFF, sizeof own.mask);
        sched_setaffinity(0, sizeof own.mask, own.mask);
    }
}

bool os_cpu_exists(int cpu)
{
    if (cpu < 0 || cpu >= MOST_CPUS)
        return false;
        /* musl counts only the caller's own CPUs, so its figure rules nothing out. */
#ifdef __GLIBC__
    return cpu < sysconf(_SC_NPROCESSORS_CONF);
#else
    return true;
#endif
}
