/* Answering watchers, as watch_protocol.h describes. One thread does it all, and holds no lock
 * while it waits for a client. */
#ifndef BOBBIN_OBSERVE_WATCHER_H
#define BOBBIN_OBSERVE_WATCHER_H

#include "os/os.h"

/* With the door open. It returns once `*stop` is set and the door is interrupted, and leaves
 * nothing switched on. */
INTERNAL void watcher_serve(ATOMIC(bool) * stop);

#endif
