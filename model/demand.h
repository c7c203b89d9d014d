/* What a recording asked of its pool, freed of what that pool's size did to it. */
#ifndef MODEL_DEMAND_H
#define MODEL_DEMAND_H

#include "model/recording.h"

typedef struct {
    arrival *tasks; /* in order, the first at 0; for the caller to free */
    size_t count;
    double busy, computing; /* the tasks' nanoseconds, added up */
    uint64_t retries;       /* refusals that were left out, since a later submit repeats them */
} demand;

typedef enum {
    DEMAND_OFFERED, /* all that was submitted, from its first attempt */
    DEMAND_SERVED,  /* only the tasks that ran, from when they were accepted */
    DEMAND_AS_TIMED /* the same, each as long as it really took, whatever the CPUs */
} demand_kind;

/* The recording must not be empty. False if there is no memory; free the tasks even then. */
bool demand_of(const recording *past, const recording_totals *totals, demand_kind kind,
               demand *load);

/* Plays it against a pool. False if the simulation fails. */
bool demand_replay(const demand *load, const bobbin_config *config, unsigned cpus,
                   figures *measured, sentence *error);

#endif
