/* The parameters by number, for the files that implement settings.h. */
#ifndef MODEL_PARAMETERS_H
#define MODEL_PARAMETERS_H

#include "model/settings.h"

typedef enum {
    PARAMETER_PRESET,
    PARAMETER_CORE,
    PARAMETER_MAX,
    PARAMETER_QUEUE,
    PARAMETER_KEEP_ALIVE,
    PARAMETER_CORE_TIMEOUT,
    PARAMETER_POLICY,
    PARAMETER_ORDER,
    PARAMETER_GROWTH,
    PARAMETER_WAKE,
    PARAMETER_PRESTART,
    PARAMETER_BURST,
    PARAMETER_EVERY,
    PARAMETER_RATE,
    PARAMETER_TASKS,
    PARAMETER_DURATION,
    PARAMETER_SERVICE,
    PARAMETER_DISTRIBUTION,
    PARAMETER_VARIATION,
    PARAMETER_PRIORITIES,
    PARAMETER_SEED,
    PARAMETER_COUNT
} parameter_id;

typedef enum {
    PRESET_FIXED,
    PRESET_CACHED,
    PRESET_SINGLE,
    PRESET_STEALING
} preset_id;

/* PARAMETER_COUNT if there is none. */
parameter_id parameter_id_of(const char *name);

static inline bool is_given(const settings *all, parameter_id id)
{
    return all->given >> id & 1;
}

#endif
