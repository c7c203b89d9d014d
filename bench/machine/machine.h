/* What a program can ask of the simulated machine, beyond libc. README.md says how it works. */
#ifndef MACHINE_MACHINE_H
#define MACHINE_MACHINE_H

#include "costs.h"

enum {
    MACHINE_MAX_CPUS = 256
};

/* How many CPUs the program is told that it has. Threads beyond those get a core each too. */
void machine_set_cpus(unsigned count);

/* Keeps the calling thread's core busy, touching no memory. */
void machine_compute(picoseconds duration);

/* The calling thread's clock. Reading it takes no time. */
picoseconds machine_time(void);

#endif
