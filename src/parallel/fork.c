/* The slow paths of fork and join. sharing/deque.h has the protocol. */
#include "engine/settle.h"
#include "parallel/branch.h"
#include "parallel/steal.h"

/* A cutoff at this many leaves a serial piece a small part of what is still stealable, and forks in
 * well under one call in a hundred of a deep recursion. */
enum {
    ENOUGH_FORKS = 5
};

/* These make the compiler emit the inline functions. */
// NOLINTBEGIN(readability-redundant-declaration)
extern void bobbin_fork(bobbin_subtask *subtask, bobbin_fn *run, void *arg);
extern int bobbin_join(bobbin_subtask *subtask);
extern bool bobbin_unfork(bobbin_subtask *subtask);
extern bool bobbin_should_fork(void);
// NOLINTEND(readability-redundant-declaration)

/* NULL outside a pool, where no fork is ever stolen. */
static struct frame *forking_frame(void)
{
    struct frame *frame = this_thread()->frame;
    return frame && caller_may_share_through(frame->pool) ? frame : NULL;
}

/* True if `subtask`, which may be NULL, has been taken back. */
static bool frame_share_forks(struct frame *frame, bobbin_subtask *subtask)
{
    bobbin_pool *pool = frame->pool;
    if (!frame->has_forked) {
        unsigned stripe = frame->effects.caller.stripe;
        deque_init(&frame->deque, &sharing_own_stripe(&pool->sharing, stripe)->forks,
                   frame->within);
        frame->has_forked = true;
    }
    bool stolen = false;
    /* A thief that has yet to wake cannot ask. */
    bool thieves_sleep = idle_parked(&pool->idle) != 0 && pool_has_idle_cpu(pool);
    if (deque_share(&frame->deque, &bobbin_forks_, subtask, &stolen, thieves_sleep)) {
        sharing_wake_joiners(&pool->sharing, frame->within);
        pool_recruit(pool, 1, 1);
    }
    return !stolen;
}

/* These two are out of line so that a confirmation saves no registers. */

static OUT_OF_LINE void share_own_forks(void)
{
    struct frame *frame = forking_frame();
    if (frame)
        frame_share_forks(frame, NULL);
    else
        BOBBIN_STORE_(&bobbin_forks_.requested, FORKS_PRIVATE);
}

static OUT_OF_LINE bool reclaim_own_fork(bobbin_subtask *subtask)
{
    struct frame *frame = forking_frame();
    if (frame)
        return frame_share_forks(frame, subtask);
    forks_reset(&bobbin_forks_);
    return true;
}

void bobbin_share_forks_(void)
{
    if (!forks_confirm(&bobbin_forks_))
        share_own_forks();
}

bool bobbin_reclaim_fork_(bobbin_subtask *subtask)
{
    return forks_confirm_pop(&bobbin_forks_, subtask) || reclaim_own_fork(subtask);
}

int bobbin_await_fork_(bobbin_subtask *subtask)
{
    struct shared_fork *fork = shared_fork_of(subtask);
    if (!latch_is_empty(&fork->latch))
        join_latch(this_thread()->frame->pool, &fork->latch);
    return fork->result;
}

bool bobbin_forks_are_few_(void)
{
    struct frame *frame = forking_frame();
    if (!frame)
        return false;
    bool alone = own_worker(frame->pool) && load_relaxed(&frame->pool->parallelism) == 1;
    return !alone && deque_has_fewer_than(frame->has_forked ? &frame->deque : NULL, &bobbin_forks_,
                                          ENOUGH_FORKS);
}
