/* What every thread of a pool takes from the pool's creator. */
#include "os/os.h"

#include "os/fp.h"
#include "os/unix/scheduling.h"

struct os_attributes {
    size_t stack_size;
    os_fp_mode fp_mode;
    sigset_t worker_signals; /* those that are blocked */
    struct scheduling *scheduling;
};

struct os_attributes *os_attributes_capture(const bobbin_config *config)
{
    struct os_attributes *attributes = os_allocate(sizeof *attributes);
    struct scheduling *scheduling = attributes ? scheduling_capture(config) : NULL;
    if (!scheduling) {
        os_free(attributes);
        return NULL;
    }
    *attributes = (struct os_attributes){.stack_size = os_usable_stack_size(config->stack_size),
                                         .fp_mode = os_fp_get(),
                                         .scheduling = scheduling};
    if (config->block_signals)
        asynchronous_signals(&attributes->worker_signals);
    else
        pthread_sigmask(SIG_SETMASK, NULL, &attributes->worker_signals);
    return attributes;
}

void os_attributes_free(struct os_attributes *attributes)
{
    if (attributes)
        scheduling_free(attributes->scheduling);
    os_free(attributes);
}

unsigned os_attributes_cpus(const struct os_attributes *attributes)
{
    return scheduling_cpus(attributes->scheduling);
}

size_t os_attributes_stack_size(const struct os_attributes *attributes)
{
    return attributes->stack_size;
}

bool os_thread_start(os_thread *thread, const struct os_attributes *attributes,
                     void *(*entry)(void *), void *arg)
{
    return scheduling_spawn(attributes->scheduling,
                            &(struct spawn){thread, attributes->stack_size, entry, arg});
}

void os_attributes_adopt(const struct os_attributes *attributes, bool timer_thread)
{
    os_fp_set(attributes->fp_mode);
    scheduling_adopt(attributes->scheduling, timer_thread);
    if (!timer_thread)
        pthread_sigmask(SIG_SETMASK, &attributes->worker_signals, NULL);
}
