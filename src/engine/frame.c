#include "engine/frame.h"

#include <limits.h>

enum {
    REUSED_NUMBERS = 64
};

static THREAD_LOCAL struct thread_state current_thread;

/* A thread has one private stack of forks, which belongs to its innermost frame. */
THREAD_LOCAL struct bobbin_fork_stack_ bobbin_forks_;

ALWAYS_INLINE struct thread_state *this_thread(void)
{
    return &current_thread;
}

ALWAYS_INLINE struct worker *own_worker(const bobbin_pool *pool)
{
    struct worker *worker = current_thread.worker;
    return worker && worker->pool == pool ? worker : NULL;
}

/* A thread that has the identity of one that has ended takes its number, and so the counters that
 * it kept. Else, where threads come and go, every stripe would soon belong to the dead. */
static unsigned number_this_thread(void)
{
    static ATOMIC(uintptr_t) numbered[REUSED_NUMBERS];
    static ATOMIC(unsigned) others;
    uintptr_t identity = os_thread_identity();
    for (unsigned index = 0; index < REUSED_NUMBERS; index++) {
        uintptr_t holder = load_relaxed(&numbered[index]);
        if (holder == identity || (holder == 0 && cas_relaxed(&numbered[index], &holder, identity)))
            return index + 1;
    }
    return REUSED_NUMBERS + 1 + add_relaxed(&others, 1) % (UINT_MAX - REUSED_NUMBERS);
}

static OUT_OF_LINE void pool_meet_caller(bobbin_pool *pool)
{
    if (current_thread.number == 0)
        current_thread.number = number_this_thread();
    unsigned nobody = 0;
    cas_relaxed(&pool->outside[current_thread.number & (pool->outside_stripes - 1)].owner, &nobody,
                current_thread.number);
}

ALWAYS_INLINE bool pool_knows_caller(bobbin_pool *pool, struct caller *caller)
{
    const struct worker *worker = own_worker(pool);
    if (worker) {
        *caller = worker->caller;
        return true;
    }
    unsigned number = current_thread.number;
    unsigned index = number & (pool->outside_stripes - 1);
    struct outside_stripe *stripe = &pool->outside[index];
    unsigned owner = load_relaxed(&stripe->owner);
    *caller = (struct caller){owner == number ? &stripe->counters : &stripe->shared_counters,
                              pool->worker_stripes + index, owner != number};
    return number != 0 && owner != 0;
}

ALWAYS_INLINE struct caller pool_caller(bobbin_pool *pool)
{
    struct caller caller;
    while (UNLIKELY(!pool_knows_caller(pool, &caller)))
        pool_meet_caller(pool);
    return caller;
}

ALWAYS_INLINE void frame_suspend_forks(void)
{
    struct frame *frame = current_thread.frame;
    if (frame && frame->has_forked && pool_is_usable(frame->pool))
        deque_suspend(&frame->deque, &bobbin_forks_);
    else
        forks_reset(&bobbin_forks_);
}

ALWAYS_INLINE void frame_push(struct frame *frame, bobbin_pool *pool, struct caller caller)
{
    assert(!holds_a_lock());
    struct frame *outer = current_thread.frame;
    frame_suspend_forks();
    frame->outer = outer;
    frame->pool = pool;
    frame->root = frame;
    frame->within = NULL;
    frame->task = frame->last_orphan = NULL;
    frame->group = NULL;
    frame->keeps_time_for = outer && outer->root ? outer->root->keeps_time_for : NULL;
    frame->stage = STAGE_NONE;
    frame->runner = RUNNER_NONE;
    frame->has_forked = frame->is_draining = frame->outer_have_orphaned = false;
    frame->blocks = 0;
    frame->effects = effects_none(caller);
    frame->on_cancel.root = NULL;
    frame->probe.observing = 0;
    current_thread.frame = frame;
}

ALWAYS_INLINE void frame_close_forks(struct frame *frame)
{
    if (LIKELY(!frame->has_forked))
        return;
    frame_suspend_forks();
    frame->has_forked = false;
}

ALWAYS_INLINE void frame_pop(struct frame *frame)
{
    assert(current_thread.frame == frame);
    frame_suspend_forks();
    current_thread.frame = frame->outer;
}

bool called_by_pool(const bobbin_pool *pool)
{
    if (own_worker(pool))
        return true;
    for (const struct frame *frame = current_thread.frame; frame; frame = frame->outer) {
        if (frame->pool == pool || (frame->root && frame->root->pool == pool))
            return true;
    }
    return false;
}

bool holds_up_timers(const bobbin_pool *pool)
{
    const struct frame *frame = current_thread.frame;
    return frame && frame->root && frame->root->keeps_time_for == pool;
}

bool stack_has(const bobbin_future *task, const bobbin_group *group, size_t most)
{
    for (const struct frame *frame = current_thread.frame; frame && most > 0;
         frame = frame->outer, most--) {
        const struct frame *root = frame->root;
        if (root && ((task && root->task == task) || (group && root->group == group)))
            return true;
    }
    return false;
}
