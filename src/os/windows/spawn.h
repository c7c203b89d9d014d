/* Starting a thread, for the other files of this folder. thread.c has this. */
#ifndef BOBBIN_OS_WINDOWS_SPAWN_H
#define BOBBIN_OS_WINDOWS_SPAWN_H

#include "os/windows/win32.h"

/* It has the caller's floating-point mode, and runs once it is resumed. NULL on failure. */
INTERNAL os_thread spawn_suspended(size_t stack_size, void *(*entry)(void *), void *arg);

#endif
