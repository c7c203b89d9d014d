/* What the calling thread is doing for which pools.
 *
 * The pool calls a task or callback only inside a frame, and a thread's frames form a stack. That
 * is how a call tells that it comes from the pool's own code, or would wait for itself. */
#ifndef BOBBIN_ENGINE_FRAME_H
#define BOBBIN_ENGINE_FRAME_H

#include "engine/pool.h"

enum listener_state {
    LISTENER_WAITING,
    LISTENER_FIRING,
    LISTENER_FIRED
};

/* A call to make when a task is cancelled. See interrupt.h. */
struct listener {
    struct link link;
    struct frame *root; /* NULL while it is not listening */
    void (*wake)(void *arg);
    void *arg;
    enum listener_state state;
    struct latch firing;
};

/* Who runs a frame's task. */
enum runner {
    RUNNER_WORKER,    /* a worker, with nothing else on its stack */
    RUNNER_HELPER,    /* a worker, while it waits */
    RUNNER_OUTSIDER,  /* another thread, while it waits */
    RUNNER_SUBMITTER, /* under BOBBIN_POLICY_CALLER_RUNS */
    RUNNER_NONE
};

/* Which callback a frame is in. A task that one of them runs may exit the thread, and the frame
 * must then go on from there. */
enum stage {
    STAGE_NONE,
    STAGE_BEFORE_HOOK,
    STAGE_RUN,
    STAGE_AFTER_HOOK,
    STAGE_DONE,
    STAGE_RELEASE
};

struct frame {
    struct frame *outer;
    bobbin_pool *pool;
    /* Whose task this is: itself, or for a fork or loop the task's frame, which may be on another
     * thread. NULL in a loop that was called from no task. */
    struct frame *root;
    struct latch *within; /* that waits for this frame's work, if any */

    /* These count in a root. */
    bobbin_future *task;               /* being run or ended, if it has a header */
    bobbin_group *group;               /* of that task */
    const bobbin_pool *keeps_time_for; /* whose timer thread is waiting for this frame, if any */

    uint8_t stage;
    uint8_t runner;
    uint8_t status; /* with `result`, how the task is ending */
    bool has_forked;
    bool is_draining;         /* it is showing the queue's tasks for bobbin_shutdown_now */
    bool outer_have_orphaned; /* all that the frames below it have dropped */
    unsigned blocks;          /* blocking.h: how many it has begun and not ended */
    int result;
    bobbin_future *released; /* in STAGE_RELEASE */
    struct effects effects;
    bobbin_future *last_orphan; /* of `effects.dropped` */
    struct listener on_cancel;
    struct probe probe;
    struct deque deque; /* set up by the frame's first fork */
};

struct thread_state {
    struct frame *frame;
    struct worker *worker;
    unsigned number; /* 0 until it needs one */

    /* stack.h */
    unsigned nesting;
    uintptr_t stack_base;
    size_t stack_budget; /* 0 on a thread that is not the library's */
    bool must_not_exit;  /* it keeps time, or is exiting already */

    unsigned drains;                  /* how many of its frames are draining */
    const bobbin_pool *departed_from; /* it is one of that pool's threads, and is exiting */
    const bobbin_pool *finishes_trace_of;
    struct spin_state result_spin, room_spin, join_spin;
};

INTERNAL struct thread_state *this_thread(void);

/* NULL unless the calling thread is a worker of this pool. */
INTERNAL struct worker *own_worker(const bobbin_pool *pool);
INTERNAL struct caller pool_caller(bobbin_pool *pool);
/* The same, with no call. False the first time. */
INTERNAL bool pool_knows_caller(bobbin_pool *pool, struct caller *caller);

/* Returns the mode that the thread had. */
static inline os_fp_mode fp_mode_switch(os_fp_mode mode)
{
    os_fp_mode old = os_fp_get();
    if (UNLIKELY(old != mode))
        os_fp_set(mode);
    return old;
}

INTERNAL void frame_push(struct frame *frame, bobbin_pool *pool, struct caller caller);
INTERNAL void frame_pop(struct frame *frame);

/* Lets a frame whose forks have all been joined start afresh. A pop does it too. */
INTERNAL void frame_close_forks(struct frame *frame);
/* Shares the forks of the innermost frame, which is about to have another above it. */
INTERNAL void frame_suspend_forks(void);

/* Whether the caller is, or was called by, a task or callback of this pool. */
INTERNAL bool called_by_pool(const bobbin_pool *pool);
/* Whether the pool's timer thread cannot go on until the caller has returned. */
INTERNAL bool holds_up_timers(const bobbin_pool *pool);
/* Whether one of the innermost `most` frames is running or ending that task, or a member of that
 * group. Either may be NULL. */
INTERNAL bool stack_has(const bobbin_future *task, const bobbin_group *group, size_t most);

#endif
