/* The thread attributes that differ from system to system: where a thread runs, and how urgently.
 * Each back end's scheduling.c has these. */
#ifndef BOBBIN_OS_UNIX_SCHEDULING_H
#define BOBBIN_OS_UNIX_SCHEDULING_H

#include "os/unix/spawn.h"

struct scheduling;

/* The caller's, as `config` changes it. NULL if out of memory. */
INTERNAL struct scheduling *scheduling_capture(const bobbin_config *config);
INTERNAL void scheduling_free(struct scheduling *scheduling);
/* As os_attributes_cpus. */
INTERNAL unsigned scheduling_cpus(const struct scheduling *scheduling);
/* spawn_without_signals, for a thread that is to adopt it. */
INTERNAL bool scheduling_spawn(struct scheduling *scheduling, const struct spawn *spawn);
/* Sets only what differs, as a sandbox may kill the process for the attempt. */
INTERNAL void scheduling_adopt(const struct scheduling *scheduling, bool timer_thread);

#endif
