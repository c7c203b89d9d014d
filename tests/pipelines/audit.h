/* A pipeline that checks every promise about order, bounds and cleaning up as it runs. */
#ifndef TESTS_PIPELINES_AUDIT_H
#define TESTS_PIPELINES_AUDIT_H

#include "support/support.h"

enum {
    AUDIT_MOST_STAGES = 6
};

typedef struct audit {
    /* Set by the test. */
    const char *shape; /* a letter for each stage: 's' is serial, and 'p' parallel */
    unsigned items;
    unsigned in_flight; /* 0 for the default */
    /* If set, each stage calls it and returns its result. */
    int (*visit)(struct audit *self, unsigned stage, unsigned item);
    void *context;
    bobbin_pool *pool;

    /* The outcome. */
    int result;
    latch begun, cleaned_up, finished; /* `finished` counts items that passed every stage */

    unsigned next[AUDIT_MOST_STAGES]; /* plain, so that a sanitizer checks each serial stage */
    atomic_uint running;
    unsigned most_running, most_in_flight;
} audit;

/* Takes an audit, and returns the pipeline's status. */
int audit_run(void *subject);
/* Runs it, and expects every item to pass every stage. */
int audit_run_whole(void *subject);

#endif
