/* The life of a pool's thread: start, run, take or idle, exit. */
#ifndef MODEL_SIM_WORKERS_H
#define MODEL_SIM_WORKERS_H

#include "model/sim/state.h"

/* With no `task`, the new thread looks in the queue. */
void workers_start(sim *pool, const sim_task *task, sim_rule rule);
/* False if no thread is idle. */
bool workers_hand_off(sim *pool, const sim_task *task);
void workers_terminate_if_gone(sim *pool);

/* When an idle thread exits if nothing changes, or BOBBIN_FOREVER. */
int64_t workers_deadline(const sim *pool, const sim_thread *thread);

/* What the clock plays, each when it is due. */
void workers_change_phase(sim *pool);
void workers_finish(sim *pool);
void workers_time_out(sim *pool);

/* Lets in the next task of the same group, if one was held. */
void workers_pass_turn(sim *pool, const sim_task *ended);

#endif
