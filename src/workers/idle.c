#include "workers/idle.h"

#include "core/deadline.h"

/* In a worker's `activity`. The worker sets it, and a count clears it, but never while the worker
 * is FREE or CHANGING. */
enum {
    ACTIVITY_IS_LISTED = 8
};

void idle_init(struct idle *idle)
{
    list_init(&idle->parked_workers);
    list_init(&idle->uncounted);
}

ALWAYS_INLINE enum activity worker_activity(struct worker *worker)
{
    return (enum activity)(load_seq_cst(&worker->activity) & ~(unsigned)ACTIVITY_IS_LISTED);
}

ALWAYS_INLINE unsigned idle_searching(struct idle *idle)
{
    return load_seq_cst(&idle->searching);
}

ALWAYS_INLINE unsigned idle_parked(struct idle *idle)
{
    return load_seq_cst(&idle->parked);
}

size_t idle_count(struct idle *idle)
{
    lock_acquire(&idle->lock);
    size_t count = idle_searching(idle) + idle_parked(idle);
    lock_release(&idle->lock);
    return count;
}

ALWAYS_INLINE bool idle_needs_searcher(struct idle *idle)
{
    return idle_parked(idle) != 0 && idle_searching(idle) == 0;
}

static void idle_unlist_parked(struct idle *idle, struct worker *worker)
{
    assert(lock_is_held(&idle->lock));
    list_remove(&worker->in_parked);
    worker->in_parked.next = NULL;
    add_seq_cst(&idle->searching, 1);
    sub_seq_cst(&idle->parked, 1);
}

static struct worker *idle_newest(struct idle *idle)
{
    return CONTAINER_OF(idle->parked_workers.prev, struct worker, in_parked);
}

OUT_OF_LINE void idle_wake(struct idle *idle, unsigned wanted, unsigned most)
{
    lock_acquire(&idle->lock);
    for (; most > 0 && idle_parked(idle) != 0 && idle_searching(idle) < wanted; most--) {
        struct worker *worker = idle_newest(idle);
        idle_unlist_parked(idle, worker);
        event_signal(&worker->wake);
    }
    lock_release(&idle->lock);
}

static OUT_OF_LINE void idle_list_uncounted(struct idle *idle, struct worker *worker)
{
    lock_acquire(&idle->lock);
    list_append(&idle->uncounted, &worker->in_uncounted);
    lock_release(&idle->lock);
}

/* From an activity in which it may be off the list. */
static ALWAYS_INLINE void show_listed(struct idle *idle, struct worker *worker,
                                      enum activity activity)
{
    unsigned old = exchange_seq_cst(&worker->activity, activity | ACTIVITY_IS_LISTED);
    if (UNLIKELY(!(old & ACTIVITY_IS_LISTED)))
        idle_list_uncounted(idle, worker);
}

/* From FREE or CHANGING. The release is for a count that waits for the change. */
static ALWAYS_INLINE void show_still_listed(struct worker *worker, enum activity activity)
{
    store_release(&worker->activity, activity | ACTIVITY_IS_LISTED);
}

static bool is_counted(enum activity activity)
{
    return activity >= ACTIVITY_SEARCHING;
}

ALWAYS_INLINE enum activity idle_begin_change(struct idle *idle, struct worker *worker)
{
    enum activity before = worker_activity(worker);
    assert(before == ACTIVITY_FREE || before == ACTIVITY_SEARCHING);
    if (before == ACTIVITY_FREE)
        show_still_listed(worker, ACTIVITY_CHANGING);
    else
        show_listed(idle, worker, ACTIVITY_CHANGING);
    return before;
}

ALWAYS_INLINE void idle_end_change(struct idle *idle, struct worker *worker, enum activity before,
                                   bool is_busy)
{
    if (is_busy && is_counted(before))
        sub_seq_cst(&idle->searching, 1);
    show_still_listed(worker, is_busy ? ACTIVITY_BUSY : before);
}

void idle_become_busy(struct idle *idle, struct worker *worker)
{
    if (worker_activity(worker) != ACTIVITY_BUSY)
        idle_end_change(idle, worker, idle_begin_change(idle, worker), true);
}

ALWAYS_INLINE void idle_become_free(struct idle *idle, struct worker *worker)
{
    if (worker_activity(worker) == ACTIVITY_BUSY) {
        show_listed(idle, worker, ACTIVITY_FREE);
        return;
    }
    assert(is_counted(worker_activity(worker)));
    show_listed(idle, worker, ACTIVITY_CHANGING);
    sub_seq_cst(&idle->searching, 1);
    show_still_listed(worker, ACTIVITY_FREE);
}

void idle_start_searching(struct idle *idle, struct worker *worker, enum activity activity)
{
    enum activity before = worker_activity(worker);
    if (before == ACTIVITY_FREE) {
        show_still_listed(worker, ACTIVITY_CHANGING);
        /* Pairs with the loads in idle_count_free, which must not also find it FREE. */
        add_release(&idle->searching, 1);
        show_still_listed(worker, activity);
    } else if (before != activity) {
        /* An addition, to leave the bit as it is. */
        add_seq_cst(&worker->activity, (unsigned)activity - (unsigned)before);
        if (!is_counted(before))
            add_seq_cst(&idle->searching, 1);
    }
}

uint32_t idle_park(struct idle *idle, struct worker *worker)
{
    assert(worker_activity(worker) == ACTIVITY_SEARCHING);
    lock_acquire(&idle->lock);
    uint32_t epoch = event_epoch(&worker->wake);
    list_append(&idle->parked_workers, &worker->in_parked);
    add_seq_cst(&idle->parked, 1);
    sub_seq_cst(&idle->searching, 1);
    lock_release(&idle->lock);
    return epoch;
}

void idle_unpark(struct idle *idle, struct worker *worker)
{
    lock_acquire(&idle->lock);
    if (worker->in_parked.next)
        idle_unlist_parked(idle, worker);
    lock_release(&idle->lock);
}

void idle_forget(struct idle *idle, struct worker *worker)
{
    lock_acquire(&idle->lock);
    if (is_counted(worker_activity(worker)))
        sub_seq_cst(&idle->searching, 1);
    if (exchange_relaxed(&worker->activity, ACTIVITY_BUSY) & ACTIVITY_IS_LISTED)
        list_remove(&worker->in_uncounted);
    lock_release(&idle->lock);
}

bool idle_newest_oversleeps(struct idle *idle, int64_t timeout)
{
    lock_acquire(&idle->lock);
    const struct worker *worker = idle_parked(idle) != 0 ? idle_newest(idle) : NULL;
    bool oversleeps = worker && time_after(worker->idle_since, timeout) < worker->parked_until;
    lock_release(&idle->lock);
    return oversleeps;
}

/* False if some worker is changing. */
static bool count_uncounted(struct idle *idle, size_t *free)
{
    assert(lock_is_held(&idle->lock));
    for (struct link *link = idle->uncounted.next; link != &idle->uncounted;) {
        struct worker *worker = CONTAINER_OF(link, struct worker, in_uncounted);
        unsigned shown = load_seq_cst(&worker->activity);
        unsigned activity = shown & ~(unsigned)ACTIVITY_IS_LISTED;
        link = link->next;
        if (activity == ACTIVITY_FREE)
            ++*free;
        else if (activity == ACTIVITY_CHANGING || !cas_relaxed(&worker->activity, &shown, activity))
            return false;
        else
            list_remove(&worker->in_uncounted);
    }
    return true;
}

size_t idle_count_free(struct idle *idle, struct queue *queue, size_t *queued)
{
    for (unsigned turns = 0;; spin_or_nap(&turns)) {
        lock_acquire(&idle->lock);
        unsigned searching = idle_searching(idle);
        size_t free = searching + idle_parked(idle);
        *queued = queue_length_locked(queue);
        bool steady = count_uncounted(idle, &free) && *queued == queue_length_locked(queue) &&
                      searching == idle_searching(idle);
        lock_release(&idle->lock);
        if (steady)
            return free;
    }
}
