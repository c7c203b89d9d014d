/* A thread's scheduling policy and nice value, on Linux. */
#ifndef BOBBIN_OS_LINUX_PRIORITY_H
#define BOBBIN_OS_LINUX_PRIORITY_H

#include "os/internal.h"

struct priority {
    int policy;
    int realtime; /* its priority under SCHED_FIFO or SCHED_RR, and otherwise 0 */
    int nice;
};

/* What a thread that the caller starts would have. */
INTERNAL struct priority priority_inherited(void);
INTERNAL struct priority priority_nicer(struct priority priority, int step);
/* For a new thread. It sets only what differs, as far as it is allowed to. */
INTERNAL void priority_adopt(struct priority wanted);

/* Real time, then each nice value, then SCHED_IDLE. */
#define PRIORITY_RANKS 42

/* From 0, the most urgent. Without privileges a thread's rank can only grow. */
INTERNAL int priority_rank(struct priority priority);

#endif
