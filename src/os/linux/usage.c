/* What the kernel has counted for the calling thread, on Linux. */
#include "os/os.h"

#include "os/unix/cancellation.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The file's second number is nanoseconds on a run queue. If it cannot be read, `total` is left as
 * it was. It is not kept open, as that would take a descriptor for each worker. */
static void usage_read_stalls(uint32_t *total)
{
    char text[80] = "";
    int cancel_state = cancellation_suspend();
    int file = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        const char *second = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
        if (second)
            *total = (uint32_t)(strtoll(second, NULL, 10) / BOBBIN_US(1));
        close(file);
    }
    cancellation_restore(cancel_state);
}

/* The total can only have grown if the thread has been off its CPU since it was last read. */
static uint32_t usage_stalls(long switches)
{
    static THREAD_LOCAL long switches_when_read = -1;
    static THREAD_LOCAL uint32_t total;
    if (switches != switches_when_read)
        usage_read_stalls(&total);
    switches_when_read = switches;
    return total;
}

struct os_usage os_thread_usage(void)
{
    /* getrusage has a CPU time too, but only to the last tick. */
    struct timespec cpu = {0};
    struct rusage usage = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    getrusage(RUSAGE_THREAD, &usage);
    return (struct os_usage){.cpu_time = cpu.tv_sec * BOBBIN_SEC(1) + cpu.tv_nsec,
                             .sleeps = (uint32_t)usage.ru_nvcsw,
                             .stalled_us = usage_stalls(usage.ru_nvcsw + usage.ru_nivcsw)};
}

uint32_t os_thread_number(void)
{
    return (uint32_t)syscall(SYS_gettid);
}
