/* The rest of what a program sees of the system: system calls, CPUs, memory and files. */
#include "cores.h"
#include "futex.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static int fail_with(int error)
{
    errno = error;
    return -1;
}

/* System calls that libc has no function for. */

static long call_futex(va_list arguments)
{
    const void *word = va_arg(arguments, void *);
    const int operation = va_arg(arguments, int) & FUTEX_CMD_MASK;
    const uint32_t value = va_arg(arguments, uint32_t);
    if (operation == FUTEX_WAKE)
        return futex_wake(word, (int)value);
    if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
        host_fail("that futex operation is not simulated");
    const picoseconds origin = operation == FUTEX_WAIT ? running->time : 0;
    const picoseconds timeout = from_timespec(va_arg(arguments, struct timespec *));
    const int error = futex_wait(word, value, origin + timeout);
    return error ? fail_with(error) : 0;
}

static long call_membarrier(int command)
{
    spend(COST.system_call);
    switch (command) {
    case MEMBARRIER_CMD_QUERY:
        return MEMBARRIER_CMD_PRIVATE_EXPEDITED | MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED;
    case MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED:
        return 0;
    case MEMBARRIER_CMD_PRIVATE_EXPEDITED:
        interrupt_others();
        return 0;
    default:
        return fail_with(EINVAL);
    }
}

long syscall(long number, ...)
{
    va_list arguments;
    va_start(arguments, number);
    const long result = number == SYS_futex        ? call_futex(arguments)
                        : number == SYS_membarrier ? call_membarrier(va_arg(arguments, int))
                        : number == SYS_gettid     ? (long)running->number + 1
                                                   : fail_with(ENOSYS);
    va_end(arguments);
    return result;
}

/* CPUs */

static unsigned cpus = 1;

void machine_set_cpus(unsigned count)
{
    cpus = count;
}

int get_nprocs(void)
{
    return (int)cpus;
}

long sysconf(int name)
{
    return name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF ? cpus
                                                                        : HOST(sysconf)(name);
}

int sched_getcpu(void)
{
    return (int)(running->number % cpus);
}

int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *set)
{
    (void)thread;
    CPU_ZERO_S(size, set);
    for (size_t cpu = 0; cpu < cpus; cpu++)
        CPU_SET_S(cpu, size, set);
    return 0;
}

int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *set)
{
    (void)thread, (void)size, (void)set;
    return 0;
}

/* Memory. libc allocates while it holds locks of its own, so no other core may run meanwhile. */

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);

void *malloc(size_t size)
{
    running->time += COST.allocation;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    running->time += COST.allocation;
    return __libc_calloc(count, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    running->time += COST.allocation;
    return __libc_memalign(alignment, size);
}

void free(void *memory)
{
    running->time += COST.allocation;
    __libc_free(memory);
}

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    spend(COST.system_call);
    return HOST(mmap)(address, size, protection, flags, file, offset);
}

/* Taking pages away makes every core that is running drop its translations. */
int munmap(void *address, size_t size)
{
    spend(COST.system_call);
    interrupt_others();
    return HOST(munmap)(address, size);
}

int madvise(void *address, size_t size, int advice)
{
    spend(COST.system_call);
    if (advice == MADV_DONTNEED || advice == MADV_FREE)
        interrupt_others();
    return HOST(madvise)(address, size, advice);
}

/* There are no files, or the host's CPU quota would show through. */

int open(const char *path, int flags, ...)
{
    (void)path, (void)flags;
    return fail_with(ENOENT);
}

FILE *fopen(const char *path, const char *mode)
{
    (void)path, (void)mode;
    errno = ENOENT;
    return NULL;
}

/* What _FILE_OFFSET_BITS=64 makes of those names. */
#define SAME_AS(function) __attribute__((alias(#function)))
__typeof__(mmap) mmap64 SAME_AS(mmap);
__typeof__(open) open64 SAME_AS(open);
__typeof__(fopen) fopen64 SAME_AS(fopen);
