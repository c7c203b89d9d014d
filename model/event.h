/* What a simulated pool reports as it goes. */
#ifndef MODEL_EVENT_H
#define MODEL_EVENT_H

#include <bobbin/pool.h>

/* Threads count from 1 as they start, and tasks from 1 as they are submitted. */
enum {
    MAIN_THREAD = 0
};

typedef struct {
    uint32_t id; /* 0: no task */
    int priority;
    int64_t arrived;             /* when main had it to submit; waits count from here */
    int64_t submitted;           /* later, if main was blocked or running a task */
    int64_t duration, computing; /* as in `arrival` */
    uint32_t group, limit;
} sim_task;

/* "Starts" marks those at which `task` starts on `thread`, and "new" those that create `thread`. */
typedef enum {
    RULE_CORE_THREAD,    /* new, starts: the pool is below its core size */
    RULE_HAND_OFF,       /* starts: through the queue, straight to an idle thread */
    RULE_QUEUE,          /* the task is queued */
    RULE_EXTRA_THREAD,   /* new, starts: the queue is full, or growth is threads-first */
    RULE_REJECT,         /* saturated: the task is refused */
    RULE_CALLER_RUNS,    /* saturated; starts, on main */
    RULE_BLOCK,          /* saturated: main holds the task, and a later event admits it */
    RULE_DISCARD,        /* saturated: the new task is dropped */
    RULE_DISCARD_OLDEST, /* saturated: the queued `task` is dropped; RULE_QUEUE follows */
    RULE_REFUSE,         /* submitted after a shutdown */
    RULE_FINISH,         /* `task` ends on `thread`, which may be main */
    RULE_TAKE,           /* starts: from the queue */
    RULE_IDLE,           /* `thread` finds the queue empty */
    RULE_TIME_OUT,       /* `thread` exits: its keep-alive ran out */
    RULE_RETIRE,         /* `thread` exits: the pool is above its maximum, or shut down */
    RULE_PRESTART,       /* new, with no task */
    RULE_BACKLOG_THREAD, /* new, for what is queued; RULE_TAKE follows */
    RULE_REMOVE,         /* the queued `task` is removed */
    RULE_DROP,           /* the queued `task` is dropped by shutdown_now */
    RULE_CONFIGURE,
    RULE_SHUTDOWN,
    RULE_SHUTDOWN_NOW,
    RULE_TERMINATE,
    RULE_COUNT
} sim_rule;

/* submitted = rejected + discarded + dropped + completed + caller_ran + active + queued, and one
 * more while main is blocked. */
typedef struct {
    bobbin_state state;
    size_t threads, active, queued, largest;
    uint64_t submitted;
    uint64_t completed; /* by the pool's threads */
    uint64_t caller_ran;
    uint64_t rejected;  /* by RULE_REJECT or RULE_REFUSE */
    uint64_t discarded; /* by a policy */
    uint64_t dropped;   /* by RULE_REMOVE or RULE_DROP */
} sim_counters;

/* Valid during the callback. */
typedef struct {
    sim_rule rule;
    int64_t at;
    uint32_t thread;
    sim_task task;
    int64_t idle_timeout;         /* for RULE_IDLE: how long the poll is, or BOBBIN_FOREVER */
    const sim_counters *counters; /* just after the event */
    const bobbin_config *config;
} sim_event;

typedef enum {
    OUTCOME_NONE,
    OUTCOME_RAN,
    OUTCOME_REJECTED,
    OUTCOME_DISCARDED /* accepted, and dropped for any reason */
} task_outcome;

typedef struct {
    const char *name; /* "core-thread" */
    /* Which of the four rules of admission it is (core, queue, grow, saturated), or 0. */
    unsigned admission_step;
    bool starts_thread, ends_thread, starts_task;
    task_outcome outcome; /* how it ends the event's task */
} rule_facts;

const rule_facts *rule_facts_of(sim_rule rule);

#endif
