/* The simulated cores, one for each thread, and their clocks. The earliest one runs. */
#ifndef MACHINE_CORES_H
#define MACHINE_CORES_H

#include "costs.h"
#include "host.h"
#include "machine.h"

#include <stdbool.h>

/* With room for the threads outside a pool. A core is never used for a second thread. */
enum {
    MAX_CORES = MACHINE_MAX_CPUS + 64
};

struct core {
    picoseconds time; /* while it is asleep, when it will wake */
    picoseconds idle; /* the time before its start, and in sleeps that have ended */
    picoseconds fell_asleep;
    struct context context;
    unsigned number;
    unsigned place; /* in the heap, while it is not the one that runs */
    bool asleep;
};

extern struct core *running;
/* Once its clock passes this, the running core must let another catch up. */
extern picoseconds turn_ends;

void run_earliest(void);

/* Other cores may run meanwhile. */
static inline void spend(picoseconds duration)
{
    running->time += duration;
    if (running->time > turn_ends)
        run_earliest();
}

/* Call this before anything that another core could notice, so that events happen in order. */
static inline void await_turn(void)
{
    spend(0);
}

/* The core that the next `core_start` will start, once it has a context. NULL if none is left. */
struct core *core_unused(void);
void core_start(picoseconds time);

/* Returns at that time, which may be NEVER, or at an earlier one that `core_wake` gives. */
void core_sleep(picoseconds until);
void core_wake(struct core *core, picoseconds time);

/* Stops each other core that is awake for a moment, and waits until they all have. */
void interrupt_others(void);

picoseconds core_cpu_time(const struct core *core);
picoseconds total_cpu_time(void);

#endif
