/* Submitting: checks a task, and packs it as lightly as it allows. */
#include "core/deadline.h"
#include "engine/admit.h"
#include "engine/room.h"
#include "engine/stack.h"
#include "graph/edges.h"

static ALWAYS_INLINE bool task_is_valid(bobbin_pool *pool, const bobbin_task *task)
{
    return task && task->run && (task->arg || task->arg_size == 0) &&
           (task->priority == 0 || pool->queue.order == BOBBIN_PRIORITY) &&
           (!task->group || task->group->groups == &pool->groups) &&
           (task->period == 0 || (task->period > 0 && task->timeout == 0)) &&
           (unsigned)task->repeat <= BOBBIN_FIXED_DELAY;
}

static bobbin_status submit_in_entry(bobbin_pool *pool, struct caller caller,
                                     const bobbin_task *task, int64_t deadline, int64_t now)
{
    struct entry entry = {
        .arg = task->arg, .ready_at = now, .run = task->run, .priority = task->priority};
    if (task->arg_size != 0)
        entry_copy_argument(&entry, task->arg, task->arg_size);
    return admit(pool, caller, &entry, deadline);
}

/* `header` is NULL if there was no memory for it. */
static ALWAYS_INLINE bobbin_status submit_header(bobbin_pool *pool, struct caller caller,
                                                 const bobbin_task *task, int64_t deadline,
                                                 bobbin_future *header, bool is_dependent,
                                                 bobbin_future **future)
{
    if (UNLIKELY(!header)) {
        probe_refusal(&pool->probes, caller, NULL, BOBBIN_NO_RESOURCES);
        return BOBBIN_NO_RESOURCES;
    }
    if (task->name)
        header_name(header, probes_keep_name(&pool->probes, task->name));
    /* Before the task can start, since it may read `*future` or free the memory around it. */
    if (future)
        *future = header;
    struct entry entry = entry_for_header(header);
    bobbin_status status = is_dependent ? admit_dependent(pool, caller, &entry, deadline)
                                        : admit(pool, caller, &entry, deadline);
    if (UNLIKELY(status != BOBBIN_OK)) {
        if (future)
            *future = NULL;
        if (is_dependent)
            sources_free(header);
        header_free(header);
    }
    return status;
}

static bobbin_status submit_in_header(bobbin_pool *pool, struct caller caller,
                                      const bobbin_task *task, int64_t deadline, int64_t now,
                                      bobbin_future **future)
{
    if (task->group)
        group_prefetch(task->group);
    bobbin_future *header = header_new(&pool->heap, caller.stripe, task, now, future != NULL);
    return submit_header(pool, caller, task, deadline, header, false, future);
}

static ALWAYS_INLINE bobbin_status check_dependent(bobbin_pool *pool, const bobbin_task *task)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (!task_is_valid(pool, task) || !task->after || task->after_count > MOST_SOURCES ||
        (unsigned)task->after_mode > BOBBIN_AFTER_ANY)
        return BOBBIN_INVALID;
    for (size_t index = 0; index < task->after_count; index++) {
        if (!task->after[index])
            return BOBBIN_INVALID;
        if (!future_is_usable(task->after[index]) && !header_has_ended(task->after[index]))
            return BOBBIN_WRONG_PROCESS;
    }
    return BOBBIN_OK;
}

/* `future` may point into `after`, so it is written only when that has been read. */
static OUT_OF_LINE bobbin_status submit_dependent(bobbin_pool *pool, const bobbin_task *task,
                                                  int64_t deadline, bobbin_future **future)
{
    bobbin_status status = check_dependent(pool, task);
    struct caller caller = {0};
    bobbin_future *header = NULL;
    if (status == BOBBIN_OK) {
        caller = pool_caller(pool);
        int64_t now = UNLIKELY(probes_observing(&pool->probes)) ? os_now() : 0;
        header = dependent_new(&pool->heap, caller.stripe, task, now, future != NULL);
    }
    if (future)
        *future = NULL;
    return status == BOBBIN_OK ? submit_header(pool, caller, task, deadline, header, true, future)
                               : status;
}

static bobbin_status submit_task(bobbin_pool *pool, const bobbin_task *task, int64_t deadline,
                                 bobbin_future **future)
{
    if (task && task->after_count != 0)
        return submit_dependent(pool, task, deadline, future);
    if (future)
        *future = NULL;
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (!task_is_valid(pool, task))
        return BOBBIN_INVALID;
    struct caller caller = pool_caller(pool);
    unsigned parts = task_parts(task);
    int64_t now = UNLIKELY(probes_observing(&pool->probes) || (parts & (HAS_DELAY | HAS_PERIOD)))
                      ? os_now()
                      : 0;
    if (future || task->done || task->release || task->name || task->blocks || (parts & HAS_TIMER))
        return submit_in_header(pool, caller, task, deadline, now, future);

    /* An entry has room for one of a time, a small copy and a group. */
    if (!task->group && (task->arg_size == 0 || (task->arg_size <= ENTRY_COPY_SIZE && now == 0)))
        return submit_in_entry(pool, caller, task, deadline, now);
    const struct entry member = {
        .arg = task->arg, .group = task->group, .run = task->run, .kind = ENTRY_MEMBER};
    if (task->arg_size == 0 && now == 0 && admit_plain_member(pool, caller, &member, deadline))
        return BOBBIN_OK;
    return submit_in_header(pool, caller, task, deadline, now, NULL);
}

static OUT_OF_LINE bobbin_status execute_slowly(bobbin_pool *pool, bobbin_fn *run, void *arg)
{
    if (!pool_is_usable(pool) || !run)
        return pool_is_usable(pool) ? BOBBIN_INVALID : pool_why_unusable(pool);
    int64_t now = probes_observing(&pool->probes) ? os_now() : 0;
    return admit(pool, pool_caller(pool), &(struct entry){.arg = arg, .ready_at = now, .run = run},
                 FOLLOW_POLICY);
}

static OUT_OF_LINE bobbin_status execute_after_miss(bobbin_pool *pool, bobbin_fn *run, void *arg)
{
    return admit_by_ticket(pool, pool_caller(pool), &(struct entry){.arg = arg, .run = run}, true)
               ? BOBBIN_OK
               : execute_slowly(pool, run, arg);
}

bobbin_status bobbin_execute(bobbin_pool *pool, bobbin_fn *run, void *arg)
{
    struct caller caller;
    if (UNLIKELY(!pool_is_usable(pool) || !run || probes_observing(&pool->probes) ||
                 SANITIZER_IS_WATCHING || room_is_known_full(pool) ||
                 !pool_knows_caller(pool, &caller)))
        return execute_slowly(pool, run, arg);
    return LIKELY(admit_by_ticket(pool, caller, &(struct entry){.arg = arg, .run = run}, false))
               ? BOBBIN_OK
               : execute_after_miss(pool, run, arg);
}

bobbin_status bobbin_submit(bobbin_pool *pool, const bobbin_task *task, bobbin_future **future)
{
    return submit_task(pool, task, FOLLOW_POLICY, future);
}

bobbin_status bobbin_submit_within(bobbin_pool *pool, const bobbin_task *task, int64_t timeout,
                                   bobbin_future **future)
{
    return submit_task(pool, task, deadline_in(timeout), future);
}

struct invocation {
    bobbin_pool *pool;
    bobbin_task task;
    bobbin_future *future;
    bobbin_status status;
    int result;
};

static void invocation_carry_out(void *subject)
{
    struct invocation *call = subject;
    call->status = bobbin_submit(call->pool, &call->task, &call->future);
    if (call->status == BOBBIN_OK)
        call->status = bobbin_future_wait(call->future, BOBBIN_FOREVER, &call->result);
}

static void invocation_clean_up(void *call)
{
    bobbin_future_release(((struct invocation *)call)->future);
}

bobbin_status bobbin_invoke(bobbin_pool *pool, bobbin_fn *run, void *arg, int *result)
{
    struct invocation call = {.pool = pool, .task = {.run = run, .arg = arg}};
    /* The task may run on this thread, and exit it. */
    call_finally(invocation_carry_out, invocation_clean_up, &call);
    if (result)
        *result = call.result;
    return call.status;
}
