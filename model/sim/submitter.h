/* Main: it submits tasks in order of arrival, one at a time, and meets the policy. */
#ifndef MODEL_SIM_SUBMITTER_H
#define MODEL_SIM_SUBMITTER_H

#include "model/sim/state.h"

void submitter_init(sim *pool, source arrivals);
void submitter_free(sim *pool);

/* Gives main one more task, which arrives now. */
void submitter_add(sim *pool, int64_t duration, int priority);
/* False unless main is running that task. */
bool submitter_cut_short(sim *pool, uint32_t task);

/* When main can next submit, or BOBBIN_FOREVER. */
int64_t submitter_due(const sim *pool);

/* What the clock plays, each when it is due. */
void submitter_submit(sim *pool);
void submitter_finish(sim *pool);

#endif
