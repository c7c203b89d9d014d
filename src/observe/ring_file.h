/* Keeping a copy of a running trace in its file, for a process that is killed or crashes.
 *
 * A thread of the trace's own saves what is new a few times a second: the names, then the events
 * that use them, then the header that counts those. Each event goes to the place that it has in the
 * ring, and none lies across two pages, so the file makes sense wherever a kill cuts a save short.
 * Mapping the file would need no thread, but a full disk or a truncation would then raise SIGBUS in
 * a task. */
#ifndef BOBBIN_OBSERVE_RING_FILE_H
#define BOBBIN_OBSERVE_RING_FILE_H

#include "observe/recorder.h"

/* It does nothing for a pipe or a device. False if the thread cannot start. */
INTERNAL bool ring_file_start(struct recorder *recorder);
/* Leaves the file empty. Returns an errno, or 0. */
INTERNAL int ring_file_stop(struct recorder *recorder);

#endif
