/* A group's state, its lifetime, and who is waiting for what. The group's own lock guards it, and
 * the caller holds that, unless a comment says otherwise.
 *
 * A member is either listed (members.h), or plain (plain.h): a bare queue entry that joins and
 * leaves with no lock. Both are counted in `unended`, which reaches 0 only under the lock. */
#ifndef BOBBIN_GROUP_GROUP_H
#define BOBBIN_GROUP_GROUP_H

#include "core/wait_queue.h"
#include "workers/dispatch.h"

#include <bobbin/group.h>

/* The pool's part. */
struct groups {
    struct dispatcher dispatcher;
    ATOMIC(size_t) default_window; /* beyond a group's limit */

    OWN_LINE struct lock lock; /* taken before a group's */
    struct link bounded;       /* the groups that have a limit or a window */
};

/* What a waiter can be interested in. Others are not woken. */
enum group_news {
    GROUP_FINISHED = 1,    /* no member is left to end */
    GROUP_COLLECTABLE = 2, /* bobbin_group_next has an answer */
    GROUP_MOVEMENT = 4,    /* a member has ended, or become able to start */
    GROUP_ORPHAN = 8       /* a member is there to be adopted */
};

/* With any of these, a new member must be listed. */
enum group_flag {
    GROUP_IS_NOT_PLAIN = 1, /* it has a limit or a window, or collects */
    GROUP_IS_CANCELLED = 2,
    GROUP_HAS_HELPER = 4, /* a waiter wants to hear of each member that it could run */
    GROUP_IS_FOLLOWED = 8 /* one that sleeps on a future does, so the next submit must wake it */
};

/* Where a bobbin_group_wait is told its answer, which may be cleared before the waiter wakes. Or
 * where a group's future is, which is always away, and so clears nothing. */
struct group_result {
    struct group_result *next;
    bool given;
    bool away; /* running a member, which may exit the thread before the answer is read */
    bool is_future;
    bobbin_status status;
    int result;
};

/* Three lines: what is seldom written, what each member writes, and what only some groups use. */
struct bobbin_group {
    struct groups *groups; /* constant */
    size_t window;         /* constant */
    unsigned limit;        /* constant */
    uint8_t collect;       /* constant */
    bool cancel_on_error;  /* constant */
    ATOMIC(uint8_t) flags; /* also read with no lock */
    uint8_t status;        /* of the first ending that was not BOBBIN_OK */
    int result;
    int notifier; /* -1 until it is asked for */
    struct group_result *results;
    union {
        struct link in_pool; /* under the groups' lock, if it is bounded */
        struct {             /* if it is plain */
            struct pin *first_pin, *last_pin;
        };
    };
    unsigned reserved; /* places in the window, for submitters that wait for the pool */
    bool closed;       /* destroyed or detached */
    bool finished;     /* and its last member has ended */
    bool notifier_is_set;
    bool window_batches; /* its first waiter wants half the window, and not just a place */

    _Alignas(64) struct lock lock;
    ATOMIC(size_t) unended;
    struct link active; /* listed members that are queued or running, each with a turn */
    union {
        struct link held; /* waiting for a turn, if it has a limit */
        struct {          /* if it is plain; these take no lock */
            ATOMIC(struct pin *) new_pins;
            ATOMIC(struct entry *) pinned_entry; /* where the latest pin starts */
        };
    };
    union {
        unsigned turns_in_use; /* if it has a limit */
        ATOMIC(unsigned) pins; /* if it is plain */
    };
    ATOMIC(unsigned) references;
    struct event changed;
    uint8_t interest;
    ATOMIC(bool) has_pinned;  /* ever */
    bool waits_for_outsiders; /* some member may be waiting for a future that is no member's */

    _Alignas(64) struct link aside; /* listed members that are not yet due, or are being dropped */
    struct wait_queue window_waiters;
    bobbin_future *first_to_collect, *last_to_collect;
    unsigned uncollected; /* of those that have ended */
    /* Members that are in `run`, if it collects as completed. They count with no lock. */
    ATOMIC(unsigned) running;
};

/* Pairs with group_set_flag: a member sees what was done before its group was cancelled. */
static ALWAYS_INLINE bool group_has_flag(bobbin_group *group, enum group_flag flag)
{
    return load_acquire(&group->flags) & flag;
}

/* Sequentially consistent for plain_unpin_all. */
static inline size_t group_unended(bobbin_group *group)
{
    return load_seq_cst(&group->unended);
}

/* With the lock: returns what it was. Only plain members change it with no lock, so a group that
 * has none needs no locked instruction. Otherwise it is sequentially consistent as above. */
static ALWAYS_INLINE size_t group_count_unended(bobbin_group *group, ptrdiff_t change)
{
    if (!(load_relaxed(&group->flags) & GROUP_IS_NOT_PLAIN))
        return add_seq_cst(&group->unended, (size_t)change);
    size_t unended = load_relaxed(&group->unended);
    store_relaxed(&group->unended, unended + (size_t)change);
    return unended;
}

/* Ahead of taking its lock. */
static inline void group_prefetch(bobbin_group *group)
{
    cpu_prefetch_for_write(&group->lock);
}

/* With no lock. */

/* On zeroed memory. */
INTERNAL void groups_init(struct groups *groups, struct dispatcher dispatcher);
INTERNAL void groups_set_capacity(struct groups *groups, size_t queue_capacity);
/* Calls `visit` for each bounded group, with its lock. */
INTERNAL void groups_each(struct groups *groups, void (*visit)(bobbin_group *, void *context),
                          void *context);

/* NULL if out of memory. The owner's reference lasts until it is closed and has no members. */
INTERNAL bobbin_group *group_new(struct groups *groups, struct heap *heap, unsigned stripe,
                                 const bobbin_group_config *config);
INTERNAL void group_ref(bobbin_group *group);
/* It may free the group, and with it what is left of a destroyed pool. */
INTERNAL void group_unref(bobbin_group *group);
INTERNAL void group_lock(bobbin_group *group);

/* With the lock. */

INTERNAL void group_unlock(bobbin_group *group);
/* After members have ended, or it has been closed. That may leave nothing to keep the group. */
INTERNAL void group_finish_and_unlock(bobbin_group *group, struct effects *effects);

INTERNAL void group_set_flag(bobbin_group *group, enum group_flag flag, bool on);

/* Returns the epoch of `changed`. */
INTERNAL uint32_t group_watch(bobbin_group *group, unsigned interest);
INTERNAL void group_signal(bobbin_group *group, unsigned news);

INTERNAL size_t group_pending(bobbin_group *group);
/* Whether there is no place for a submitter that has `ahead` others to wait behind. */
INTERNAL bool group_window_is_full(bobbin_group *group, size_t ahead);
/* Wakes the first who waits for the window, if it has a place. */
INTERNAL void group_signal_window(bobbin_group *group);

/* Notes a member's ending. True if the group must now be cancelled. */
INTERNAL bool group_note_ending(bobbin_group *group, bobbin_status status, int result);
/* Call when members have ended, and their futures are ready. */
INTERNAL void group_signal_end(bobbin_group *group, struct effects *effects);

/* The result is given at once, or when the last member ends. Withdrawing it may be repeated. */
INTERNAL void group_request_result(bobbin_group *group, struct group_result *result);
INTERNAL void group_withdraw_result(bobbin_group *group, struct group_result *result);
/* It goes to the effects, with its answer, at once or when the last member ends. */
INTERNAL void group_request_future(bobbin_group *group, struct group_result *result,
                                   struct effects *effects);
/* If every member has ended and some waiter is not away, answers all and clears the ending. */
INTERNAL void group_give_results(bobbin_group *group);

INTERNAL void group_queue_for_collection(bobbin_group *group, bobbin_future *member);
/* The next future, with the group's handle to it, or NULL. */
INTERNAL bobbin_future *group_collect(bobbin_group *group);
/* Opens it if need be. -1, with errno set, on failure. */
INTERNAL int group_notifier(bobbin_group *group);

#endif
