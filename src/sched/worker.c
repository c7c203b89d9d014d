#include "sched/worker.h"

#include "sched/census.h"
#include "sched/drop.h"
#include "sched/run.h"
#include "sched/settle.h"
#include "sched/take.h"
#include "sched/thread.h"

#include <stdio.h>

/* What the thread keeps on its own stack. */
struct shift {
    struct worker *worker;
    struct frame frame;
};

static void call_thread_hook(struct shift *shift, void (*hook)(void *, unsigned))
{
    if (hook)
        hook(shift->worker->pool->config.hooks.context, shift->worker->index);
    frame_close_forks(&shift->frame);
}

static void worker_stop_counting(struct worker *worker)
{
    store_relaxed(&worker->activity, ACTIVITY_RETIRED);
    probe_thread(worker, ENTRY_THREAD_EXIT);
    worker->pool->threads--;
}

static void worker_unlist(struct worker *worker)
{
    bobbin_pool *pool = worker->pool;
    pool->completed += load_relaxed(&worker->completed);
    pool->failed += load_relaxed(&worker->failed);
    probe_retire_meter(worker);
    list_remove(&worker->in_roster);
}

static void worker_depart_and_unlock(struct shift *shift)
{
    struct worker *worker = shift->worker;
    frame_pop(&shift->frame);
    this_thread()->worker = NULL;
    thread_depart_and_unlock(worker->pool, worker->thread, worker);
}

/* With the pool's lock, held since the decision: two workers never both retire on one count. */
static void worker_retire(struct shift *shift)
{
    struct worker *worker = shift->worker;
    bobbin_pool *pool = worker->pool;
    worker_stop_counting(worker);
    if (pool->config.hooks.thread_exit) {
        settle_and_unlock(pool);
        call_thread_hook(shift, pool->config.hooks.thread_exit);
        pool_lock(pool);
    }
    worker_unlist(worker);
    worker_depart_and_unlock(shift);
}

/* They have no thread and cannot get one. Ending them is better than leaving their waiters. */
static void drop_stranded_tasks(bobbin_pool *pool)
{
    this_thread()->worker = NULL;
    pool->guests++;
    drop_queue_and_unlock(pool, &(struct doomed){0}, BOBBIN_NO_RESOURCES, NULL, NULL);
    pool_lock(pool);
    pool->guests--;
}

/* The thread is in pthread_exit. It stays counted through its hook, and leaves the roster before
 * its replacement starts, so that the replacement takes its number. */
static void worker_replace(void *subject)
{
    struct shift *shift = subject;
    struct worker *worker = shift->worker;
    bobbin_pool *pool = worker->pool;
    if (!pool_is_usable(pool))
        return;
    end_exited_task(worker, &shift->frame);
    call_thread_hook(shift, pool->config.hooks.thread_exit);

    pool_lock(pool);
    bool needed = !pool_has_surplus(pool);
    worker_stop_counting(worker);
    worker_unlist(worker);
    if (needed && !worker_start(pool, NULL) && pool->threads == 0)
        drop_stranded_tasks(pool);
    worker_depart_and_unlock(shift);
}

/* Returns with the pool's lock, unless a task forked and this is the child. */
static void worker_serve(void *subject)
{
    struct shift *shift = subject;
    struct worker *worker = shift->worker;
    if (!worker->has_task && !take_after_idling(worker))
        return;
    while (run_own_task(worker, &shift->frame) && take_next_task(worker))
        continue;
}

static void worker_introduce(const struct worker *worker)
{
    char number[sizeof "4294967295"];
    (void)snprintf(number, sizeof number, "%u", worker->index);
    os_attributes_adopt(worker->pool->attributes, false);
    thread_introduce(worker->pool, number);
}

static void *worker_main(void *subject)
{
    struct shift shift = {.worker = subject};
    bobbin_pool *pool = shift.worker->pool;
    worker_introduce(shift.worker);
    this_thread()->worker = shift.worker;
    frame_push(&shift.frame, pool);
    call_thread_hook(&shift, pool->config.hooks.thread_start);

    os_guard(worker_serve, worker_replace, &shift);
    if (pool_is_usable(pool))
        worker_retire(&shift);
    return NULL;
}

/* Gives the worker the lowest free index, and lists it in order. */
static void worker_enlist(struct worker *worker)
{
    struct link *roster = &worker->pool->roster;
    struct link *successor = roster->next;
    while (successor != roster &&
           CONTAINER_OF(successor, struct worker, in_roster)->index == worker->index) {
        worker->index++;
        successor = successor->next;
    }
    list_insert_before(successor, &worker->in_roster);
}

bool worker_start(bobbin_pool *pool, const struct slot *first_task)
{
    struct worker *worker = os_allocate_lines(sizeof *worker);
    if (!worker)
        return false;
    worker->pool = pool;
    if (first_task) {
        worker->task = *first_task;
        worker->has_task = true;
        worker->streak = 1;
        store_relaxed(&worker->activity, ACTIVITY_BUSY);
    }
    worker_enlist(worker);
    if (!os_thread_start(&worker->thread, pool->attributes, worker_main, worker)) {
        list_remove(&worker->in_roster);
        os_free(worker);
        return false;
    }
    probe_thread(worker, ENTRY_THREAD_START);
    if (++pool->threads > pool->largest)
        pool->largest = pool->threads;
    return true;
}
