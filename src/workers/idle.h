/* How workers sleep and wake, and how many are free.
 *
 * Two things must hold. Work never waits while a worker sleeps, and a steady stream of tasks makes
 * no system calls. No parked worker has a safety-net timeout, so a lost wake-up shows as a hang.
 *
 * A worker with nothing to do is first searching, and then parked. The invariant is that if there
 * is work, and a worker is parked, then another is searching or some thread is about to see to it:
 *
 * - Whoever makes work visible then reads the two counts, and wakes a worker if some are parked and
 *   none is searching. The woken worker counts as searching from that moment.
 * - A searcher that parks or finds work changes the counts, and then looks for work once more. One
 *   that was parking starts again. One that has work, and was the last, wakes a successor.
 *
 * Each side writes and then reads, in sequential consistency, so one of them sees the other. That
 * is the race to fear: a submitter trusts a searcher that has just taken an earlier task, and that
 * task waits for the new one. The submitter's write is its ticket, so it needs no further fence.
 *
 * Waking a worker for every task would cost a short task a system call. Waking the longest idle
 * would reset every keep-alive in turn, and always run on the coldest cache.
 *
 * Admission needs the exact number of free workers, and a worker is free before its task's future
 * is ready. To count itself for that, it would write a shared line twice a task. So it only shows
 * as FREE on its own line, and is put on a list of those worth asking, unless it is there already.
 * A count visits that list, and prunes it. A worker shows as CHANGING while it takes a task or
 * changes count, and a count waits for that, so it never sees one half of the move. */
#ifndef BOBBIN_WORKERS_IDLE_H
#define BOBBIN_WORKERS_IDLE_H

#include "workers/worker.h"

struct idle {
    OWN_LINE ATOMIC(unsigned) searching;

    OWN_LINE ATOMIC(unsigned) parked; /* written under the lock */
    ATOMIC(bool) has_helper;          /* engine/ancestors.h */

    OWN_LINE struct lock lock;
    struct link parked_workers; /* the most recent is last */
    struct link uncounted;
};

/* On zeroed memory. */
INTERNAL void idle_init(struct idle *idle);

INTERNAL enum activity worker_activity(struct worker *worker);
INTERNAL unsigned idle_searching(struct idle *idle);
INTERNAL unsigned idle_parked(struct idle *idle);
/* Both together, at one moment. It takes the lock. */
INTERNAL size_t idle_count(struct idle *idle);

/* For a thread that has made work visible. */

INTERNAL bool idle_needs_searcher(struct idle *idle);
/* Wakes up to `most` workers, until `wanted` are searching. */
INTERNAL void idle_wake(struct idle *idle, unsigned wanted, unsigned most);

/* For the worker itself. */

/* From BUSY, SEARCHING or FINISHING. */
INTERNAL void idle_become_free(struct idle *idle, struct worker *worker);
/* From any activity. `activity` is SEARCHING or FINISHING. */
INTERNAL void idle_start_searching(struct idle *idle, struct worker *worker,
                                   enum activity activity);

/* A worker that is not BUSY draws from the queue between these two. The first returns what the
 * second takes. Nothing between them may wait. */
INTERNAL enum activity idle_begin_change(struct idle *idle, struct worker *worker);
INTERNAL void idle_end_change(struct idle *idle, struct worker *worker, enum activity before,
                              bool is_busy);
INTERNAL void idle_become_busy(struct idle *idle, struct worker *worker);

/* A searcher calls the first, looks for work once more, perhaps sleeps on its `wake` with the epoch
 * that was returned, and calls the second. It is then searching again. */
INTERNAL uint32_t idle_park(struct idle *idle, struct worker *worker);
INTERNAL void idle_unpark(struct idle *idle, struct worker *worker);

/* It stops counting as anything. */
INTERNAL void idle_forget(struct idle *idle, struct worker *worker);

/* With the pool's lock. */

/* Whether the most recently parked worker would sleep past `timeout` after it fell idle. */
INTERNAL bool idle_newest_oversleeps(struct idle *idle, int64_t timeout);

/* With queue_lock too: how many workers are free, and how long the queue was at that moment. */
INTERNAL size_t idle_count_free(struct idle *idle, struct queue *queue, size_t *queued);

#endif
