/* Which threads a pool has. The pool's lock guards it.
 *
 * A thread is created with no lock held. It is `starting` meanwhile, which keeps others from
 * starting too many, and it waits to be activated before it does anything. So no task is ever given
 * to a thread that then fails to start. */
#ifndef BOBBIN_WORKERS_ROSTER_H
#define BOBBIN_WORKERS_ROSTER_H

#include "workers/worker.h"

struct roster {
    OWN_LINE ATOMIC(size_t) threads; /* workers that have not retired; also read with no lock */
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

/* On zeroed memory. */
INTERNAL void roster_init(struct roster *roster);

INTERNAL void roster_begin_start(struct roster *roster, bool is_free);
INTERNAL void roster_end_start(struct roster *roster, bool is_free);

/* Gives the worker the lowest free index. */
INTERNAL void roster_add(struct roster *roster, struct worker *worker);
/* It stops counting as a thread, but keeps its index until it is removed. */
INTERNAL void roster_retire(struct roster *roster, struct worker *worker);
INTERNAL void roster_remove(struct roster *roster, struct worker *worker);

/* Over all workers that there have been. */
INTERNAL uint64_t roster_count(struct roster *roster, unsigned counter);

/* Leaves the caller to be joined. True if it must join `*predecessor`. */
INTERNAL bool roster_leave_unjoined(struct roster *roster, os_thread *predecessor);

#endif
