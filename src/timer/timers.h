/* Tasks that wait for a time, or must start within one.
 *
 * One timer in a task's header serves first for its due time and then for its timeout. The timers'
 * lock guards the wheel, and is taken before a group's. A task does not end until it has been taken
 * off the wheel under that lock, so whoever holds the lock may use any task that is on it.
 *
 * A group drops a scheduled member without that lock. The timer stays armed until the member ends,
 * and does nothing if it fires first.
 *
 * The timer thread notes under the lock when it will next wake. So arming signals it only for an
 * earlier time, and disarming never does. It keeps to that time even if the timer has gone: else
 * each of a stream of timeouts that are soon cancelled would have to wake it. */
#ifndef BOBBIN_TIMER_TIMERS_H
#define BOBBIN_TIMER_TIMERS_H

#include "group/members.h"

/* Start from zero, but for `dispatcher`. */
struct timers {
    OWN_LINE struct lock lock;
    struct wheel *wheel;      /* NULL until the first timer thread starts */
    int64_t wakes_at;         /* the thread looks at the wheel by then, or is about to */
    ATOMIC(size_t) scheduled; /* also read with no lock */
    size_t expected;          /* tasks that have a timer and sources, and have not ended */
    bool has_thread;
    bool closed;        /* the pool is shut down */
    bool drops_delayed; /* and not only periodic tasks */
    struct event alarm;
    struct dispatcher dispatcher;
};

static inline size_t timers_scheduled(struct timers *timers)
{
    return load_relaxed(&timers->scheduled);
}

/* With no lock. */

/* Makes the wheel if need be. False if out of memory. */
INTERNAL bool timers_prepare(struct timers *timers);
INTERNAL void timers_free(struct timers *timers);
/* Before a task that has a timer ends. */
INTERNAL void timers_disarm(struct timers *timers, bobbin_future *header);

/* Take and release the locks that guard where a task with those parts is: the timers' and its
 * group's, as far as it has them. */
INTERNAL void task_lock(struct timers *timers, unsigned parts, bobbin_group *group);
INTERNAL void task_unlock(struct timers *timers, unsigned parts, bobbin_group *group);

/* With task_lock. */

/* For a task that is due now, before any other thread can see it. */
INTERNAL void timers_start_timeout(struct timers *timers, bobbin_future *header);
/* For a new or decided task, whose delay, period or timeout counts from its `ready_at`. */
INTERNAL void timers_schedule(struct timers *timers, bobbin_future *header,
                              struct effects *effects);
/* For a new task that must first wait for its sources. The timer thread stays until it has ended.
 */
INTERNAL void timers_expect(struct timers *timers);
/* Whether the pool is shut down, and would drop the task rather than schedule it. */
INTERNAL bool timers_would_drop(const struct timers *timers, const bobbin_future *header);
/* Schedules the next run of a periodic task that has just run, and returns BOBBIN_OK. Or returns
 * how it ends instead. */
INTERNAL bobbin_status timers_repeat(struct timers *timers, bobbin_future *header, int result,
                                     struct effects *effects);
/* For any task: drops it and returns true, or if it has started asks it to stop. */
INTERNAL bool task_cancel(struct timers *timers, bobbin_future *header, bobbin_status why,
                          struct effects *effects);

/* With the timers' lock. */

INTERNAL void timers_set_thread(struct timers *timers, bool has_thread);
/* Whether a task may be due that has not been moved on yet. */
INTERNAL bool timers_are_behind(struct timers *timers);
/* Whether the pool is shut down and no timer is left. */
INTERNAL bool timers_are_done(struct timers *timers);
INTERNAL void timers_wake(struct timers *timers);

/* For the timer thread: sleeps, with the lock released, unless a timer is due. True if one is. */
INTERNAL bool timers_await_due(struct timers *timers);
/* Fires a few of the timers that are due. */
INTERNAL void timers_fire(struct timers *timers, struct effects *effects);

/* Closes the timers. It drops the periodic tasks, and the delayed ones not due by `due_by`. */
INTERNAL void timers_close(struct timers *timers, int64_t due_by, struct effects *effects);

#endif
