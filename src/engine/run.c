#include "engine/run.h"

#include "engine/blocking.h"
#include "engine/end.h"
#include "engine/interrupt.h"
#include "engine/room.h"
#include "engine/settle.h"
#include "engine/stack.h"
#include "graph/edges.h"

/* A group lets go of its blocks as it hears of ends, and would otherwise do it all at the last. A
 * model checker asks for fewer. */
#ifndef MOST_OWED
#define MOST_OWED 128
#endif

/* BOBBIN_OK, unless it was queued only to be ended, or a timeout or a shutdown came before it was
 * taken. */
static ALWAYS_INLINE bobbin_status why_too_late(bobbin_pool *pool, const bobbin_future *header)
{
    if ((header->parts & HAS_SOURCES) && header->drop_status != BOBBIN_OK)
        return (bobbin_status)header->drop_status;
    if ((header->parts & HAS_TIMEOUT) && os_now() >= header_details(header)->timer.at)
        return BOBBIN_EXPIRED;
    return (header->parts & HAS_PERIOD) && pool_state(pool) != BOBBIN_STATE_RUNNING
               ? BOBBIN_SHUTDOWN
               : BOBBIN_OK;
}

/* Schedules the next run of a periodic task, or else ends it. */
static OUT_OF_LINE void end_periodic_run(struct frame *frame, int result)
{
    bobbin_future *header = frame->task;
    struct timers *timers = &frame->pool->timers;
    bobbin_group *group = frame->group;
    task_lock(timers, HAS_TIMER, group);
    bobbin_status status = timers_repeat(timers, header, result, &frame->effects);
    task_unlock(timers, HAS_TIMER, group);
    if (status != BOBBIN_OK) {
        end_task(frame, status, status == BOBBIN_FAILED ? result : 0);
        return;
    }
    frame->task = NULL;
    frame->group = NULL;
}

static ALWAYS_INLINE void end_run(struct frame *frame, bobbin_future *header, bobbin_status status,
                                  int result)
{
    frame->stage = STAGE_NONE;
    if (!header)
        end_bare_task(frame, status, result);
    else if (UNLIKELY(header->parts & HAS_PERIOD) && status != BOBBIN_THREAD_EXITED)
        end_periodic_run(frame, result);
    else
        end_task(frame, status, result);
}

static OUT_OF_LINE void member_start(struct frame *frame)
{
    member_note_start(frame->task, &frame->effects);
    /* What it has let in must not wait for a thread until this one has run. */
    if (frame->effects.flags != 0 || frame->effects.dropped.first) {
        struct effects effects = effects_begin(frame->pool);
        effects.flags = frame->effects.flags;
        effects.dropped = frame->effects.dropped;
        frame->effects = effects_none(effects.caller);
        effects_end(frame->pool, &effects);
    }
}

static ALWAYS_INLINE void enter_run(struct frame *frame, bobbin_future *header, struct entry *task)
{
    bobbin_pool *pool = frame->pool;
    frame->stage = STAGE_RUN;
    if (header && (header->parts & HAS_MEMBERSHIP))
        member_start(frame);
    if (UNLIKELY(probes_observing(&pool->probes))) {
        struct worker *worker = own_worker(pool);
        probe_begin(&frame->probe, &pool->probes, worker ? &worker->probe : NULL, task,
                    frame->runner == RUNNER_WORKER);
        if (frame->group)
            probe_note_group(&frame->probe, frame->group, frame->group->limit);
    }
    if (header && UNLIKELY(header->parts & RUN_BLOCKS))
        frame_begin_block(frame);
}

static ALWAYS_INLINE void leave_run(struct frame *frame, bobbin_future *header,
                                    bobbin_status status)
{
    frame_end_blocks(frame, UINT_MAX);
    if (UNLIKELY(frame->probe.observing))
        probe_end(&frame->probe, &frame->pool->probes, status, frame->has_forked);
    if (header && (header->parts & HAS_MEMBERSHIP))
        member_note_stop(header);
    listener_stop(&frame->on_cancel);
}

static OUT_OF_LINE void call_before_hook(struct frame *frame, struct entry *task)
{
    const bobbin_hooks *hooks = &frame->pool->config.hooks;
    bobbin_task shown = entry_task(task);
    frame->stage = STAGE_BEFORE_HOOK;
    hooks->before_task(hooks->context, &shown);
}

static OUT_OF_LINE void call_after_hook(struct frame *frame, struct entry *task, int result)
{
    const bobbin_hooks *hooks = &frame->pool->config.hooks;
    bobbin_task shown = entry_task(task);
    frame->stage = STAGE_AFTER_HOOK;
    frame->result = result;
    hooks->after_task(hooks->context, &shown, result);
}

static ALWAYS_INLINE bobbin_status status_of(int result)
{
    return result == 0 ? BOBBIN_OK : BOBBIN_FAILED;
}

/* False if the task forked and this is the child, where it is not this process's to end. */
static ALWAYS_INLINE bool run_task(struct frame *frame, struct entry *task, bobbin_future *header,
                                   enum runner runner)
{
    bobbin_pool *pool = frame->pool;
    const bobbin_hooks *hooks = &pool->config.hooks;
    bool is_hooked = runner <= RUNNER_HELPER;
    frame->task = header;
    frame->group = header ? header_group(header) : task->kind == ENTRY_MEMBER ? task->group : NULL;
    bobbin_status too_late =
        header && UNLIKELY(header->parts & (HAS_TIMER | HAS_SOURCES)) && runner != RUNNER_SUBMITTER
            ? why_too_late(pool, header)
            : BOBBIN_OK;
    if (UNLIKELY(too_late != BOBBIN_OK)) {
        end_task(frame, too_late, 0);
    } else {
        if (is_hooked && UNLIKELY(hooks->before_task))
            call_before_hook(frame, task);
        if (header && UNLIKELY(header->parts & HAS_SOURCES))
            dependents_prefetch(header);
        enter_run(frame, header, task);
        int result = task->run(header ? header->arg : entry_arg(task));
        if (!pool_is_usable(pool))
            return false;
        leave_run(frame, header, status_of(result));
        if (is_hooked && UNLIKELY(hooks->after_task))
            call_after_hook(frame, task, result);
        end_run(frame, header, status_of(result), result);
    }
    frame_finish(frame);
    frame_close_forks(frame);
    return pool_is_usable(pool);
}

ALWAYS_INLINE bool run_own_task(struct worker *worker, struct frame *frame)
{
    struct entry *task = &worker->task;
    bobbin_group *owed_to = load_relaxed(&worker->owed_to);
    if (UNLIKELY(owed_to) && (task->kind != ENTRY_MEMBER || task->group != owed_to ||
                              load_relaxed(&worker->owed) == MOST_OWED))
        worker_pay_group(worker);
    /* The same twice, so that tasks with no header get a copy that never asks about one. */
    if (LIKELY(task->kind != ENTRY_HEADER))
        return run_task(frame, task, NULL, RUNNER_WORKER);
    return run_task(frame, task, task->header, RUNNER_WORKER);
}

void run_recover(struct frame *frame)
{
    if (!pool_is_usable(frame->pool))
        return;
    if (UNLIKELY(frame->stage != STAGE_NONE))
        this_thread()->must_not_exit = true;
    if (frame->stage == STAGE_RUN)
        leave_run(frame, frame->task, BOBBIN_THREAD_EXITED);
    if (frame->stage == STAGE_RUN || frame->stage == STAGE_BEFORE_HOOK)
        end_run(frame, frame->task, BOBBIN_THREAD_EXITED, 0);
    else if (frame->stage == STAGE_AFTER_HOOK)
        end_run(frame, frame->task, status_of(frame->result), frame->result);
    frame_recover(frame);
}

void run_abandon(struct frame *frame, struct entry *task)
{
    frame->task = entry_header(task);
    frame->group = entry_group(task);
    frame->stage = STAGE_BEFORE_HOOK;
    run_recover(frame);
}

struct nested_run {
    struct frame frame;
    bobbin_pool *pool;
    struct entry *task;
    enum runner runner;
    os_fp_mode outer_fp_mode;
    unsigned outer_blocks;
};

static void nested_run_begin(void *subject)
{
    struct nested_run *run = subject;
    const struct worker *worker = own_worker(run->pool);
    run->outer_blocks = blocks_suspend();
    frame_push(&run->frame, run->pool, pool_caller(run->pool));
    run->frame.runner = (uint8_t)run->runner;
    run->outer_fp_mode = fp_mode_switch(worker ? worker->fp_mode : run->pool->fp_mode);
    /* In the child of a fork(), a worker has no pool to go back to. */
    if (!run_task(&run->frame, run->task, entry_header(run->task), run->runner) &&
        run->runner == RUNNER_HELPER)
        os_thread_exit();
}

static void nested_run_end(void *subject)
{
    struct nested_run *run = subject;
    run_recover(&run->frame);
    fp_mode_switch(run->outer_fp_mode);
    frame_pop(&run->frame);
    blocks_resume(run->outer_blocks);
    if (run->runner != RUNNER_HELPER && pool_is_usable(run->pool))
        pool_leave(run->pool, pool_tasks_in_calls(run->pool, run->frame.effects.caller));
}

void run_nested(bobbin_pool *pool, struct entry *task, enum runner runner)
{
    struct nested_run run;
    run.pool = pool;
    run.task = task;
    run.runner = runner;
    if (runner != RUNNER_SUBMITTER)
        room_note_change(pool);
    call_nested(nested_run_begin, nested_run_end, &run, true);
}
