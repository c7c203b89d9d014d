#include "cpus.h"

#include "support.h"

#include <sched.h>

static cpu_set_t allowed_cpus(void)
{
    cpu_set_t allowed;
    require(sched_getaffinity(0, sizeof allowed, &allowed) == 0, "cannot list the CPUs");
    return allowed;
}

size_t count_cpus(void)
{
    const cpu_set_t allowed = allowed_cpus();
    return (size_t)CPU_COUNT(&allowed);
}

static size_t cpu_at(size_t index)
{
    const cpu_set_t allowed = allowed_cpus();
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && index-- == 0)
            return cpu;
    fail("too few CPUs");
}

void start_pinned(pthread_t *thread, size_t index, void *(*entry)(void *), void *arg)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu_at(index), &only);
    pthread_attr_t attributes;
    require(pthread_attr_init(&attributes) == 0 &&
                pthread_attr_setaffinity_np(&attributes, sizeof only, &only) == 0 &&
                pthread_create(thread, &attributes, entry, arg) == 0,
            "cannot start a pinned thread");
    pthread_attr_destroy(&attributes);
}
