#include "engine/future.h"

#include "core/deadline.h"
#include "engine/ancestors.h"
#include "engine/end.h"
#include "engine/help.h"

static bool task_has_ended(void *header)
{
    return header_has_ended(header);
}

/* BOBBIN_BUSY if it must look again. */
static bobbin_status await_once(struct waiting *wait, bobbin_future *header)
{
    bool is_pool_code = this_thread()->frame != NULL;
    uint32_t watched = wait->is_prepared ? header_watch(header) : 0;
    struct look look;
    look.has_task = false;
    look.sleeps_on = NULL;
    if (is_pool_code && waiting_deadlocks(wait, header))
        return BOBBIN_DEADLOCK;
    if (wait->deadline == DEADLINE_PASSED)
        return BOBBIN_TIMEOUT;
    if (is_pool_code || wait->is_prepared ? help_with_task(wait, header, &look) : false)
        return BOBBIN_BUSY;
    if (!wait->has_spun) {
        wait->has_spun = true;
        if (spin_until(pool_spin(wait->pool, &this_thread()->result_spin), task_has_ended, header))
            return BOBBIN_BUSY;
    }
    if (!wait->is_prepared) {
        wait_prepare(wait);
        return BOBBIN_BUSY;
    }
    /* The task may have moved before its group was watched. */
    if (look.sleeps_on && is_pool_code && waiting_deadlocks(wait, header))
        return BOBBIN_DEADLOCK;
    bool in_time = look.sleeps_on && is_pool_code
                       ? event_wait(&look.sleeps_on->changed, look.epoch, wait->deadline, NULL)
                       : header_sleep(header, watched, wait->deadline);
    return in_time ? BOBBIN_BUSY : BOBBIN_TIMEOUT;
}

static bobbin_status await_task(bobbin_future *header, int64_t timeout)
{
    bobbin_pool *pool = pool_owning(header);
    struct waiting wait;
    wait_init(&wait, pool, header, header_group(header), timeout);
    bobbin_status status = BOBBIN_BUSY;
    while (status == BOBBIN_BUSY && !header_has_ended(header)) {
        if (!pool_is_usable(pool))
            return BOBBIN_WRONG_PROCESS;
        status = await_once(&wait, header);
    }
    wait_unprepare(&wait);
    return status;
}

/* NULL for a promise that is no group's. */
static bobbin_pool *pool_behind(bobbin_future *header)
{
    if (!(header->parts & IS_PROMISE))
        return pool_owning(header);
    const bobbin_group *group = promise_of(header)->group;
    return group ? pool_of_group(group) : NULL;
}

static bobbin_status await_promise(bobbin_future *header, int64_t timeout)
{
    int64_t deadline = deadline_in(timeout);
    if (deadline != DEADLINE_PASSED)
        orphan_dropped_tasks();
    while (!header_has_ended(header)) {
        if (deadline == DEADLINE_PASSED || !header_sleep(header, header_watch(header), deadline))
            return BOBBIN_TIMEOUT;
    }
    return BOBBIN_OK;
}

/* With no timeout, until it is no longer waiting. A worker helps its own pool, whichever the task's
 * is: what that comes after may be anywhere. BOBBIN_BUSY if it got so far. */
static bobbin_status await_sources(bobbin_future *header, bobbin_pool *pool)
{
    const struct worker *worker = this_thread()->worker;
    struct waiting wait;
    wait_init(&wait, worker && pool_is_usable(worker->pool) ? worker->pool : pool, header, NULL,
              BOBBIN_FOREVER);
    wait.stall.far_pool = pool;
    bobbin_status status = BOBBIN_BUSY;
    while (status == BOBBIN_BUSY) {
        uint32_t watched = header_watch(header);
        if (!header_is_waiting(header))
            break;
        status = ancestors_help(&wait, header, NULL);
        if (status != BOBBIN_EMPTY)
            continue;
        status = BOBBIN_BUSY;
        if (wait.is_prepared)
            header_sleep(header, watched, BOBBIN_FOREVER);
        else
            wait_prepare(&wait);
    }
    if (status != BOBBIN_WRONG_PROCESS)
        wait_unprepare(&wait);
    /* Its move signals nobody, and the caller may be the only one who could run it. */
    if (status == BOBBIN_BUSY && !(header->parts & IS_PROMISE))
        header_await_move(header);
    return status;
}

bobbin_status future_await(bobbin_future *header, int64_t timeout)
{
    bobbin_status status = BOBBIN_BUSY;
    if (UNLIKELY(header_place(header) <= PLACE_DECIDED) && timeout == BOBBIN_FOREVER &&
        this_thread()->frame && pool_behind(header))
        status = await_sources(header, pool_behind(header));
    if (status == BOBBIN_BUSY)
        status = UNLIKELY(header->parts & IS_PROMISE) ? await_promise(header, timeout)
                                                      : await_task(header, timeout);
    return status != BOBBIN_WRONG_PROCESS && header_has_ended(header) ? BOBBIN_OK : status;
}

static bobbin_status cancel_promise(bobbin_future *header)
{
    if (promise_cancel(promise_of(header)))
        return BOBBIN_OK;
    /* Another thread is a few instructions from ending it. */
    for (unsigned turns = 0; !header_has_ended(header);)
        spin_or_nap(&turns);
    return BOBBIN_ENDED;
}

/* True if it has dropped the task. If not, the task has moved on, to where a cancel will find it.
 */
static bool cancel_if_waiting(bobbin_future *header, struct effects *effects)
{
    if (header_decide(header)) {
        effects_drop_waiting(effects, header, BOBBIN_CANCELLED);
        return true;
    }
    header_await_move(header);
    return false;
}

bobbin_status future_cancel(bobbin_future *header)
{
    if (header_has_ended(header))
        return BOBBIN_ENDED;
    if (UNLIKELY(header->parts & IS_PROMISE))
        return cancel_promise(header);
    bobbin_pool *pool = pool_owning(header);
    bobbin_group *group = header_group(header);
    struct effects effects = effects_begin(pool);
    bool dropped = UNLIKELY(header->parts & HAS_SOURCES) && cancel_if_waiting(header, &effects);
    if (!dropped) {
        task_lock(&pool->timers, header->parts, group);
        dropped = task_cancel(&pool->timers, header, BOBBIN_CANCELLED, &effects);
        task_unlock(&pool->timers, header->parts, group);
    }
    effects_end(pool, &effects);
    return dropped ? BOBBIN_OK : BOBBIN_BUSY;
}
