/* Tasks: submitting, futures and cancellation.
 *
 * A submit that returns BOBBIN_OK has accepted the task, which then ends exactly once: it runs or
 * is dropped, its `done` is called, and then its future, its group and bobbin_wait_idle see the
 * end. Any other submit has kept nothing and calls neither `done` nor `release`. */
#ifndef BOBBIN_TASK_H
#define BOBBIN_TASK_H

#include <bobbin/base.h>

/** How a periodic task finds its next due time. */
typedef enum {
    BOBBIN_FIXED_RATE,          /**< On a fixed beat, skipping the beats that were missed. */
    BOBBIN_FIXED_RATE_CATCH_UP, /**< On a fixed beat, making up for missed ones, as in Java. */
    BOBBIN_FIXED_DELAY          /**< A period after the last run returned. */
} bobbin_repeat;

/** How the futures in a task's `after` must end. If they cannot, it ends BOBBIN_SKIPPED. */
typedef enum {
    BOBBIN_AFTER_SUCCESS, /**< All have ended BOBBIN_OK. The first that does not skips it. */
    BOBBIN_AFTER_ALL,     /**< All have ended, in any way. */
    BOBBIN_AFTER_ANY      /**< One has ended BOBBIN_OK. */
} bobbin_after;

/** What to run, and how. It is read only during the submit, so it may be on the stack or be reused.
 * Zero is the default for every field but `run`. */
struct bobbin_task {
    /** The work. It may exit its thread, but no other callback may. None may longjmp or throw out
     * of its call. */
    bobbin_fn *run;
    /** Passed to `run`, `done` and `release`. Unless it is copied, it must outlast them. */
    void *arg;
    /** If not 0, the pool copies this many bytes of `*arg`, aligned as malloc does, and callbacks
     * get the copy. */
    size_t arg_size;
    /** Told how the task ended; `result` is 0 unless the status is BOBBIN_FAILED. Called with no
     * lock held on the thread that ends the task, perhaps inside a submit, cancel or shutdown. */
    void (*done)(void *arg, bobbin_status status, int result);
    /** Called last of all, once the pool and every future have let go of `arg`: `free`, say. With
     * `arg_size` it gets the copy, which the pool itself frees. */
    void (*release)(void *arg);
    /** The group that the task joins. It must belong to the same pool. */
    bobbin_group *group;
    /** For traces and bobbin_get_workers. Prefer a string literal. The name is copied only while
     * the pool is being timed or traced. Otherwise it must outlive the pool, unless no hook,
     * visitor, timing or trace will ever read it. */
    const char *name;
    /** Larger first. Anything but 0 is BOBBIN_INVALID unless the order is BOBBIN_PRIORITY. */
    int priority;
    /** The task becomes due this long after the submit. Until then it takes no place in the queue.
     * Then it joins the queue, even if that is full. */
    int64_t delay;
    /** If above 0, the task repeats, starting after `delay`. Runs never overlap, and each joins the
     * queue even if that is full. The task ends once: when `run` returns an error, it is cancelled,
     * the pool shuts down or BOBBIN_POLICY_DISCARD_OLDEST drops it. A negative period is
     * BOBBIN_INVALID. */
    int64_t period;
    /** When each run of a periodic task is due. */
    bobbin_repeat repeat;
    /** If not 0, a time limit that counts from when the task was due. At the limit, a task that has
     * not started ends BOBBIN_EXPIRED, and one that is running is asked to stop. With a period it
     * is BOBBIN_INVALID. */
    int64_t timeout;
    /** All of `run` is between bobbin_block_begin and bobbin_block_end. */
    bool blocks;
    /** How the futures in `after` must end for the task to run. */
    bobbin_after after_mode;
    /** Futures that the task comes after; it sees all that their tasks wrote. They may be of any
     * pool, may have ended and may repeat. The caller may release them once the submit has
     * returned. When they have ended, the task's `delay` and `timeout` start to count, and it joins
     * the queue even if that is full. */
    bobbin_future *const *after;
    /** The length of `after`, up to UINT32_MAX. With 0 the task waits for nothing, in any mode.
     * Hooks and visitors always see 0. */
    size_t after_count;
    void *reserved_[1];
};

/** Submits `run(arg)`, with no future. Answers as bobbin_submit does. */
BOBBIN_API bobbin_status bobbin_execute(bobbin_pool *pool, bobbin_fn *run, void *arg);

/** Submits a task. If `future` is not NULL, `*future` is the caller's until
 * bobbin_future_release; on failure it is NULL. A saturated pool follows its bobbin_policy, and by
 * default waits for room.
 *
 * BOBBIN_OK if the task was accepted. Otherwise the argument is still the caller's, and the answer
 * is BOBBIN_REJECTED if the pool is saturated or the group's window full, BOBBIN_SHUTDOWN after a
 * shutdown, BOBBIN_CANCELLED if the group is cancelled, BOBBIN_INVALID or BOBBIN_NO_RESOURCES. */
BOBBIN_API bobbin_status bobbin_submit(bobbin_pool *pool, const bobbin_task *task,
                                       bobbin_future **future);

/** bobbin_submit that ignores the policy: it waits up to `timeout` for room (0 only tries), then
 * returns BOBBIN_TIMEOUT. */
BOBBIN_API bobbin_status bobbin_submit_within(bobbin_pool *pool, const bobbin_task *task,
                                              int64_t timeout, bobbin_future **future);

/** Submits `run(arg)` and waits for it. Returns why the submit failed or how the task ended.
 * `result` may be NULL. */
BOBBIN_API bobbin_status bobbin_invoke(bobbin_pool *pool, bobbin_fn *run, void *arg, int *result);

/** Shows each queued task to `visit`, in the order that workers would take them. The queue is
 * locked meanwhile, so `visit` must not call into the pool. */
BOBBIN_API void bobbin_each_queued(bobbin_pool *pool,
                                   void (*visit)(void *context, const bobbin_task *task),
                                   void *context);

/** Ends each queued task that `match` picks as BOBBIN_CANCELLED, and returns how many. `match` must
 * not call into the pool. */
BOBBIN_API size_t bobbin_remove_if(bobbin_pool *pool,
                                   bool (*match)(void *context, const bobbin_task *task),
                                   void *context);

/** Waits for the task, returns how it ended, and sets `*result` unless that is NULL. BOBBIN_TIMEOUT
 * if time runs out; a timeout of 0 only looks. Any number of threads may wait, any number of times.
 *
 * A worker of the same pool that waits BOBBIN_FOREVER runs the task itself if nobody has started
 * it, and what the task comes after, but nothing else. Any other thread that is in a task or
 * callback does so too, if all the pool's workers are stuck waiting for it. A timed wait runs
 * nothing.
 *
 * BOBBIN_DEADLOCK has three causes. The caller is inside the task that it waits for. Or it is
 * inside tasks that fill the limit of that task's group. Or it is the pool's timer thread, and the
 * task is not yet due. A wait of BOBBIN_FOREVER makes the same checks on what the task comes
 * after. */
BOBBIN_API bobbin_status bobbin_future_wait(bobbin_future *future, int64_t timeout, int *result);

/** Cancels a task, without waiting for it. The future must still be released.
 *
 * BOBBIN_OK: the task had not started, and has ended BOBBIN_CANCELLED. BOBBIN_BUSY: it is running,
 * and was asked to stop; it ends with its own result, or if periodic as BOBBIN_CANCELLED.
 * BOBBIN_ENDED: it had already ended. */
BOBBIN_API bobbin_status bobbin_future_cancel(bobbin_future *future);

/** The task's `arg`, or the pool's copy of it, which is valid until the future is released. */
BOBBIN_API void *bobbin_future_arg(bobbin_future *future);

/** Lets go of a future, once for each time it was handed out. It does not cancel, and may follow
 * the pool's destruction. NULL is fine. */
BOBBIN_API void bobbin_future_release(bobbin_future *future);

/** Makes a future that something other than a task ends: an event loop, a device or another
 * library. It belongs to no pool, and has no `arg`. The caller must end `*promise` and release
 * `*future`, in either order. On failure, both are NULL. */
BOBBIN_API bobbin_status bobbin_promise_create(bobbin_promise **promise, bobbin_future **future);

/** Ends the promise's future, from any thread, and frees the promise. A `result` of 0 is BOBBIN_OK,
 * and any other BOBBIN_FAILED. If the future was cancelled, it only frees. It runs no task, but may
 * call the `done` and `release` of those that it skips. NULL is fine. */
BOBBIN_API void bobbin_promise_end(bobbin_promise *promise, int result);

/** Whether the calling task has been asked to stop, by its future, its timeout, its group or
 * bobbin_shutdown_now. False outside a task. */
BOBBIN_API bool bobbin_cancelled(void);

/** Sleeps, and returns BOBBIN_CANCELLED as soon as the calling task is asked to stop. No other wait
 * is interrupted. BOBBIN_OK if it slept the whole duration, as it does outside a task. */
BOBBIN_API bobbin_status bobbin_sleep(int64_t duration);

/** Arranges one call of `wake(arg)` when the calling task is asked to stop, or at once if it
 * already has been. Use it to unblock a socket, say. `wake` runs on the thread that asks, and must
 * not wait for the task.
 *
 * It replaces any earlier `wake`, and NULL clears it. Once it is cleared or `run` has ended, `wake`
 * is not running and will not run. Clear it before `arg` goes out of scope. */
BOBBIN_API void bobbin_on_cancel(void (*wake)(void *arg), void *arg);

/** Says that the calling task is about to wait for something. Until bobbin_block_end its worker
 * does not count against the pool's size, so another can start if there is work, within
 * spare_threads.
 *
 * Blocks nest. One that is left open ends with the task, loop, pipeline or stolen fork that began
 * it. Outside a task, or on a thread that is not a worker, both calls do nothing. Neither changes
 * errno. */
BOBBIN_API void bobbin_block_begin(void);

/** Ends the latest block, if there is one. It does not wait: the pool returns to its size as
 * workers finish their tasks. */
BOBBIN_API void bobbin_block_end(void);

/** The pool of which the calling thread is a worker, or NULL. */
BOBBIN_API bobbin_pool *bobbin_current_pool(void);

/** The calling worker's number, or -1 on any other thread. A new worker gets the lowest free
 * number, from 0. Numbers can pass max_threads in two ways: by up to spare_threads where tasks
 * block, and while retiring workers are still in their thread_exit hook. */
BOBBIN_API int bobbin_worker_index(void);

#endif
