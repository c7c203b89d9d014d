/* Registering a handler for the child of a fork(). */
#ifndef BOBBIN_OS_UNIX_AT_FORK_H
#define BOBBIN_OS_UNIX_AT_FORK_H

#include "os/atomic.h"

#include <pthread.h>
#include <stdbool.h>

/* False if out of memory. Two threads may both register, which `handler` must not mind: a lock to
 * prevent it could be left held by a fork. The release and acquire put the registration before any
 * fork by a thread that skips it. */
static inline bool at_fork_once(ATOMIC(bool) * registered, void (*handler)(void))
{
    if (load_acquire(registered))
        return true;
    if (pthread_atfork(NULL, NULL, handler) != 0)
        return false;
    store_release(registered, true);
    return true;
}

#endif
