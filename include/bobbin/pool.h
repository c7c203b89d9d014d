/* Pools: configuration, lifecycle and counters.
 *
 * In the child of a fork(), an inherited pool answers BOBBIN_WRONG_PROCESS. Calls that return no
 * status do nothing with such a pool, or with NULL. */
#ifndef BOBBIN_POOL_H
#define BOBBIN_POOL_H

#include <bobbin/base.h>

/** The order in which workers take queued tasks. */
typedef enum {
    BOBBIN_FIFO,     /**< Oldest first. */
    BOBBIN_LIFO,     /**< Newest first. */
    BOBBIN_PRIORITY, /**< Larger first, FIFO among equals. */
    /** No promised order, which scales best: each submitting thread has a queue of its own, and
     * idle workers steal. No task starves, and none waits while a worker is idle. */
    BOBBIN_ANY_ORDER
} bobbin_order;

/** What a submit does when the queue is full and no more threads may start. */
typedef enum {
    /** Waits for room, first come, first served. Where waiting could deadlock, it overfills the
     * queue instead: in this pool's tasks and callbacks, and in those of a pool that this one is
     * waiting for. */
    BOBBIN_POLICY_BLOCK,
    /** Returns BOBBIN_REJECTED. */
    BOBBIN_POLICY_ABORT,
    /** The submitter runs the task, without the task hooks. It acts as BOBBIN_POLICY_BLOCK instead
     * if the pool is paused, on the timer thread, when such runs are deeply nested, or if the task
     * would overtake another in its limited group. */
    BOBBIN_POLICY_CALLER_RUNS,
    /** Returns BOBBIN_OK, and the task ends BOBBIN_DISCARDED. */
    BOBBIN_POLICY_DISCARD,
    /** Discards the oldest queued task, or the new one if none is queued. Under BOBBIN_PRIORITY it
     * discards the least urgent, which may be the new one. Under BOBBIN_ANY_ORDER it discards the
     * oldest in one thread's queue. */
    BOBBIN_POLICY_DISCARD_OLDEST
} bobbin_policy;

/** When threads beyond core_threads start. */
typedef enum {
    BOBBIN_QUEUE_FIRST,  /**< Once the queue is full, as in Java. */
    BOBBIN_THREADS_FIRST /**< Whenever no worker is free, as in Tomcat. */
} bobbin_growth;

/** A pool only moves forward through these states. */
typedef enum {
    BOBBIN_STATE_RUNNING,   /**< Accepts tasks. */
    BOBBIN_STATE_SHUTDOWN,  /**< Refuses new tasks, and finishes the accepted ones. */
    BOBBIN_STATE_STOP,      /**< Has dropped what had not started, and asked the rest to stop. */
    BOBBIN_STATE_TIDYING,   /**< No task or thread is left; the `terminated` hook is running. */
    BOBBIN_STATE_TERMINATED /**< The `terminated` hook has returned. */
} bobbin_state;

/** Calls that a pool makes around its threads and tasks. Each is optional, is called with no lock
 * held, and must return. Its `task` is valid only during the call. */
typedef struct {
    /** Passed to each hook. */
    void *context;
    /** On each worker, before its first task. */
    void (*thread_start)(void *context, unsigned worker);
    /** On each worker, after its last task. */
    void (*thread_exit)(void *context, unsigned worker);
    /** On the worker, just before each `run`. */
    void (*before_task)(void *context, const bobbin_task *task);
    /** When `run` has returned, before `done`. Not after a pthread_exit. */
    void (*after_task)(void *context, const bobbin_task *task, int result);
    /** Picks the policy for a task that found the pool saturated, on the submitting thread. */
    bobbin_policy (*saturated)(void *context, const bobbin_task *task);
    /** Once, after every thread_exit. */
    void (*terminated)(void *context);
    void *reserved_[5];
} bobbin_hooks;

/** What kind of pool to make. Start from a preset, such as bobbin_config_default, since a zeroed
 * one is invalid. */
typedef struct {
    /** Copied. Threads are named "name-N", with the name shortened to fit. NULL is "bobbin". */
    const char *name;
    /** Below this many threads, each submit starts one. */
    unsigned core_threads;
    /** At least 1, and at least core_threads. */
    unsigned max_threads;
    /** 0 is a direct hand-off, and BOBBIN_UNBOUNDED no limit. */
    size_t queue_capacity;
    /** A thread beyond core_threads retires after idling this long. */
    int64_t keep_alive;
    /** Core threads retire too. Needs a keep_alive above 0. */
    bool core_timeout;
    /** BOBBIN_FIFO in every preset but the stealing one. */
    bobbin_order order;
    /** BOBBIN_POLICY_BLOCK in every preset. */
    bobbin_policy policy;
    /** BOBBIN_QUEUE_FIRST in every preset. */
    bobbin_growth growth;
    /** A shutdown drops the delayed tasks that are not yet due. */
    bool drop_delayed_on_shutdown;
    /** The bytes of stack that a task may use: at least 16 KiB. 0 is 8 MiB, on every libc. A task
     * that a waiting worker runs has at least half of that. */
    size_t stack_size;
    /** Added to the creator's nice value, as far as the process is allowed to. */
    int nice;
    /** The CPUs that workers may run on; copied. With NULL they get those that the creator is
     * pinned to. If it is not pinned, they follow the process's cpuset as that changes. */
    const int *cpus;
    /** The length of `cpus`. */
    size_t ncpus;
    /** Workers block every asynchronous signal. When false they have the creator's mask, so that
     * subprocesses which tasks start can be killed. */
    bool block_signals;
    /** None is set in a preset. */
    bobbin_hooks hooks;
    /** How many threads the pool may add to stand in for blocked workers: see bobbin_block_begin.
     * 256 in the default and stealing presets, and 0 in the others. */
    unsigned spare_threads;
    void *reserved_[8];
} bobbin_config;

/** A thread per CPU, 65,536 places in the queue, BOBBIN_POLICY_BLOCK, keep-alive 60 s. */
BOBBIN_API bobbin_config bobbin_config_default(void);

/** The default preset, in BOBBIN_ANY_ORDER. */
BOBBIN_API bobbin_config bobbin_config_stealing(void);

/** `threads` threads and an unbounded queue. */
BOBBIN_API bobbin_config bobbin_config_fixed(unsigned threads);

/** One thread and an unbounded queue: tasks run one at a time, in order. */
BOBBIN_API bobbin_config bobbin_config_single(void);

/** No core threads, no limit on threads, direct hand-off, keep-alive 60 s. */
BOBBIN_API bobbin_config bobbin_config_cached(void);

/** NULL if the configuration is valid; otherwise a static sentence that names the bad field. */
BOBBIN_API const char *bobbin_config_error(const bobbin_config *config);

/** Makes a pool, which starts threads as tasks arrive. A NULL `config` is the default. The caller
 * owns `*pool` until bobbin_destroy or bobbin_detach; on failure it is NULL.
 *
 * BOBBIN_INVALID for a bad configuration, which bobbin_config_error explains, or
 * BOBBIN_NO_RESOURCES. */
BOBBIN_API bobbin_status bobbin_create(bobbin_pool **pool, const bobbin_config *config);

/** The one pool of the process, for libraries to share. NULL only if out of memory. The first call
 * makes it from bobbin_config_stealing. The environment variable BOBBIN_THREADS can set its size,
 * except in a setuid program. Its threads retire after an idle second.
 *
 * Calls that would pause, stop or free it do nothing, and bobbin_drain and bobbin_wait_terminated
 * answer BOBBIN_INVALID. `exit` does not wait for its tasks. Once it exists, `dlclose` leaves
 * Bobbin loaded. The child of a fork() gets a new one, so do not keep the pointer: the call is
 * cheap. */
BOBBIN_API bobbin_pool *bobbin_shared_pool(void);

/** The current configuration. Its `name` and `cpus` belong to the pool, and last as long. */
BOBBIN_API bobbin_config bobbin_get_config(bobbin_pool *pool);

/** Changes a pool's core_threads, max_threads, queue_capacity, keep_alive, core_timeout, policy,
 * growth, spare_threads and drop_delayed_on_shutdown, under load or even after a shutdown. If any
 * other field differs, it changes nothing and answers BOBBIN_INVALID. Shrinking drops no task and
 * interrupts none. */
BOBBIN_API bobbin_status bobbin_configure(bobbin_pool *pool, const bobbin_config *config);

/** Starts `count` more threads, stopping at core_threads. After a shutdown it does nothing, and is
 * BOBBIN_OK. BOBBIN_NO_RESOURCES if one could not be started; the others stay. */
BOBBIN_API bobbin_status bobbin_prestart(bobbin_pool *pool, unsigned count);

/** No task leaves the queue until bobbin_resume or any shutdown. Submits are still queued, and
 * running tasks go on. Pauses do not nest. */
BOBBIN_API void bobbin_pause(bobbin_pool *pool);

/** Ends a pause. */
BOBBIN_API void bobbin_resume(bobbin_pool *pool);

/** Waits until no task is queued, held or running; timers that are not yet due do not count.
 * BOBBIN_OK, BOBBIN_TIMEOUT, or BOBBIN_DEADLOCK from the pool's own tasks and callbacks. */
BOBBIN_API bobbin_status bobbin_wait_idle(bobbin_pool *pool, int64_t timeout);

/** Refuses new tasks, those of blocked submitters too, and lets the accepted ones finish. Does not
 * wait. */
BOBBIN_API void bobbin_shutdown(bobbin_pool *pool);

/** Refuses new tasks, asks the running ones to stop, and ends the rest as BOBBIN_SHUTDOWN. It shows
 * each of those to `unstarted`, which may be NULL, before it calls any `done`. Returns how many it
 * dropped. Only the first call drops any. */
BOBBIN_API size_t bobbin_shutdown_now(bobbin_pool *pool,
                                      void (*unstarted)(void *context, const bobbin_task *task),
                                      void *context);

/** Waits for BOBBIN_STATE_TERMINATED. Answers as bobbin_wait_idle does. */
BOBBIN_API bobbin_status bobbin_wait_terminated(bobbin_pool *pool, int64_t timeout);

/** Shuts the pool down and waits for it to terminate. Meanwhile the pool's own tasks and callbacks
 * may still submit, except for periodic tasks and those that drop_delayed_on_shutdown would drop.
 * If time runs out, it calls bobbin_shutdown_now and returns BOBBIN_TIMEOUT.
 *
 * If the pool was already shut down, it only waits. From the pool's own task it starts the drain
 * and returns BOBBIN_DEADLOCK. */
BOBBIN_API bobbin_status bobbin_drain(bobbin_pool *pool, int64_t timeout);

/** Drains with no timeout, joins every thread and frees the pool. It waits for delayed tasks too,
 * unless drop_delayed_on_shutdown is set. NULL is fine.
 *
 * Once it has begun, only the pool's own tasks and callbacks may start a call on the pool. From one
 * of those, it acts as bobbin_detach. */
BOBBIN_API void bobbin_destroy(bobbin_pool *pool);

/** bobbin_destroy without the wait: the pool frees itself when its last task has ended. */
BOBBIN_API void bobbin_detach(bobbin_pool *pool);

/** A pool's counters. Once every task has ended, `accepted = completed + dropped + caller_ran`. */
typedef struct {
    bobbin_state state; /**< How far a shutdown has come. */
    size_t threads;     /**< Workers. The timer thread is not one. */
    size_t active;      /**< Workers that have a task. */
    size_t largest;     /**< The most threads there have been at once. */
    /** Tasks that are waiting for a worker. It can briefly exceed queue_capacity, since it includes
     * tasks for which an idle worker is waking. */
    size_t queued;
    size_t held;        /**< Waiting behind a group's limit. */
    size_t scheduled;   /**< Waiting to be due. */
    uint64_t accepted;  /**< Submits that returned BOBBIN_OK. */
    uint64_t completed; /**< Run by a worker, whatever the result. */
    uint64_t failed;    /**< The part of `completed` that returned an error or exited its thread. */
    uint64_t dropped;   /**< Ended without running, or periodic and stopped by the pool. */
    uint64_t caller_ran; /**< Run by their submitter, under BOBBIN_POLICY_CALLER_RUNS. */
    uint64_t rejected;   /**< Submits that returned BOBBIN_REJECTED. */
    uint64_t steals;     /**< Forks and shares of loops that another thread took. */
    uint64_t waiting;    /**< Waiting for the futures in their `after`. */
    uint64_t reserved_[9];
} bobbin_stats;

/** A snapshot of the counters. A task is counted by the time its future is ready. */
BOBBIN_API bobbin_stats bobbin_get_stats(bobbin_pool *pool);

#endif
