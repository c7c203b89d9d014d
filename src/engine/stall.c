#include "engine/stall.h"

#include "core/per_process.h"

static struct {
    struct per_process process;
    struct lock lock;
    struct link list;
    /* With none of these, there is no cycle of pools or of threads to search for. */
    size_t submitters, starved_pools;
    uint64_t searches;
} stalls = {.list = {&stalls.list, &stalls.list}};

static void stalls_reset(void)
{
    stalls.lock = (struct lock){0};
    list_init(&stalls.list);
    stalls.submitters = stalls.starved_pools = 0;
}

void stalls_prepare(void)
{
    per_process_prepare(&stalls.process, stalls_reset);
}

static void update_starved(bobbin_pool *pool)
{
    bool is_starved = pool->stalls.reliant != 0 && all_workers_are_stalled(pool);
    stalls.starved_pools += (size_t)is_starved - (size_t)pool->stalls.is_starved;
    pool->stalls.is_starved = is_starved;
}

static void stall_count(const struct stall *stall, int change)
{
    assert(lock_is_held(&stalls.lock));
    if (stall->room)
        stalls.submitters += (size_t)change;
    if (stall_relies_on_workers(stall)) {
        stall->pool->stalls.reliant += (size_t)change;
        update_starved(stall->pool);
    }
    if (stall->worker_of) {
        stall->worker_of->stalls.workers += (size_t)change;
        update_starved(stall->worker_of);
    }
}

static void stall_unlist(struct stall *stall)
{
    list_remove(&stall->link);
    stall_count(stall, -1);
}

static void stall_wake(const struct stall *stall)
{
    if (stall->task)
        header_signal(stall->task);
    if (stall->group)
        event_signal(&stall->group->changed);
}

static bool is_on_cycle_of_threads(struct stall *stall)
{
    return stalls.starved_pools != 0 &&
           find_cycle_of_threads(&stalls.list, ++stalls.searches, stall);
}

/* Wakes the starving, as far as the first that is sure to find a task. False if there is no cycle.
 */
static bool break_cycle_of_threads(struct stall *start)
{
    if (!is_on_cycle_of_threads(start))
        return false;
    for (const struct stall *stall = start; stall; stall = stall->next_reached) {
        if (!stall->is_starving)
            continue;
        stall_wake(stall);
        if (stall->task && header_place(stall->task) == PLACE_QUEUED)
            break;
    }
    return true;
}

/* False if `start` is a submit, and breaks the cycle itself. */
static bool break_cycle_of_pools(struct stall *start)
{
    if (stalls.submitters == 0 || !find_cycle_of_pools(&stalls.list, ++stalls.searches, start))
        return true;
    if (start->room)
        return false;
    for (const struct stall *stall = start; stall; stall = stall->next_reached) {
        if (stall->room)
            event_signal(stall->room);
    }
    return true;
}

bool stall_begin(struct stall *stall)
{
    const struct thread_state *thread = this_thread();
    const struct worker *worker = thread->worker;
    if (!thread->frame)
        return true;
    stall->frame = thread->frame;
    stall->worker_of =
        worker && !worker->is_retired && pool_is_usable(worker->pool) ? worker->pool : NULL;
    lock_acquire(&stalls.lock);
    list_append(&stalls.list, &stall->link);
    stall_count(stall, 1);
    bool may_sleep = break_cycle_of_pools(stall);
    if (may_sleep)
        break_cycle_of_threads(stall);
    else
        stall_unlist(stall);
    lock_release(&stalls.lock);
    if (!may_sleep)
        stall->frame = NULL;
    return may_sleep;
}

/* A wait for many tasks may now depend only on threads that will never move. */
static void stall_end_and_unlock(struct stall *stall)
{
    stall_unlist(stall);
    for (struct link *link = stalls.list.next; link != &stalls.list && stalls.starved_pools != 0;
         link = link->next) {
        struct stall *waiter = CONTAINER_OF(link, struct stall, link);
        if (!waiter->task && stall_holds_up(stall, waiter))
            break_cycle_of_threads(waiter);
    }
    lock_release(&stalls.lock);
    stall->frame = NULL;
}

void stall_end(struct stall *stall)
{
    if (!stall->frame)
        return;
    lock_acquire(&stalls.lock);
    stall_end_and_unlock(stall);
}

void stall_on_latch(bobbin_pool *pool, struct latch *latch)
{
    struct stall stall = {.pool = pool, .latch = latch};
    stall_begin(&stall);
    latch_sleep(latch);
    stall_end(&stall);
}

bool stall_begin_rescue(struct stall *stall)
{
    if (!stall->frame)
        return false;
    lock_acquire(&stalls.lock);
    if (stall->pool->stalls.is_starved && is_on_cycle_of_threads(stall) && stall->is_starving)
        return true;
    lock_release(&stalls.lock);
    return false;
}

/* Until now its stalled workers have kept the pool from being idle. */
void stall_end_rescue(struct stall *stall, bool has_task)
{
    if (!has_task) {
        lock_release(&stalls.lock);
        return;
    }
    count_enter(pool_tasks_in_calls(stall->pool, pool_caller(stall->pool)));
    stall_end_and_unlock(stall);
}

void stalls_note_retirement(bobbin_pool *pool)
{
    lock_acquire(&stalls.lock);
    update_starved(pool);
    for (struct link *link = stalls.list.next; link != &stalls.list && pool->stalls.is_starved;
         link = link->next) {
        struct stall *stall = CONTAINER_OF(link, struct stall, link);
        if (stall->worker_of == pool && break_cycle_of_threads(stall))
            break;
    }
    lock_release(&stalls.lock);
}

void stalls_wake_all(bobbin_pool *pool)
{
    lock_acquire(&stalls.lock);
    LIST_FOR_EACH (link, &stalls.list) {
        const struct stall *stall = CONTAINER_OF(link, struct stall, link);
        if (stall->pool == pool)
            stall_wake(stall);
    }
    lock_release(&stalls.lock);
}
