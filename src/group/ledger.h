/* A group's books: who its members are, where they stand, and who is waiting for what.
 *
 * All of it is guarded by the pool's lock, which a submit holds anyway. So a member joins its group
 * in the same step that accepts it, and leaves in the same step that makes its future ready. */
#ifndef BOBBIN_GROUP_LEDGER_H
#define BOBBIN_GROUP_LEDGER_H

#include "core/event.h"
#include "core/record.h"

#include <bobbin/group.h>

/* What a waiter can be interested in. Others are not woken. */
enum group_news {
    GROUP_FINISHED = 1,    /* no member is left to end */
    GROUP_COLLECTABLE = 2, /* bobbin_group_next has an answer */
    GROUP_ROOM = 4,        /* the window has a place */
    GROUP_MUCH_ROOM = 16,  /* no more than `roomy_at` are pending */
    GROUP_ROOM_NEWS = GROUP_ROOM | GROUP_MUCH_ROOM,
    GROUP_MOVEMENT = 8 /* a member has ended, or become able to start */
};

/* Where a bobbin_group_wait is told its answer, which may be cleared before the waiter wakes. */
struct verdict {
    struct link link;
    bool given;
    bool away; /* running a member, which may exit the thread before the answer is read */
    bobbin_status status;
    int result;
};

struct bobbin_group {
    bobbin_pool *pool;          /* constant, and referenced */
    bobbin_group_config config; /* constant */

    /* Every member that has not ended is on one of these. */
    struct link released; /* queued or running, each with a slot of the limit */
    struct link held;     /* waiting for a slot */
    struct link aside;    /* not yet due, or being dropped */
    size_t slots_in_use;
    size_t unended;
    /* Members that are in `run`, if it collects as completed. They count themselves, with no lock.
     */
    ATOMIC(unsigned) running;

    size_t pending;
    size_t roomy_at;
    bobbin_future *first_to_collect, *last_to_collect;
    int notifier; /* -1 until it is asked for */
    bool notifier_lit;

    bool cancelled;
    bool closed;            /* destroyed or detached */
    struct verdict outcome; /* so far */
    struct link verdicts;

    struct event changed;
    unsigned interest;
    size_t visitors; /* threads in a call that has let go of the lock */

    struct link in_pool; /* among the pool's groups that hold tasks */
};

/* NULL if out of memory. */
INTERNAL bobbin_group *ledger_new(bobbin_pool *pool, const bobbin_group_config *config);
INTERNAL void ledger_free(bobbin_group *group);

INTERNAL bool ledger_window_is_full(const bobbin_group *group, size_t pool_capacity);
INTERNAL bool ledger_has_free_slot(const bobbin_group *group);

/* The member starts out aside, or released. */
INTERNAL void ledger_add(bobbin_future *member);
INTERNAL void ledger_add_released(bobbin_future *member);

INTERNAL void ledger_release(bobbin_future *member);
INTERNAL void ledger_hold(bobbin_future *member);
INTERNAL void ledger_set_aside(bobbin_future *member);
/* Sets it aside, but leaves it its slot. */
INTERNAL void ledger_sideline(bobbin_future *member);

/* With no lock, as a member starts (1) and stops (-1) running. */
INTERNAL void ledger_count_running(bobbin_group *group, int change);

/* The first on one of the lists, or NULL. */
INTERNAL bobbin_future *ledger_first(const struct link *list);

/* Notes a member's ending. True if the group must now be cancelled. */
INTERNAL bool ledger_note_ending(bobbin_future *member, bobbin_status status, int result);
/* Takes a member off the books. Its future must be made ready next, and then ledger_announce_end
 * called. */
INTERNAL void ledger_remove(bobbin_future *member);
INTERNAL void ledger_announce_end(bobbin_group *group);

/* Gives the verdict at once, or when the last member ends. */
INTERNAL void ledger_request_verdict(bobbin_group *group, struct verdict *verdict);
/* If every member has ended and some waiter is not away, answers all waiters and clears the ending.
 */
INTERNAL void ledger_give_verdicts(bobbin_group *group);

/* The next future, with the group's handle to it, or NULL. */
INTERNAL bobbin_future *ledger_collect(bobbin_group *group);
/* Opens it if need be. -1, with errno set, on failure. */
INTERNAL int ledger_notifier(bobbin_group *group);

/* Returns a ticket for `changed`. */
INTERNAL uint32_t ledger_watch(bobbin_group *group, unsigned interest);
INTERNAL void ledger_tell(bobbin_group *group, unsigned news);

#endif
