/* The useful work of a simulated run, in numbered pieces. The machine sees only the time that each
 * takes, and not the counting that shows that each ran once. */
#ifndef BENCH_PIECES_H
#define BENCH_PIECES_H

#include "machine/machine.h"

#include <stddef.h>

/* They are numbered from 1 to `count`. Each takes from half to one and a half times `grain`. */
void pieces_make(size_t count, picoseconds grain);

/* A task, whose argument is the number. */
int run_piece(void *arg);

/* Waits until those from 1 to `count` have run, fails unless each did so once and no other did,
 * and starts afresh. Returns the time that they took in all. */
picoseconds pieces_await(size_t count);

/* The machine's time, less what has passed between a stop and the next start. */
picoseconds pieces_clock(void);
void pieces_stop_clock(void);
void pieces_start_clock(void);

#endif
