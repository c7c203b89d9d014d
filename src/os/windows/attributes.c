/* What every thread of a pool takes from the pool's creator, on Windows. It has no signals. */
#include "os/fp.h"
#include "os/windows/processors.h"
#include "os/windows/spawn.h"

/* Windows has two levels of priority each side of normal, where nice values have twenty. */
enum {
    NICE_PER_PRIORITY = 10
};

struct os_attributes {
    size_t stack_size;
    os_fp_mode fp_mode;
    int priority;
    struct processors processors;
};

/* Any nice value but 0 moves it. The idle and time-critical levels are off this scale, and stay. */
static int priority_nicer(int priority, int nice)
{
    if (nice == 0 || priority < THREAD_PRIORITY_LOWEST || priority > THREAD_PRIORITY_HIGHEST)
        return priority;
    int sign = nice > 0 ? 1 : -1;
    priority -= (nice - sign) / NICE_PER_PRIORITY + sign;
    if (priority < THREAD_PRIORITY_LOWEST)
        return THREAD_PRIORITY_LOWEST;
    return priority > THREAD_PRIORITY_HIGHEST ? THREAD_PRIORITY_HIGHEST : priority;
}

struct os_attributes *os_attributes_capture(const bobbin_config *config)
{
    struct os_attributes *attributes = os_allocate(sizeof *attributes);
    if (!attributes)
        return NULL;
    attributes->stack_size = os_usable_stack_size(config->stack_size);
    attributes->fp_mode = os_fp_get();
    attributes->priority = priority_nicer(GetThreadPriority(GetCurrentThread()), config->nice);
    processors_capture(&attributes->processors, config);
    return attributes;
}

void os_attributes_free(struct os_attributes *attributes)
{
    os_free(attributes);
}

unsigned os_attributes_cpus(const struct os_attributes *attributes)
{
    return processors_usable(&attributes->processors);
}

size_t os_attributes_stack_size(const struct os_attributes *attributes)
{
    return attributes->stack_size;
}

bool os_thread_start(os_thread *thread, const struct os_attributes *attributes,
                     void *(*entry)(void *), void *arg)
{
    *thread = spawn_suspended(attributes->stack_size, entry, arg);
    if (!*thread)
        return false;
    ResumeThread(*thread);
    return true;
}

void os_attributes_adopt(const struct os_attributes *attributes, bool timer_thread)
{
    os_fp_set(attributes->fp_mode);
    processors_adopt(&attributes->processors, !timer_thread);
    SetThreadPriority(GetCurrentThread(), attributes->priority);
}
