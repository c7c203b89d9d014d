/* Groups: tasks to wait for, cancel, limit or collect together.
 *
 * One type serves as wait group, completion service, serial queue, bulkhead and ordered pipeline.
 * A task joins one through the `group` field of its bobbin_task.
 *
 * A worker that waits BOBBIN_FOREVER for a group of its own pool runs the group's tasks meanwhile,
 * and nothing else. Timed waits never do. */
#ifndef BOBBIN_GROUP_H
#define BOBBIN_GROUP_H

#include <bobbin/base.h>

/** Whether the group keeps each task's future for bobbin_group_next, and in which order. */
typedef enum {
    BOBBIN_COLLECT_NONE,         /**< It keeps none. */
    BOBBIN_COLLECT_AS_COMPLETED, /**< In the order in which the tasks end. */
    BOBBIN_COLLECT_IN_ORDER      /**< In the order in which they were submitted. */
} bobbin_collect;

/** What kind of group to make. Zero is the default for every field. */
typedef struct bobbin_group_config {
    /** At most this many tasks are queued or running at once; 0 is no limit. A task counts until
     * its `done` has returned. The group holds the rest, outside the pool's queue, and lets each in
     * when its turn comes, even if the queue is full. They start in the order of their submits,
     * whatever the pool's order. */
    unsigned limit;
    /** The most that bobbin_group_pending may reach. 0 means no bound, unless the group has a
     * limit. It then means the limit plus the pool's queue_capacity, where a hand-off queue counts
     * as 65,536.
     *
     * A submit to a full window is BOBBIN_REJECTED. But if the group does not collect, and the
     * policy is BOBBIN_POLICY_BLOCK or BOBBIN_POLICY_CALLER_RUNS, it waits for room.
     * bobbin_submit_within waits in every case. */
    size_t window;
    /** Whether ended tasks are kept for bobbin_group_next. */
    bobbin_collect collect;
    /** Any ending but BOBBIN_OK cancels the group. */
    bool cancel_on_error;
    void *reserved_[3] BOBBIN_ZEROED_;
} bobbin_group_config;

/** Makes a group for tasks of `pool`, which it may outlive. `config` may be NULL. The caller owns
 * `*group` until bobbin_group_destroy or bobbin_group_detach; on failure it is NULL. */
BOBBIN_API bobbin_status bobbin_group_create(bobbin_group **group, bobbin_pool *pool,
                                             const bobbin_group_config *config);

/** Waits until all the group's tasks have ended, then returns the first ending that was not
 * BOBBIN_OK and sets `*result` (unless NULL) to its result, or returns BOBBIN_OK. Every wait then
 * in progress gets that answer; then the ending and any cancellation are cleared, so the group can
 * be reused. Otherwise BOBBIN_TIMEOUT, or BOBBIN_DEADLOCK from one of the group's own tasks, or
 * from the pool's timer thread while one of them is not yet due. */
BOBBIN_API bobbin_status bobbin_group_wait(bobbin_group *group, int64_t timeout, int *result);

/** Makes a future that ends when the group next has no unended task, or at once if it has none. It
 * ends as bobbin_group_wait would answer, but clears nothing. Cancelling it leaves the group alone.
 * The caller must release `*future`; on failure it is NULL. */
BOBBIN_API bobbin_status bobbin_group_future(bobbin_group *group, bobbin_future **future);

/** Hands out the next ended task's future, which the caller must release. BOBBIN_EMPTY if none is
 * pending, BOBBIN_TIMEOUT, BOBBIN_DEADLOCK if one of the group's own tasks would have to wait, or
 * BOBBIN_INVALID if the group does not collect. `*ended` is then NULL. Collecting as completed, a
 * worker runs the group's tasks only while no other thread is running one. */
BOBBIN_API bobbin_status bobbin_group_next(bobbin_group *group, int64_t timeout,
                                           bobbin_future **ended);

/** How many tasks have not yet ended or, in a group that collects, not yet been collected. */
BOBBIN_API size_t bobbin_group_pending(bobbin_group *group);

/** A descriptor for an event loop, which is readable while bobbin_group_next has a future to give.
 * It is made by the first call, and is the group's: do not read or close it, and stop watching it
 * before the group is destroyed. On failure it is -1, with errno set. */
BOBBIN_API int bobbin_group_fd(bobbin_group *group);

/** Ends the tasks that have not started as BOBBIN_CANCELLED, and asks the rest to stop. Until a
 * bobbin_group_wait clears it, submits to the group return BOBBIN_CANCELLED. */
BOBBIN_API void bobbin_group_cancel(bobbin_group *group);

/** Cancels the periodic tasks (which is no error for the group), waits for the rest, releases the
 * futures that were not collected, and frees the group. From one of its own tasks it is
 * bobbin_group_detach. Only those may start a call on the group from here on, and a submit that was
 * blocked returns BOBBIN_CANCELLED. NULL is fine. */
BOBBIN_API void bobbin_group_destroy(bobbin_group *group);

/** bobbin_group_destroy without the wait: the group frees itself when its last task has ended. */
BOBBIN_API void bobbin_group_detach(bobbin_group *group);

#endif
