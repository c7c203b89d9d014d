/* The CPUs that a pool's threads may run on, on Windows.
 *
 * It keeps them in groups of up to 64, and a thread's affinity is to one group. A CPU's number in
 * bobbin_config counts on through the groups. Before Windows 11 a process stays in one group unless
 * it moves its threads, so they are dealt out among the groups, in proportion to their CPUs. */
#ifndef BOBBIN_OS_WINDOWS_PROCESSORS_H
#define BOBBIN_OS_WINDOWS_PROCESSORS_H

#include "os/windows/win32.h"

enum {
    MOST_PROCESSOR_GROUPS = 64
};

struct processors {
    KAFFINITY masks[MOST_PROCESSOR_GROUPS];
};

/* Those that `config` names, or else the caller's. */
INTERNAL void processors_capture(struct processors *set, const bobbin_config *config);
/* As os_attributes_cpus. */
INTERNAL unsigned processors_usable(const struct processors *set);
/* For a new thread. Only one that will keep a CPU busy takes up a turn in the dealing. */
INTERNAL void processors_adopt(const struct processors *set, bool is_worker);

#endif
