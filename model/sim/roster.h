/* The pool's threads, and which of them are idle. */
#ifndef MODEL_SIM_ROSTER_H
#define MODEL_SIM_ROSTER_H

#include "core/list.h"
#include "model/sim.h"

typedef struct {
    struct link all;  /* by number */
    struct link idle; /* longest first, so the first is the next to time out */
    size_t count, largest;
    uint32_t started;
} roster;

void roster_init(roster *threads);
void roster_free(roster *threads);

/* A thread with the next number, which is not yet idle. NULL if there is no memory. */
sim_thread *roster_add(roster *threads, int64_t now);
/* Frees a thread that is not idle. */
void roster_remove(roster *threads, sim_thread *thread);

void roster_park(roster *threads, sim_thread *thread);
/* Both are NULL if none is idle. */
sim_thread *roster_unpark(roster *threads, wake_order which);
const sim_thread *roster_longest_idle(const roster *threads);

/* The first `room` by number. Returns how many. */
size_t roster_list(const roster *threads, sim_thread *copies, size_t room);

#endif
