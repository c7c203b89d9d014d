/* The forks of one task: cheap for the forker, and stealable whatever the forker is doing.
 *
 * New forks go on a private stack, linked through the subtasks themselves, so a fork allocates
 * nothing. The forker (inline, in parallel.h) pushes and pops with plain stores, and after each
 * looks at its `requested` flag. Older forks are on a shared list, under the lock of the forker's
 * stripe. A forker that finds the flag set takes that lock and moves its whole stack to the list.
 * So does one that joins out of order.
 *
 * A thief takes the oldest shared fork. If that is the last, it sets the flag: a steal request. A
 * forker that is forking briskly answers in a moment, so busy stealing makes no system calls.
 *
 * One that is stuck in a long call does not, and a thief must then read the private stack itself.
 * The race to fear is the forker popping a fork that the thief also takes. Each side stores and
 * then loads (`newest` then `requested`, and the reverse), which is safe only with a full fence
 * between on both sides, and the forker has none. So the thief first makes a heavy fence, which
 * acts as one in the forker, wherever it is. If its pop came before that, the thief sees the pop.
 * If after, the forker sees the request, puts the fork back and waits for the lock.
 *
 * Where there is no heavy fence, the forker must pay: its flag rests at a third value, which sends
 * each push and pop here to be confirmed by a compare-and-swap that leaves the flag as it is. The
 * thief sets the flag with an exchange. Updates of one word have an order, so again either the
 * thief sees the push or pop, or the forker sees the request. Such a thief need not wait for an
 * answer, and reads the stack at once. Pops are confirmed so that no fork runs twice, and pushes so
 * that no thief sleeps beside one.
 *
 * If the fence is first refused while a stack is private, thieves can only ask. Those forks then
 * wait for the forker's next push or pop.
 *
 * While a deque has nothing shared, the flag stays set and the next fork is shared as it is made.
 * So a deque that has no forks is on no list, and sleepers cost a fork nothing. */
#ifndef BOBBIN_SHARING_DEQUE_H
#define BOBBIN_SHARING_DEQUE_H

#include "core/latch.h"
#include "core/list.h"
#include "os/fp.h"

#include <bobbin/parallel.h>
#include <limits.h>

/* The values of a stack's `requested`. The inline code tells only the first from the rest. */
enum {
    FORKS_PRIVATE,
    FORKS_REQUESTED,
    FORKS_TO_CONFIRM
};

/* What the library keeps in a subtask's reserved space, once it is shared. */
struct shared_fork {
    struct link link; /* `next` is NULL once it is stolen */
    struct latch latch;
    union {
        os_fp_mode fp_mode;
        int result;
    };
};

/* The deques of one stripe of threads that may have something to steal. */
struct fork_stripe {
    /* Written under the lock, for thieves to look at without it. */
    OWN_LINE ATOMIC(bool) has_deques;
    ATOMIC(bool) has_shared;
    ATOMIC(unsigned) depth;       /* of the first deque that has something shared */
    ATOMIC(int64_t) requested_at; /* of the latest request, or the latest fence */
    ATOMIC(unsigned) waits_for;   /* a hint, with no lock: the stripe that its thread is joining */

    _Alignas(LINE_SIZE / 2) struct lock lock;
    struct link deques; /* the oldest is first */
    uint64_t requests;
    bool answers_slowly; /* its last request had to wait */
};

struct deque {
    struct fork_stripe *stripe; /* constant */
    struct latch *within;       /* constant: the nearest latch that waits for this work, if any */

    struct link in_stripe;       /* `next` is NULL while it is not listed */
    struct link shared;          /* the oldest is first */
    ATOMIC(size_t) shared_count; /* also read by the forker with no lock */
    /* The forker's stack, while it may be keeping forks private. */
    struct bobbin_fork_stack_ *stack;
    bobbin_subtask *imported; /* the newest on that stack that a thief has shared */
    uint64_t request;         /* which of the stripe's is unanswered, or 0 */
    os_fp_mode fp_mode;
    /* A guess at how small its oldest fork is: in a recursion, each is half of the one before. */
    uint16_t depth;
};

#define NO_STRIPE UINT_MAX

static inline unsigned fork_stripe_waits_for(struct fork_stripe *stripe)
{
    return load_relaxed(&stripe->waits_for);
}

static inline void fork_stripe_set_waits_for(struct fork_stripe *stripe, unsigned other)
{
    store_relaxed(&stripe->waits_for, other);
}

INTERNAL struct shared_fork *shared_fork_of(bobbin_subtask *subtask);

/* On zeroed memory. */
INTERNAL void fork_stripe_init(struct fork_stripe *stripe);

/* For the forker, whose stack is `forks`. */

INTERNAL void deque_init(struct deque *deque, struct fork_stripe *stripe, struct latch *within);

/* Call these first when the inline code has found the flag set. True if it was only asking for
 * confirmation, and the push stands or `subtask` is popped. */
INTERNAL bool forks_confirm(struct bobbin_fork_stack_ *forks);
INTERNAL bool forks_confirm_pop(struct bobbin_fork_stack_ *forks, bobbin_subtask *subtask);

/* Shares the private forks, and takes `subtask` back unless it is NULL or `*stolen`. With
 * `thieves_sleep`, the next few are shared at once too. True if there are forks to steal where
 * there were none, and the caller must see to a thief. */
INTERNAL bool deque_share(struct deque *deque, struct bobbin_fork_stack_ *forks,
                          bobbin_subtask *subtask, bool *stolen, bool thieves_sleep);
/* Shares the private forks and lets go of the stack, until the next deque_share. If all its forks
 * have been joined, no thief will touch the deque again. */
INTERNAL void deque_suspend(struct deque *deque, struct bobbin_fork_stack_ *forks);
/* Empties a stack that no deque is using, and sends its next fork to the library. */
INTERNAL void forks_reset(struct bobbin_fork_stack_ *forks);
/* Whether fewer than `enough` forks wait unstolen. If not, the inline bobbin_should_fork can say so
 * until something changes. `deque` may be NULL. */
INTERNAL bool deque_has_fewer_than(struct deque *deque, struct bobbin_fork_stack_ *forks,
                                   size_t enough);

/* For a deque that has no stack, and whose forks any thread may make, one thread at a time. */

/* The caller must see to a thief, who runs it in the caller's floating-point mode. */
INTERNAL void deque_offer(struct deque *deque, bobbin_subtask *subtask);
/* False if it has been stolen. */
INTERNAL bool deque_withdraw(struct deque *deque, bobbin_subtask *subtask);

/* For thieves. */

struct stolen_fork {
    bobbin_subtask *subtask; /* NULL if there is none; otherwise the thief has entered its latch */
    struct deque *from;
    bool leaves_more;
};

INTERNAL bool fork_stripe_has_work(struct fork_stripe *stripe);
/* The depth of what a steal would get, or UINT_MAX if nothing is shared. It may be out of date. */
INTERNAL unsigned fork_stripe_depth(struct fork_stripe *stripe);

/* Spins while the stripe has only a recent request, to save a thorough thief its fence. */
INTERNAL void fork_stripe_await_answer(struct fork_stripe *stripe);

/* Steals a fork from below `ancestor`. A thief that is about to sleep is `thorough`: it then finds
 * any that there is. Any other gives up at a lock that is held, or a request that is recent. */
INTERNAL struct stolen_fork fork_stripe_steal(struct fork_stripe *stripe,
                                              const struct latch *ancestor, bool thorough);

#endif
