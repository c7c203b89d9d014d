/* What os.h leaves to the platform. */
#ifndef BOBBIN_OS_UNIX_TYPES_H
#define BOBBIN_OS_UNIX_TYPES_H

#include <pthread.h>

typedef pthread_t os_thread;

#define OS_PATH_SEPARATORS "/"
#define OS_HAS_HANDLES false
#define OS_NAPS_ARE_BRIEF true

#endif
