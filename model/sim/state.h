/* A simulated pool: its parts, and what main and the workers both do to them.
 *
 * Any module may read a part, and only its owner writes it. At rest, no thread is idle while a task
 * is queued. */
#ifndef MODEL_SIM_STATE_H
#define MODEL_SIM_STATE_H

#include "model/sim/groups.h"
#include "model/sim/meter.h"
#include "model/sim/queue.h"
#include "model/sim/roster.h"
#include "model/sim/running.h"
#include "policy/policy.h"

typedef struct {
    sim_thread main;
    source arrivals;
    arrival upcoming;  /* due BOBBIN_FOREVER once there are no more */
    task_queue manual; /* from sim_submit */
    uint64_t submitted, caller_ran, rejected, discarded;
} submitter_state;

struct sim {
    /* Each is owned by the module that declares its type. */
    task_queue queue;
    group_table groups;
    roster threads;
    running_set running;
    sim_meter meter;

    /* state.c */
    bobbin_state state;
    const char *failure;
    /* workers.c */
    uint64_t completed;
    /* submitter.c */
    submitter_state submitter;
    /* clock.c */
    int64_t now;
    /* control.c */
    bobbin_config config;
    wake_order wake;
    sim_observer observer;
    uint64_t dropped;
};

static inline struct load state_load(const sim *pool)
{
    return (struct load){.threads = pool->threads.count,
                         .free = pool->threads.count - running_count(&pool->running),
                         .queued = pool->queue.tasks};
}

/* How long a thread may idle, as things stand. */
int64_t state_idle_timeout(const sim *pool);

/* Tells the observer. `task` may be NULL. */
void state_report(const sim *pool, sim_rule rule, uint32_t thread, const sim_task *task);

/* Moves the lifecycle forward to `state`, and reports it. False if it is there already, or past. */
bool state_advance(sim *pool, bobbin_state state, sim_rule rule);

/* Stops the simulation for good. */
void state_fail(sim *pool, const char *cause);
/* Does so if `time` is too late to add a duration to. */
void state_check_horizon(sim *pool, int64_t time);

/* For the owner of `thread`, to time and report its task. */
void state_begin_task(sim *pool, sim_thread *thread, const sim_task *task, sim_rule rule);
void state_end_task(sim *pool, sim_thread *thread);

#endif
