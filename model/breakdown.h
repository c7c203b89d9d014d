/* A recording's figures by task name, and which name waits behind which. */
#ifndef MODEL_BREAKDOWN_H
#define MODEL_BREAKDOWN_H

#include "model/recording.h"

enum {
    MOST_NAMES = 20
};

#define OTHER_NAMES UINT32_MAX

/* Times are nanoseconds, added up over the tasks that ran. */
typedef struct {
    uint32_t name;       /* an index into the recording's, or OTHER_NAMES */
    uint64_t ran, timed; /* the second are those whose wait is known */
    double wait, duration, blocked;
} name_totals;

typedef struct {
    /* The names that took the most time, waits included, in that order; then any others, as one. */
    name_totals names[MOST_NAMES + 1];
    size_t count;
    /* Tasks of `names[quick]` mostly waited for threads that were running `names[slow]`. */
    bool has_hold_up;
    size_t quick, slow;
} breakdown;

/* False if there is no memory. */
bool breakdown_of(const recording *past, breakdown *result);

double name_mean_wait_s(const name_totals *tasks);
double name_mean_duration_s(const name_totals *tasks);
double name_blocked_share(const name_totals *tasks);

#endif
