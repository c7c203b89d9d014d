/* A pool and its workers, laid out by who writes what. README.md has the protocols.
 *
 * "The pool's lock" is the queue's tail lock, and guards every field that does not say otherwise.
 */
#ifndef BOBBIN_SCHED_STATE_H
#define BOBBIN_SCHED_STATE_H

#include "core/event.h"
#include "core/list.h"
#include "core/queue.h"

#include <bobbin/observe.h>

enum activity {
    ACTIVITY_FREE,
    ACTIVITY_BUSY,
    ACTIVITY_FINISHING, /* its task has ended: it counts as room, but the pool is not idle yet */
    ACTIVITY_RETIRED
};

enum {
    RETURNS_REMEMBERED = 8
};

struct worker {
    /* Only the worker writes this line. */
    OWN_LINE ATOMIC(enum activity) activity;
    ATOMIC(uint64_t) completed;
    ATOMIC(uint64_t) failed;
    ATOMIC(struct meter *) meter; /* NULL until it first times a task */
    struct slot task;
    bool has_task;
    bool seated;     /* at the desk */
    bool caught_up;  /* see queue_caught_up */
    unsigned streak; /* tasks since it last found none */
    struct spin_habit spin_habit;
    struct spin_habit streaming_habit;
    unsigned returns;
    const bobbin_future *last_returned[RETURNS_REMEMBERED];

    OWN_LINE bobbin_pool *pool; /* constant */
    unsigned index;             /* constant */
    os_thread thread;
    struct link in_roster;
    struct link in_idle_stack;
    bool parked;
    uint64_t untimed_task; /* which of its tasks it was running when timing began, if any */
    int64_t idle_since;
    int64_t ran_dry_at; /* when it last found nothing, after a task or a wake-up */
    int64_t parked_until;
    struct event wake;
};

/* Where the one spinning worker waits to be handed a task. */
struct desk {
    ATOMIC(uintptr_t) occupant; /* a worker, with a desk_state in the low bits; 0 if vacant */
    ATOMIC(bool) offers_press;  /* `pressing_offers` is not 0; written under the pool's lock */
    struct slot task;
};

/* What a loop cost when it last ran. */
struct loop_memory {
    uint32_t key;
    uint32_t cost;
    uint16_t head_start;
    int16_t lateness; /* how much more often helpers have finished after the caller than before */
};

enum {
    LOOPS_REMEMBERED = 64
};

struct bobbin_pool {
    struct queue queue;

    /* Read on every submit or take, and seldom written. */
    OWN_LINE bobbin_config config; /* bobbin_configure changes some fields; the rest are constant */
    unsigned generation;           /* constant */
    unsigned cpus;                 /* constant: how many its creator could run on */
    bool may_spin;                 /* constant */
    bobbin_state state;
    ATOMIC(bool) closed;        /* the state is SHUTDOWN or later; read with no lock */
    ATOMIC(bool) stopping;      /* the state is STOP or later; read with no lock */
    ATOMIC(unsigned) observing; /* see probe.h; read with no lock */
    bool draining;              /* shut down, but open to follow-ups */
    bool paused;
    size_t threads;
    ATOMIC(unsigned) parallelism; /* also read with no lock */

    /* What a worker checks as it takes a task. Guarded by the head lock. */
    OWN_LINE struct {
        bool halted;         /* leave the queue alone; written under both locks */
        bool streaming_pays; /* the queue is long enough to batch; written under both locks */
        bool idle_wanted;    /* signal `settled` on finding no task */
        bool room_wanted;    /* signal `room` on finding no task, or at `room_at` departures */
        size_t room_at;
    } takers;

    OWN_LINE struct desk desk;

    /* Written on every submit, or by workers as they park. */
    OWN_LINE uint64_t accepted;
    struct link idle_stack; /* the most recently parked is last */
    size_t parked;
    size_t waking; /* taken off the idle stack, and yet to look for work */
    struct link offers;
    size_t pressing_offers; /* listed, and not brief */
    bool brief_offer_made;  /* since a sentinel last looked */
    size_t sentinels;       /* parked workers that will soon wake to look at brief offers */
    size_t offerers;        /* loops, and frames that have forked */
    bobbin_future *spare_records;
    uint64_t steals;

    /* Records on their way back to `spare_records`. Lock-free. */
    OWN_LINE ATOMIC(bobbin_future *) returned_records;
    ATOMIC(unsigned) casual_returns;

    /* The owner, each group, each slab of records, and each thread waiting in a call. Lock-free. */
    OWN_LINE ATOMIC(size_t) references;

    OWN_LINE struct link roster; /* every worker that has not departed, by index */
    size_t largest;
    size_t in_hand; /* tasks being run or dropped that are no worker's `task` */
    size_t guests;  /* threads that have let go of the lock, and will take it again */
    uint64_t caller_ran;
    uint64_t dropped[BOBBIN_STATUS_COUNT], refused[BOBBIN_STATUS_COUNT];
    uint64_t completed, failed; /* by workers that have departed */

    size_t scheduled, held;
    struct timekeeper *timekeeper; /* NULL unless it is running */
    struct link holding_groups;

    struct link window_waiters; /* submitters waiting for a place in a group's window */
    struct link room_line;      /* submitters waiting for room */
    struct event room;
    struct event settled; /* the pool may be idle, or has terminated */
    size_t idle_waiters;
    struct event progress; /* a task may have become able to start, or been dropped */
    size_t helpers;
    struct link listeners; /* tasks that want to hear of their cancellation */

    struct loop_memory loop_memory[LOOPS_REMEMBERED];

    struct gauges *gauges;
    bool trace_reserved;
    bool last_trace_written; /* by the pool's termination */
    int last_trace_error;
    ATOMIC(bobbin_pool *) *
        exit_entry; /* constant: where it is listed, with a reference, for exit() */

    OWN_LINE struct lock tape_lock;
    struct tape *tape; /* changed under both that lock and the pool's */

    bool detached;
    bool has_unjoined;
    os_thread unjoined;               /* the last thread to depart, which joins the one before */
    struct os_attributes *attributes; /* constant */
};

/* False for NULL, and for a pool inherited through fork(), whose locks may be held for ever. */
static inline bool pool_is_usable(const bobbin_pool *pool)
{
    return LIKELY(pool && pool->generation == os_process_generation());
}

static inline const char *pool_name(const bobbin_pool *pool)
{
    return pool->config.name ? pool->config.name : "bobbin";
}

static inline bobbin_status pool_why_unusable(const bobbin_pool *pool)
{
    return pool ? BOBBIN_WRONG_PROCESS : BOBBIN_INVALID;
}

static ALWAYS_INLINE void pool_lock(bobbin_pool *pool)
{
    lock_acquire(&pool->queue.tail_lock);
}

static ALWAYS_INLINE bool pool_try_lock(bobbin_pool *pool)
{
    return lock_try(&pool->queue.tail_lock);
}

/* After a change that others may be waiting for, call settle_and_unlock instead. */
static ALWAYS_INLINE void pool_unlock(bobbin_pool *pool)
{
    lock_release(&pool->queue.tail_lock);
}

/* Never take the pool's lock while holding this one. */
static ALWAYS_INLINE void head_lock(bobbin_pool *pool)
{
    lock_acquire(&pool->queue.head_lock);
}

static ALWAYS_INLINE void head_unlock(bobbin_pool *pool)
{
    lock_release(&pool->queue.head_lock);
}

#endif
