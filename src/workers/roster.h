/* Which threads a pool has. The pool's lock guards it.
 *
 * A thread is created with no lock held. It is `starting` meanwhile, which keeps others from
 * starting too many, and it waits to be activated before it does anything. So no task is ever given
 * to a thread that then fails to start.
 *
 * A worker that says that it is blocked does not count against the pool's size, so another may
 * start. When the block ends there is one too many. That one retires, but its thread stays for a
 * while as a spare, which the next start takes in place of a new thread. */
#ifndef BOBBIN_WORKERS_ROSTER_H
#define BOBBIN_WORKERS_ROSTER_H

#include "workers/worker.h"

struct roster {
    OWN_LINE ATOMIC(size_t) threads; /* workers that have not retired; also read with no lock */
    ATOMIC(size_t) counted;          /* those that count against the pool's size; likewise */
    size_t blocked, most_blocked;
    size_t most_uncounted; /* spare_threads */
    struct link spares;    /* the most recent is last */
    size_t spare_count;
    size_t starting;
    size_t starting_free; /* those of them that will get no first task */
    size_t largest;
    struct link workers; /* every one that has not departed, by index */
    size_t listed;
    uint64_t departed[COUNTERS];

    /* Each departing thread joins the one before, so only one is ever left for the owner. */
    bool has_unjoined;
    os_thread unjoined;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `worker` is being declared
#define FOR_EACH_WORKER(worker, roster)                                            \
    for (struct worker *worker = roster_after(roster, &(roster)->workers); worker; \
         worker = roster_after(roster, &worker->in_roster))
// NOLINTEND(bugprone-macro-parentheses)

static inline struct worker *roster_after(const struct roster *roster, const struct link *link)
{
    return link->next == &roster->workers ? NULL
                                          : CONTAINER_OF(link->next, struct worker, in_roster);
}

static ALWAYS_INLINE size_t roster_threads(struct roster *roster)
{
    return load_relaxed(&roster->threads);
}

static ALWAYS_INLINE size_t roster_counted(struct roster *roster)
{
    return load_relaxed(&roster->counted);
}

/* On zeroed memory. */
INTERNAL void roster_init(struct roster *roster);

INTERNAL void roster_begin_start(struct roster *roster, bool is_free);
INTERNAL void roster_end_start(struct roster *roster, bool is_free);

/* Gives the worker the lowest free index, unless it was a spare and has one. */
INTERNAL void roster_add(struct roster *roster, struct worker *worker);
/* It stops counting as a thread, but keeps its index until it is removed. */
INTERNAL void roster_retire(struct roster *roster, struct worker *worker);
INTERNAL void roster_remove(struct roster *roster, struct worker *worker);

INTERNAL void roster_count_blocked(struct roster *roster, bool is_blocked);
INTERNAL void roster_set_most_uncounted(struct roster *roster, size_t most);

/* None, in a pool in which nothing has blocked. */
INTERNAL size_t roster_most_spares(const struct roster *roster);
/* For a worker that has retired. */
INTERNAL void roster_add_spare(struct roster *roster, struct worker *worker);
INTERNAL void roster_remove_spare(struct roster *roster, struct worker *worker);
/* Removes the most recent, so that those which are not needed time out. NULL if there is none. */
INTERNAL struct worker *roster_take_spare(struct roster *roster);
INTERNAL void roster_wake_spares(struct roster *roster);

/* Over all workers that there have been. */
INTERNAL uint64_t roster_count(struct roster *roster, unsigned counter);

/* Leaves the caller to be joined. True if it must join `*predecessor`. */
INTERNAL bool roster_leave_unjoined(struct roster *roster, os_thread *predecessor);

#endif
