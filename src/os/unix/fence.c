/* A fence that one thread pays for on behalf of all: membarrier, which Linux has, and FreeBSD from
 * 14.1. POSIX has nothing like it, so elsewhere it is refused. */
#include "os/os.h"

#include <errno.h>

#ifdef __FreeBSD__
#include <osreldate.h>
#endif

/* Both kernels have these numbers. <linux/membarrier.h> is not installed with every libc. */
enum {
    PRIVATE_EXPEDITED = 1 << 3,
    REGISTER_PRIVATE_EXPEDITED = 1 << 4
};

#if (defined(__linux__) && !defined(BOBBIN_PLAIN_POSIX)) || \
    (defined(__FreeBSD_version) && __FreeBSD_version >= 1401000)
#include <sys/syscall.h>
#include <unistd.h>

#define MEMBARRIER(command) syscall(SYS_membarrier, command, 0, 0)
#else
#define MEMBARRIER(command) ((void)(command), -1)
#endif

static ATOMIC(bool) heavy_fence_refused;

static bool membarrier_call(int command)
{
    if (!os_heavy_fence_works())
        return false;
    int saved = errno;
    bool done = MEMBARRIER(command) == 0;
    errno = saved;
    if (!done)
        store_relaxed(&heavy_fence_refused, true);
    return done;
}

/* Also at load time, when a process usually has one thread and registering is instant. With more,
 * the first registration takes some milliseconds. */
__attribute__((constructor)) void os_heavy_fence_check(void)
{
    membarrier_call(REGISTER_PRIVATE_EXPEDITED);
}

bool os_heavy_fence_works(void)
{
    return !load_relaxed(&heavy_fence_refused);
}

bool os_heavy_fence(void)
{
    return membarrier_call(PRIVATE_EXPEDITED);
}
