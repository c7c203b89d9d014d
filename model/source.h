/* Where tasks come from: anything that can list them in order of arrival. */
#ifndef MODEL_SOURCE_H
#define MODEL_SOURCE_H

#include <bobbin/base.h>

enum {
    PRIORITY_LEVELS = 64
};

typedef struct {
    int64_t at;
    int64_t duration;  /* with a CPU to itself */
    int64_t computing; /* the part of it that needs a CPU; see sim_limit_cpus */
    int priority;      /* below PRIORITY_LEVELS; ignored unless the order is BOBBIN_PRIORITY */
    uint32_t group;    /* a small number, if `limit` is not 0; see sim/groups.h */
    uint32_t limit;
} arrival;

typedef struct {
    /* False when there are no more. It is asked for one task at a time, and no further ahead. */
    bool (*next)(void *context, arrival *task);
    void *context;
} source;

#endif
