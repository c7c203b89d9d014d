/* A pool: its parts, each of which belongs to one module, and the lock for what is rare.
 *
 * No task, steal or loop takes the pool's lock in a steady stream. It is for starting, parking and
 * retiring threads, for admission near the bound, and for changes of state. Locks are taken in this
 * order: the pool's, the stalls', the timers', the groups', a group's, a gate, a task's sources',
 * the lanes', the idle workers', and last those of the heap, the fork stripes and the probes. */
#ifndef BOBBIN_ENGINE_POOL_H
#define BOBBIN_ENGINE_POOL_H

#include "core/watched_count.h"
#include "graph/promise.h"
#include "graph/waiting.h"
#include "sharing/sharing.h"
#include "workers/roster.h"

/* lifecycle.h */
struct lifecycle {
    ATOMIC(uint8_t) state;     /* also read with no lock */
    ATOMIC(bool) watches_idle; /* likewise */
    ATOMIC(bool) was_stopped;  /* likewise */
    /* Likewise: how long a worker may park without asking under the lock. 0 if it must ask. */
    ATOMIC(int64_t) idle_timeout;
    bool draining;    /* shut down, but open to follow-ups */
    bool has_run_dry; /* shut down, and no work was left; no worker has started since */
    bool paused;
    bool detached;
    bool watches_tasks_in_calls;
    unsigned timer_threads; /* starting, running or leaving */
    bool timer_thread_is_starting;
    size_t idle_waiters;
    uint64_t times_idle;  /* how often it has been found idle for them */
    struct event changed; /* the pool may be idle, a thread has started, or it has terminated */

    /* Calls that must return before it terminates, other than those in `tasks_in_calls`. */
    OWN_LINE struct watched_count calls;
};

/* room.h */
struct room {
    OWN_LINE ATOMIC(unsigned) state;
    ATOMIC(unsigned) batch_step;

    OWN_LINE ATOMIC(ptrdiff_t) batch_left;
    struct wait_queue waiters;
    bool first_waits_for_batch;
};

/* interrupt.h */
struct listeners {
    OWN_LINE struct lock lock;
    struct link list;
};

/* stall.h */
struct stalls {
    size_t workers; /* of this pool, whatever they wait for */
    size_t reliant; /* other threads that wait for its tasks */
    bool is_starved;
    uint64_t search; /* the last that came here */
};

/* observe/trace.h */
struct tracing {
    void (*finish)(bobbin_pool *pool); /* with the lock, which it may release, at termination */
    struct recorder *recorder;
    bool is_reserved;
    bool last_is_written; /* by the pool's termination */
    int last_error;
};

/* registry.h, under whose lock it is */
struct listing {
    struct link link;
    uint64_t number;           /* constant */
    bobbin_pool *next_at_exit; /* observe/auto_trace.c */
};

/* The first thread of a stripe to come keeps its counters, and so needs no locked instruction. It
 * is known by its number, which may pass to a later thread. */
struct outside_stripe {
    OWN_LINE ATOMIC(unsigned) owner;
    OWN_LINE struct counters counters;
    OWN_LINE struct counters shared_counters;
    /* Calls that are running or dropping tasks, which keep the pool from being idle. */
    OWN_LINE struct watched_count tasks_in_calls;
};

struct bobbin_pool {
    /* Constant. */
    OWN_LINE unsigned generation;
    bool is_shared;           /* it is bobbin_shared_pool, which nobody may stop */
    unsigned cpus;            /* how many the workers can use at once */
    unsigned worker_stripes;  /* they come first */
    unsigned outside_stripes; /* a power of two */
    struct outside_stripe *outside;
    struct os_attributes *attributes;
    os_fp_mode fp_mode;
    void *(*worker_main)(void *worker);
    void *(*timer_main)(void *pool);

    /* Copies of what bobbin_configure changes, to be read with no lock. */
    ATOMIC(unsigned) parallelism;
    ATOMIC(uint8_t) policy;

    bobbin_config config; /* bobbin_configure changes some fields; the rest are constant */

    OWN_LINE struct probes probes;
    OWN_LINE struct queue queue;
    struct idle idle;
    OWN_LINE struct sharing sharing;
    OWN_LINE struct groups groups;
    struct timers timers;
    struct gates gates;
    struct heap heap;
    struct room room;
    struct listeners listeners;
    OWN_LINE struct lifecycle lifecycle;
    /* The owner, the heap while it has pages, and each thread waiting in a call. */
    OWN_LINE ATOMIC(size_t) references;
    OWN_LINE ATOMIC(unsigned) napping;

    struct roster roster;
    OWN_LINE struct lock lock;
    struct stalls stalls;
    struct tracing tracing;
    struct listing listing;
};

/* False for NULL, and for a pool inherited through fork(), whose locks may be held for ever. */
static ALWAYS_INLINE bool pool_is_usable(const bobbin_pool *pool)
{
    return LIKELY(pool && pool->generation == os_process_generation());
}

static inline bobbin_status pool_why_unusable(const bobbin_pool *pool)
{
    return pool ? BOBBIN_WRONG_PROCESS : BOBBIN_INVALID;
}

static inline const char *pool_name(const bobbin_pool *pool)
{
    return pool->config.name ? pool->config.name : "bobbin";
}

/* A header or a group keeps this much of its pool after that is destroyed. */
static inline bobbin_pool *pool_of_group(const bobbin_group *group)
{
    return CONTAINER_OF(group->groups, bobbin_pool, groups);
}

static inline bobbin_pool *pool_owning(const bobbin_future *header)
{
    return CONTAINER_OF(heap_of(header), bobbin_pool, heap);
}

/* False if it was inherited through fork(). */
static ALWAYS_INLINE bool future_is_usable(bobbin_future *future)
{
    return UNLIKELY(future->parts & IS_PROMISE) ? promise_is_usable(promise_of(future))
                                                : pool_is_usable(pool_owning(future));
}

static ALWAYS_INLINE bobbin_state pool_state(bobbin_pool *pool)
{
    return (bobbin_state)load_relaxed(&pool->lifecycle.state);
}

/* A call leaves the count that it entered. */
static ALWAYS_INLINE struct watched_count *pool_tasks_in_calls(bobbin_pool *pool,
                                                               struct caller caller)
{
    return &pool->outside[caller.stripe & (pool->outside_stripes - 1)].tasks_in_calls;
}

static inline bool pool_may_spin(const bobbin_pool *pool)
{
    return pool->cpus > 1;
}

/* NULL where spinning cannot pay. */
static inline struct spin_state *pool_spin(const bobbin_pool *pool, struct spin_state *spin)
{
    return pool_may_spin(pool) ? spin : NULL;
}

static inline void pool_lock(bobbin_pool *pool)
{
    lock_acquire(&pool->lock);
}

/* After a change that others may be waiting for, call settle_and_unlock instead. */
static inline void pool_unlock(bobbin_pool *pool)
{
    lock_release(&pool->lock);
}

/* With no lock. Each may be out of date. */

INTERNAL unsigned pool_parallelism(bobbin_pool *pool);
/* Whether workers may take forks and loops: none of them is due to retire. */
INTERNAL bool pool_takes_shared_work(bobbin_pool *pool);
/* Whether there is anything that an idle worker could take. */
INTERNAL bool pool_has_work(bobbin_pool *pool);
/* Whether some worker is idle or has yet to start, and there is a CPU for it. */
INTERNAL bool pool_has_idle_cpu(bobbin_pool *pool);
INTERNAL bool pool_seems_idle(bobbin_pool *pool);
/* Those that are not searching, parked or napping. */
INTERNAL int64_t pool_workers_at_work(bobbin_pool *pool);

/* For a worker that is not searching: it does not count as at work meanwhile. */
INTERNAL void pool_nap(bobbin_pool *pool, int64_t duration);

/* NULL if out of memory. The pool starts its threads at those two entry points. */
INTERNAL bobbin_pool *pool_new(const bobbin_config *config, unsigned parallelism,
                               void *(*worker_entry)(void *), void *(*timer_entry)(void *));

/* With the lock, or before any other thread has the pool. It copies the fields that may change. */
INTERNAL void pool_set_config(bobbin_pool *pool, const bobbin_config *config, unsigned parallelism);

INTERNAL void pool_ref(bobbin_pool *pool);
INTERNAL void pool_unref(bobbin_pool *pool);

/* Once it has terminated and its threads are gone: frees all that no future or group needs, and
 * drops the owner's reference. */
INTERNAL void pool_free(bobbin_pool *pool);

/* With the lock, for every stripe's `tasks_in_calls`. No call leaves a watched count without the
 * lock, so reading them one by one misses none. */
INTERNAL void pool_watch_tasks_in_calls(bobbin_pool *pool, bool watched);
INTERNAL bool pool_has_tasks_in_calls(bobbin_pool *pool);

/* With the lock: one counter, over all threads. */
INTERNAL uint64_t pool_count(bobbin_pool *pool, unsigned counter);

#endif
