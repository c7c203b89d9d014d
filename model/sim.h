/* A pool in virtual time, with one submitter, `main`. Each decision is made by src/policy.
 *
 * Within an instant, tasks end, then idle threads time out, then main submits; ties go in thread
 * order. Commands act at the current instant, after all that. There is no going back: to step back,
 * make another and give it the same commands. */
#ifndef MODEL_SIM_H
#define MODEL_SIM_H

#include "model/event.h"
#include "model/figures.h"
#include "model/source.h"

enum {
    MOST_THREADS = 1000000,
    MOST_TASKS = 1000000000
};

typedef struct sim sim;

typedef enum {
    WAKE_LONGEST_IDLE, /* as in Java */
    WAKE_MOST_RECENT   /* as in Bobbin */
} wake_order;

typedef struct {
    /* May be NULL. It must not call into the simulator. */
    void (*on_event)(void *context, const sim_event *event);
    void *context;
} sim_observer;

/* At time 0, before anything has happened. `config` must be valid, and `load.next` may be NULL.
 * NULL if out of memory. */
sim *sim_create(const bobbin_config *config, wake_order wake, source load, sim_observer observer);
void sim_destroy(sim *pool);

/* Makes the workers share that many CPUs equally, where each had its own. A task computes in one
 * stretch, and is blocked before and after. Call it before any task starts. */
void sim_limit_cpus(sim *pool, unsigned cpus);

/* NULL, or why the simulation has stopped for good: it outgrew its limits or memory. */
const char *sim_failure(const sim *pool);

/* Time */

int64_t sim_now(const sim *pool);
/* When something next happens by itself, or BOBBIN_FOREVER. */
int64_t sim_next_time(const sim *pool);
/* Plays everything up to and including `time`, which becomes the current instant. */
void sim_advance(sim *pool, int64_t time);
/* Plays at most `steps` arrivals, ends and time-outs that are due by `time`, and stops at the last.
 * True if more are due. */
bool sim_play(sim *pool, int64_t time, uint64_t steps);
/* Until nothing more happens by itself, time-outs included. */
void sim_run_until_idle(sim *pool);

/* Commands */

/* If main is blocked or running a task, it submits this one when its turn comes. */
void sim_submit(sim *pool, int64_t duration, int priority);
/* As bobbin_configure. NULL, or why nothing changed. */
const char *sim_configure(sim *pool, const bobbin_config *config, wake_order wake);
/* Unlike the rest, it can come before the tasks that are due at 0. */
void sim_prestart(sim *pool, unsigned count);
/* False unless that task is queued. */
bool sim_remove(sim *pool, uint32_t task);
/* Makes a task return now. False unless it is running, and needs no more of a shared CPU. */
bool sim_finish(sim *pool, uint32_t task);
void sim_shutdown(sim *pool);
/* Running tasks are only asked to stop, so they run to their end. */
void sim_shutdown_now(sim *pool);

/* Snapshots */

typedef enum {
    DOING_NOTHING, /* main only */
    DOING_BLOCKED, /* main only, in its submit of `task` */
    DOING_TASK,
    DOING_TAKE, /* idle, for as long as it takes */
    DOING_POLL  /* idle, until its keep-alive runs out */
} sim_activity;

typedef struct {
    uint32_t number;
    sim_activity doing;
    sim_task task;
    int64_t since, until; /* of the task or the poll; `until` is otherwise BOBBIN_FOREVER */
} sim_thread;

sim_thread sim_main(const sim *pool);
/* Tasks from sim_submit that wait for main. */
size_t sim_main_backlog(const sim *pool);
/* Each fills in at most `room`, and returns how many: threads by number, tasks in taking order. */
size_t sim_threads(const sim *pool, sim_thread *threads, size_t room);
size_t sim_queue(const sim *pool, sim_task *tasks, size_t room);
sim_counters sim_get_counters(const sim *pool);
figures sim_figures(const sim *pool);

#endif
