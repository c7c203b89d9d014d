/* Groups: tasks to wait for, cancel, limit or collect together.
 *
 * A task joins one through the `group` field of its bobbin_task. A worker that waits BOBBIN_FOREVER
 * for a group of its own pool runs the group's tasks meanwhile, and nothing else. A timed wait runs
 * nothing. */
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
    /** How many tasks may be pending, as bobbin_group_pending counts them. With 0, a group with no
     * limit has no bound. A group with a limit may then have that many plus the pool's
     * queue_capacity, or plus 65,536 if the capacity is 0.
     *
     * When the window is full, a submit waits for room if the group does not collect and the policy
     * is BOBBIN_POLICY_BLOCK or BOBBIN_POLICY_CALLER_RUNS. Otherwise it is BOBBIN_REJECTED.
     * bobbin_submit_within always waits. */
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

/** Waits until all the group's tasks have ended. Returns BOBBIN_OK, or else the first other ending,
 * with that task's result in `*result` unless that is NULL. Every wait in progress gets the same
 * answer. The group then forgets the ending and any cancellation, and can be reused.
 *
 * BOBBIN_TIMEOUT if time runs out. BOBBIN_DEADLOCK from one of the group's own tasks, or from the
 * pool's timer thread while one of them is not yet due. */
BOBBIN_API bobbin_status bobbin_group_wait(bobbin_group *group, int64_t timeout, int *result);

/** Makes a future that ends when the group next has no unended task, or at once if it has none. It
 * ends as bobbin_group_wait would answer, but clears nothing. Cancelling it leaves the group alone.
 * The caller must release `*future`; on failure it is NULL. */
BOBBIN_API bobbin_status bobbin_group_future(bobbin_group *group, bobbin_future **future);

/** Hands out the next ended task's future, which the caller must release. BOBBIN_EMPTY if none is
 * pending, BOBBIN_TIMEOUT, BOBBIN_DEADLOCK if one of the group's own tasks would have to wait, or
 * BOBBIN_INVALID if the group does not collect. `*ended` is then NULL. */
BOBBIN_API bobbin_status bobbin_group_next(bobbin_group *group, int64_t timeout,
                                           bobbin_future **ended);

/** How many tasks have not yet ended or, in a group that collects, not yet been collected. */
BOBBIN_API size_t bobbin_group_pending(bobbin_group *group);

/** A descriptor for an event loop, which is readable while bobbin_group_next has a future to give.
 * It is made by the first call, and is the group's: do not read or close it, and stop watching it
 * before the group is destroyed. On failure it is -1, with errno set: ENOSYS on Windows. */
BOBBIN_API int bobbin_group_fd(bobbin_group *group);

/** The same for Windows: the HANDLE of an event that is signalled for as long. Do not set, reset or
 * close it. On failure it is NULL, with errno set: ENOSYS on any other system. */
BOBBIN_API void *bobbin_group_handle(bobbin_group *group);

/** Ends the tasks that have not started as BOBBIN_CANCELLED, and asks the rest to stop. Until a
 * bobbin_group_wait clears it, submits to the group return BOBBIN_CANCELLED. */
BOBBIN_API void bobbin_group_cancel(bobbin_group *group);

/** Cancels the periodic tasks, which is no error for the group, and waits for the rest. Then it
 * frees the group, and the futures that were not collected. NULL is fine.
 *
 * Once it has begun, only the group's own tasks may start a call on the group, and a submit that
 * was blocked returns BOBBIN_CANCELLED. From one of those tasks, it acts as bobbin_group_detach. */
BOBBIN_API void bobbin_group_destroy(bobbin_group *group);

/** bobbin_group_destroy without the wait: the group frees itself when its last task has ended. */
BOBBIN_API void bobbin_group_detach(bobbin_group *group);

#endif
