/* Starting a thread, for the other files of this folder. thread.c has these. */
#ifndef BOBBIN_OS_SPAWN_H
#define BOBBIN_OS_SPAWN_H

#include "os/os.h"

#include <signal.h>

/* All but those of a fault: blocking one turns a crash that has a handler into one that has none.
 */
INTERNAL void asynchronous_signals(sigset_t *signals);

/* The thread has `stack_size` bytes for its own use, and starts with those signals blocked. */
INTERNAL bool spawn_without_signals(os_thread *thread, size_t stack_size, void *(*entry)(void *),
                                    void *arg);

#endif
