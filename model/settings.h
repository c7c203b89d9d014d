/* A pool and its load, set by name from text: the command's flags and the page's URL alike.
 *
 * Pool: preset, core, max, queue, keep-alive, core-timeout, policy, order, growth, wake, prestart.
 * Load: burst, every, rate, tasks, duration, service, distribution, variation, priorities, seed. */
#ifndef MODEL_SETTINGS_H
#define MODEL_SETTINGS_H

#include "model/parse.h"
#include "model/sim.h"
#include "model/workload.h"

typedef struct {
    bobbin_config pool;
    wake_order wake;
    bool prestart;
    workload load;
    time_style style; /* IN_UNITS once a rate, or any duration with a unit, is given */
    uint32_t given;   /* a bit for each parameter that has been set */
} settings;

typedef enum {
    SCOPE_LIVE_POOL, /* may change while the pool runs */
    SCOPE_POOL,
    SCOPE_LOAD
} parameter_scope;

typedef struct {
    const char *name;
    const char *value; /* "N", "TIME"; NULL for a switch, which is "on" or "off" */
    const char *help;
    parameter_scope scope;
    const char *const *choices; /* NULL, or the words that it takes, ending with NULL */
} parameter;

/* NULL past the last, or for an unknown name. */
const parameter *parameter_at(size_t index);
const parameter *parameter_named(const char *name);

/* The demos' pool (core 2, max 4, queue 3, keep-alive 3, abort), and tasks of 4 ticks, but none. */
settings settings_default(void);

/* On failure nothing changes. Of core and max, one that has not been given makes way for the other,
 * and follows it if they were equal. A preset overwrites the sizes, so it goes first. */
bool settings_set(settings *all, const char *name, const char *text, sentence *error);

/* Several, as in "core=2,max=4". On failure nothing changes. */
bool settings_set_list(settings *all, const char *list, sentence *error);

/* Whether the values make sense together. Call it after the last is set. */
bool settings_check(const settings *all, sentence *error);

/* The text that sets a parameter to its present value. Empty if it does not apply: a preset, a rate
 * under bursts, a burst under a rate, or `duration`, which is a fixed `service`. */
word settings_get(const settings *all, const char *name);

#endif
