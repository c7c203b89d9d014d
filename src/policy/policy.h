/* The pool's rules, as pure functions: no threads, no clock, no allocation. */
#ifndef BOBBIN_POLICY_POLICY_H
#define BOBBIN_POLICY_POLICY_H

#include "os/internal.h"

#include <bobbin/pool.h>
#include <bobbin/task.h>

struct load {
    size_t threads;
    size_t free; /* workers that have no task, and are not about to retire */
    size_t queued;
    bool paused;
    bool out_of_threads; /* the system has just refused to start one */
};

/* Java's four rules, in the order in which they are tried. */
enum admission {
    ADMIT_CORE_THREAD,  /* start a thread for the task, even if another is idle */
    ADMIT_QUEUE,        /* queue it; if there is no thread at all, start one */
    ADMIT_EXTRA_THREAD, /* start a thread for it, so that it overtakes the queue */
    ADMIT_SATURATED     /* apply the policy */
};

/* ADMIT_QUEUE stays true with more free workers or fewer queued tasks, and ADMIT_CORE_THREAD
 * depends on neither, so both can be trusted from a pessimistic load. */
INTERNAL enum admission policy_admit(const bobbin_config *config, struct load load);

/* Whether some queued task has no free worker on its way to it. If none does,
 * BOBBIN_POLICY_DISCARD_OLDEST drops the new task. */
INTERNAL bool policy_has_waiting_task(struct load load);

/* Whether tasks that are already queued call for another thread: the queue holds tasks that
 * admission, as things stand now, would have started a thread for. */
INTERNAL bool policy_backlog_needs_thread(const bobbin_config *config, struct load load);

/* Whether, under BOBBIN_PRIORITY and BOBBIN_POLICY_DISCARD_OLDEST, the least urgent queued task
 * makes way for a new one. In the other orders the oldest always does. */
INTERNAL bool policy_displaces(int new_priority, int queued_priority);

/* Whether a worker must retire as soon as it has no task, even with tasks queued. */
INTERNAL bool policy_is_surplus(const bobbin_config *config, bobbin_state state, size_t threads);

/* How long a worker that finds no task may idle before it retires. `work_remains` says that some
 * accepted task has yet to start, or that a running one may still submit a follow-up. */
INTERNAL int64_t policy_idle_timeout(const bobbin_config *config, bobbin_state state,
                                     size_t threads, bool work_remains);

/* For a periodic task whose run was `due`, and has returned `now`. It saturates. */
INTERNAL int64_t policy_next_due(bobbin_repeat repeat, int64_t period, int64_t due, int64_t now);

/* `cpus` matters only if there are no core threads. */
INTERNAL unsigned policy_parallelism(const bobbin_config *config, unsigned cpus);

/* NULL, or a sentence that names the bad field. */
INTERNAL const char *policy_config_error(const bobbin_config *config);

INTERNAL bool policy_is_known(bobbin_policy policy);

#endif
