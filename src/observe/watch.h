/* Opening a process to `bobbin top` and `bobbin record`. */
#ifndef BOBBIN_OBSERVE_WATCH_H
#define BOBBIN_OBSERVE_WATCH_H

#include "os/os.h"

/* For a new pool. Only the first in each process looks at BOBBIN_WATCH. */
INTERNAL void watch_if_environment_asks(void);

#endif
