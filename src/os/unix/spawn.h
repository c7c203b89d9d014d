/* Starting a thread, for the other files of this folder. thread.c has these. */
#ifndef BOBBIN_OS_UNIX_SPAWN_H
#define BOBBIN_OS_UNIX_SPAWN_H

#include "os/os.h"

#include <signal.h>

/* All but those of a fault: blocking one turns a crash that has a handler into one that has none.
 */
INTERNAL void asynchronous_signals(sigset_t *signals);

struct spawn {
    os_thread *thread;
    size_t stack_size; /* for the thread's own use */
    void *(*entry)(void *);
    void *arg;
};

/* The thread starts with those signals blocked. */
INTERNAL bool spawn_without_signals(const struct spawn *spawn);

#endif
