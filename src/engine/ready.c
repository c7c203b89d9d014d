#include "engine/ready.h"

#include "engine/room.h"
#include "engine/settle.h"
#include "engine/stall.h"

ALWAYS_INLINE void worker_run_next(struct worker *worker, bobbin_future *header)
{
    idle_become_busy(&worker->pool->idle, worker);
    struct entry task = entry_for_header(header);
    entry_store(&worker->task, &task);
    worker->task.priority = task.priority;
    worker->has_next_task = true;
}

ALWAYS_INLINE void ready_note_edge(bobbin_future *dependent)
{
    probe_edge(&pool_owning(dependent)->probes, dependent);
}

bool ready_are_all_of(const bobbin_pool *pool, const struct task_list *decided)
{
    bobbin_future *header = decided->first;
    while (header && pool_owning(header) == pool)
        header = task_list_next(header);
    return !header;
}

/* A task that a worker has kept is out of sight, so no callback may come before it: that might wait
 * for the task. Tasks of other pools can lead to one. */
static ALWAYS_INLINE bool calls_nothing_more(const bobbin_pool *pool,
                                             const struct task_list *decided,
                                             const struct effects *effects)
{
    if ((effects->flags & (EFFECT_INTERRUPT | EFFECT_ANSWERS)) || effects->dropped.first ||
        effects->unowned.first)
        return false;
    for (bobbin_future *header = decided->first; header; header = task_list_next(header)) {
        if (header->drop_status != BOBBIN_OK || pool_owning(header) != pool)
            return false;
    }
    return true;
}

/* Whether the first of them would be the worker's next task anyway, as far as the order says. */
static ALWAYS_INLINE bool may_skip_queue(struct worker *worker, const struct task_list *decided)
{
    struct queue *queue = &worker->pool->queue;
    /* A submitter that has seen it free may have started no thread on that account. */
    if (worker->has_next_task || worker->is_exiting || queue_flow(queue) != FLOW_OPEN ||
        (worker_activity(worker) != ACTIVITY_BUSY &&
         load_relaxed(&queue->least_pass) == PASS_NOBODY))
        return false;
    if (queue->order != BOBBIN_ANY_ORDER &&
        ((queue->is_sorted && decided->first != decided->last) || queue_has_work_at(queue, 0)))
        return false;
    return worker->streak % MOST_TASKS_IN_A_ROW != 0 || !pool_has_work(worker->pool);
}

/* It began to search before it knew of the dependents, and submitters may be relying on that. */
static OUT_OF_LINE void stop_searching(struct worker *worker)
{
    idle_become_free(&worker->pool->idle, worker);
    pool_ensure_searcher(worker->pool);
}

static ALWAYS_INLINE void
keep_first_or_become_free(struct worker *worker, struct task_list *decided, struct effects *effects)
{
    bobbin_pool *pool = worker->pool;
    if (UNLIKELY(worker_activity(worker) == ACTIVITY_FINISHING))
        stop_searching(worker);
    if (may_skip_queue(worker, decided) && calls_nothing_more(pool, decided, effects) &&
        waiting_take(&pool->timers, decided->first, effects)) {
        worker_run_next(worker, task_list_pop(decided));
    } else if (!worker->has_next_task && worker_activity(worker) == ACTIVITY_BUSY) {
        /* So that no thread is started for a task that this one is about to take. */
        idle_become_free(&pool->idle, worker);
        /* Only for speed: it notes this again when it takes that task, or searches. */
        room_note_progress(pool, 1);
    }
}

static OUT_OF_LINE void move_on_all(bobbin_pool *pool, struct task_list *decided, bool may_drop,
                                    struct effects *effects)
{
    struct task_list unseen = *decided;
    *decided = (struct task_list){0};
    for (bobbin_future *header; (header = task_list_pop(&unseen)) != NULL;) {
        if (pool_owning(header) != pool) {
            task_list_append(decided, header);
            continue;
        }
        unsigned parts = header->parts;
        bobbin_group *group = header_group(header);
        task_lock(&pool->timers, parts, group);
        waiting_end(&pool->timers, header, may_drop, effects);
        task_unlock(&pool->timers, parts, group);
    }
}

ALWAYS_INLINE void ready_move_on(bobbin_pool *pool, struct worker *worker,
                                 struct task_list *decided, bool may_drop, struct effects *effects)
{
    if (worker && decided->first)
        keep_first_or_become_free(worker, decided, effects);
    if (decided->first)
        move_on_all(pool, decided, may_drop, effects);
}

void ready_wake_helpers(bobbin_pool *pool)
{
    store_seq_cst(&pool->idle.has_helper, false);
    stalls_wake_all(pool);
}
