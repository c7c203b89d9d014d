#include "engine/end.h"

#include "engine/interrupt.h"
#include "engine/ready.h"
#include "engine/room.h"
#include "engine/settle.h"
#include "engine/stack.h"
#include "engine/start.h"
#include "graph/edges.h"
#include "group/plain.h"

static void hand_over(struct task_list decided, bool may_end_here);

static ALWAYS_INLINE bool task_ran(bobbin_status status)
{
    return status == BOBBIN_OK || status == BOBBIN_FAILED || status == BOBBIN_THREAD_EXITED;
}

static ALWAYS_INLINE void count_run(const struct frame *frame, bobbin_status status)
{
    if (UNLIKELY(frame->runner == RUNNER_SUBMITTER))
        return;
    count_one(frame->effects.caller, COUNT_COMPLETED);
    if (UNLIKELY(status != BOBBIN_OK))
        count_one(frame->effects.caller, COUNT_FAILED);
}

/* NULL unless the frame's task is that worker's own. */
static ALWAYS_INLINE struct worker *worker_between_tasks(const struct frame *frame)
{
    return frame->runner == RUNNER_WORKER ? this_thread()->worker : NULL;
}

static ALWAYS_INLINE void worker_become_free(struct worker *worker)
{
    idle_become_free(&worker->pool->idle, worker);
    room_note_progress(worker->pool, 1);
}

/* Whoever is waiting for this task will probably submit again at once, and would wake a second
 * worker unless this one counted as searching. No callback may stand between this and its search.
 */
static ALWAYS_INLINE bool should_search_early(struct worker *worker, const bobbin_future *header,
                                              bobbin_status status)
{
    return worker->streak == 1 && !header->release &&
           !(header->parts & (HAS_MEMBERSHIP | HAS_TIMER)) && status != BOBBIN_THREAD_EXITED &&
           !window_is_open(worker->taker.last_ticket + 1);
}

/* It need not count as free unless somebody can see the end, and a `release` may take long. */
static ALWAYS_INLINE void worker_finish_task(struct worker *worker, bobbin_future *header,
                                             bobbin_status status)
{
    if (!header_has_handle(header) && !(header->parts & HAS_MEMBERSHIP))
        return;
    if (should_search_early(worker, header, status)) {
        idle_start_searching(&worker->pool->idle, worker, ACTIVITY_FINISHING);
        room_note_progress(worker->pool, 1);
    } else {
        worker_become_free(worker);
    }
}

/* The next member of a serial group can skip an empty queue, if nobody would get a new thread for
 * want of this one. */
static bool may_run_successor(struct worker *worker, const bobbin_future *member,
                              bobbin_status status)
{
    struct queue *queue = &worker->pool->queue;
    return status == BOBBIN_OK && !worker->is_exiting && !member->release &&
           header_group(member)->limit == 1 && !list_is_empty(&header_group(member)->held) &&
           worker->streak % MOST_TASKS_IN_A_ROW != 0 && queue_flow(queue) == FLOW_OPEN &&
           load_relaxed(&queue->least_pass) != PASS_NOBODY &&
           !queue_has_work_at(queue, worker->caller.stripe);
}

static enum remains end_member(struct frame *frame, struct worker *worker, bobbin_future *member)
{
    bobbin_status status = (bobbin_status)frame->status;
    bobbin_group *group = header_group(member);
    bobbin_future *successor = NULL;
    heap_prefetch_free(member);
    group_lock(group);
    bool goes_on = worker && may_run_successor(worker, member, status);
    enum remains remains =
        member_end(member, status, frame->result, goes_on ? &successor : NULL, &frame->effects);
    group_finish_and_unlock(group, &frame->effects);
    if (successor)
        worker_run_next(worker, successor);
    return remains;
}

static ALWAYS_INLINE void header_free_with_reference(bobbin_future *header)
{
    bobbin_group *group = header->parts & HAS_GROUP_REFERENCE ? header_group(header) : NULL;
    header_free(header);
    if (group)
        group_unref(group);
}

static ALWAYS_INLINE void end_unowned(struct frame *frame, bobbin_future *header)
{
    if (header->release)
        task_list_append(&frame->effects.unowned, header);
    else
        header_free_with_reference(header);
}

static OUT_OF_LINE void end_dependencies(struct frame *frame, struct worker *worker,
                                         bobbin_future *source)
{
    heap_prefetch_free(source);
    struct task_list decided = dependents_decide(source, ready_note_edge);
    if (header_drop_dependents(source))
        end_unowned(frame, source);
    ready_move_on(frame->pool, worker, &decided, true, &frame->effects);
    if (UNLIKELY(decided.first))
        hand_over(decided, false);
}

static ALWAYS_INLINE void end_after_done(struct frame *frame)
{
    bobbin_future *header = frame->task;
    bobbin_status status = (bobbin_status)frame->status;
    struct worker *worker = worker_between_tasks(frame);
    frame->stage = STAGE_NONE;
    if (UNLIKELY(header->parts & HAS_SOURCES))
        sources_leave(header, task_ran(status));
    if (worker)
        worker_finish_task(worker, header, status);
    if (LIKELY(task_ran(status))) {
        count_run(frame, status);
    } else {
        struct entry task = entry_for_header(header);
        probe_drop(&frame->pool->probes, frame->effects.caller, &task, status);
    }
    if (header->parts & HAS_TIMER)
        timers_disarm(&frame->pool->timers, header);
    frame->task = NULL;
    frame->group = NULL;
    enum remains remains = header->parts & HAS_MEMBERSHIP
                               ? end_member(frame, worker, header)
                               : header_end(header, status, frame->result);
    if (remains == REMAINS_HEADER)
        end_unowned(frame, header);
    else if (UNLIKELY(remains == REMAINS_DEPENDENTS))
        end_dependencies(frame, worker, header);
}

ALWAYS_INLINE void end_task(struct frame *frame, bobbin_status status, int result)
{
    bobbin_future *header = frame->task;
    frame->status = (uint8_t)status;
    frame->result = result;
    if (header->done) {
        frame->stage = STAGE_DONE;
        header->done(header->arg, status, result);
        /* In the child of a fork() that it made, the task is not this process's to end. */
        if (!pool_is_usable(frame->pool))
            return;
    }
    end_after_done(frame);
}

static OUT_OF_LINE void end_plain_members(bobbin_group *group, size_t count, bobbin_status status,
                                          int result, struct effects *effects)
{
    if (status == BOBBIN_OK && plain_try_to_leave(group, count))
        return;
    group_lock(group);
    group_note_plain_ending(group, status, result, effects);
    plain_leave(group, count);
    group_signal_end(group, effects);
    group_finish_and_unlock(group, effects);
}

static void end_answered(struct group_result *answered);

/* The releases pair with the acquires in owed_by: a count that finds nothing owed finds it paid. */
OUT_OF_LINE void worker_pay_group(struct worker *worker)
{
    bobbin_group *group = load_relaxed(&worker->owed_to);
    unsigned count = load_relaxed(&worker->owed);
    struct effects effects = effects_none(worker->caller);
    store_relaxed(&worker->owed, OWED_IS_BEING_PAID);
    end_plain_members(group, count, BOBBIN_OK, 0, &effects);
    assert(!(effects.flags & ~(unsigned)EFFECT_ANSWERS) && !effects.dropped.first &&
           !effects.unowned.first);
    store_release(&worker->owed_to, NULL);
    store_release(&worker->owed, 0);
    end_answered(effects.answered);
}

ALWAYS_INLINE void end_bare_task(struct frame *frame, bobbin_status status, int result)
{
    bobbin_group *group = frame->group;
    count_run(frame, status);
    if (LIKELY(!group))
        return;
    frame->group = NULL;
    struct worker *worker = worker_between_tasks(frame);
    if (LIKELY(worker && status == BOBBIN_OK)) {
        /* For owed_by, as above, and so that a count sees what the member did. */
        store_release(&worker->owed_to, group);
        store_release(&worker->owed, load_relaxed(&worker->owed) + 1);
        return;
    }
    if (worker)
        worker_become_free(worker);
    if (worker && load_relaxed(&worker->owed_to))
        worker_pay_group(worker);
    end_plain_members(group, 1, status, result, &frame->effects);
}

void drop_entry(bobbin_pool *pool, struct entry *task, bobbin_status why, struct effects *effects)
{
    if (task->kind == ENTRY_HEADER) {
        effects_drop(effects, task->header, why);
        return;
    }
    probe_drop(&pool->probes, effects->caller, task, why);
    if (task->kind == ENTRY_MEMBER)
        end_plain_members(task->group, 1, why, 0, effects);
}

struct removal {
    bobbin_pool *pool;
    bool (*match)(void *context, const bobbin_task *task);
    void *context;
    bobbin_status why;
    struct effects *effects;
    struct entry *members; /* they wait in their blocks until the lanes are unlocked */
};

static bool remove_if_matched(void *subject, struct entry *task, struct entry *in_block)
{
    struct removal *removal = subject;
    bobbin_task shown = entry_task(task);
    if (removal->match && !removal->match(removal->context, &shown))
        return false;
    if (!in_block || task->kind != ENTRY_MEMBER) {
        drop_entry(removal->pool, task, removal->why, removal->effects);
        return true;
    }
    block_pin(block_of(in_block));
    in_block->next = removal->members;
    removal->members = in_block;
    return true;
}

size_t drop_queued(bobbin_pool *pool, bool (*match)(void *, const bobbin_task *), void *context,
                   bobbin_status why, struct effects *effects)
{
    struct removal removal = {pool, match, context, why, effects, NULL};
    size_t count = queue_filter(&pool->queue, remove_if_matched, &removal);
    while (removal.members) {
        struct entry *in_block = removal.members;
        struct entry member = {.group = in_block->group, .kind = ENTRY_MEMBER};
        removal.members = in_block->next;
        lane_let_go(block_of(in_block), BLOCK_ONE_PIN);
        drop_entry(pool, &member, why, effects);
    }
    if (count != 0)
        effects->flags |= EFFECT_ROOM;
    return count;
}

/* If there is no thread and none can be had, ending the tasks is better than leaving their waiters.
 */
static OUT_OF_LINE void settle_queued_tasks(bobbin_pool *pool, struct effects *effects)
{
    pool_lock(pool);
    bool started = start_threads_for_backlog(pool);
    while (roster_threads(&pool->roster) == 0 && pool->roster.starting != 0) {
        await_start(pool);
        started = start_threads_for_backlog(pool);
    }
    bool is_stranded =
        !started && roster_threads(&pool->roster) == 0 && pool_state(pool) < BOBBIN_STATE_STOP;
    if (is_stranded)
        drop_queued(pool, NULL, NULL, BOBBIN_NO_RESOURCES, effects);
    settle_and_unlock(pool);
}

static OUT_OF_LINE void carry_out_flags(bobbin_pool *pool, struct effects *effects)
{
    unsigned flags = effects->flags;
    effects->flags = flags & EFFECT_INTERRUPT;
    if (flags & EFFECT_ANSWERS) {
        struct group_result *answered = effects->answered;
        effects->answered = NULL;
        end_answered(answered);
    }
    if (flags & EFFECT_HELPERS)
        ready_wake_helpers(pool);
    if (flags & EFFECT_SETTLE)
        settle_queued_tasks(pool, effects);
    if (flags & EFFECT_ROOM)
        room_note_change(pool);
    if (flags & EFFECT_RECONSIDER) {
        pool_lock(pool);
        room_wake_all(pool);
        pool_unlock(pool);
    }
    /* The flag stays meanwhile, in case a listener makes the thread exit. */
    if (flags & EFFECT_INTERRUPT)
        interrupt_cancelled_tasks(pool);
    effects->flags &= ~(unsigned)EFFECT_INTERRUPT;
}

/* The list holds a handle to each orphan. False if another thread has adopted it. */
static bool take_back_orphan(struct frame *frame, bobbin_future *header)
{
    if (frame->last_orphan == header)
        frame->last_orphan = NULL;
    bool adopted = header_adopt(header);
    if (header_drop_handle(header))
        task_list_append(&frame->effects.unowned, header);
    return adopted;
}

static void end_dropped(struct frame *frame, bobbin_future *header)
{
    uint8_t runner = frame->runner;
    frame->runner = RUNNER_NONE;
    frame->task = header;
    frame->group = header_group(header);
    end_task(frame, (bobbin_status)header->drop_status, 0);
    frame->runner = runner;
}

static void end_next_dropped(struct frame *frame)
{
    bobbin_future *header = task_list_pop(&frame->effects.dropped);
    if (LIKELY(!frame->last_orphan) || take_back_orphan(frame, header))
        end_dropped(frame, header);
}

static void release_next(struct frame *frame)
{
    bobbin_future *header = task_list_pop(&frame->effects.unowned);
    frame->released = header;
    frame->stage = STAGE_RELEASE;
    if (header->release)
        header->release(header->arg);
    frame->stage = STAGE_NONE;
    if (pool_is_usable(frame->pool))
        header_free_with_reference(header);
}

static OUT_OF_LINE void frame_carry_out(struct frame *frame)
{
    while (effects_remain(&frame->effects) && pool_is_usable(frame->pool)) {
        if (frame->effects.flags != 0)
            carry_out_flags(frame->pool, &frame->effects);
        else if (frame->effects.unowned.first)
            release_next(frame);
        else
            end_next_dropped(frame);
    }
}

ALWAYS_INLINE void frame_finish(struct frame *frame)
{
    if (UNLIKELY(effects_remain(&frame->effects)))
        frame_carry_out(frame);
}

void frame_recover(struct frame *frame)
{
    if (!pool_is_usable(frame->pool))
        return;
    if (UNLIKELY(frame->stage != STAGE_NONE))
        this_thread()->must_not_exit = true;
    if (frame->stage == STAGE_DONE)
        end_after_done(frame);
    else if (frame->stage == STAGE_RELEASE)
        header_free_with_reference(frame->released);
    frame->stage = STAGE_NONE;
    frame_finish(frame);
}

ALWAYS_INLINE struct effects effects_begin(bobbin_pool *pool)
{
    struct caller caller = pool_caller(pool);
    count_enter(pool_tasks_in_calls(pool, caller));
    return effects_none(caller);
}

struct effects_call {
    struct frame frame;
    bobbin_pool *pool;
    struct effects *effects;
};

static void effects_call_begin(void *subject)
{
    struct effects_call *call = subject;
    frame_push(&call->frame, call->pool, call->effects->caller);
    call->frame.effects = *call->effects;
    if (call->effects->adopted)
        end_dropped(&call->frame, call->effects->adopted);
    frame_finish(&call->frame);
}

static void effects_call_end(void *subject)
{
    struct effects_call *call = subject;
    frame_recover(&call->frame);
    frame_pop(&call->frame);
    call->effects->requeued = call->frame.effects.requeued;
    if (pool_is_usable(call->pool))
        pool_leave(call->pool, pool_tasks_in_calls(call->pool, call->effects->caller));
}

/* One task that has no callback, as from most cancels. */
static bool effects_call_nothing(const struct effects *effects)
{
    bobbin_future *header = effects->dropped.first;
    return !(effects->flags & ~(unsigned)EFFECT_ROOM) && !effects->unowned.first &&
           !effects->adopted &&
           (!header || (!task_list_next(header) && !header_has_dependents(header) &&
                        !header->done && !header->release && !(header->parts & HAS_MEMBERSHIP)));
}

void effects_end(bobbin_pool *pool, struct effects *effects)
{
    struct effects_call call;
    call.pool = pool;
    call.effects = effects;
    if (effects_call_nothing(effects)) {
        effects_call_begin(&call);
        effects_call_end(&call);
    } else {
        call_nested(effects_call_begin, effects_call_end, &call, false);
    }
}

/* One pool's share of a hand-over. */
struct handing {
    bobbin_pool *pool;
    struct effects effects;
    struct task_list rest;
    bool may_end_here;
};

static void hand_over_rest(void *subject)
{
    struct handing *handing = subject;
    /* No callback is called until every pool has its tasks, and the threads for them. */
    if (handing->effects.flags != 0 && handing->rest.first)
        carry_out_flags(handing->pool, &handing->effects);
    if (handing->rest.first)
        hand_over(handing->rest, handing->may_end_here);
}

static void hand_over_end(void *subject)
{
    struct handing *handing = subject;
    if (pool_is_usable(handing->pool))
        effects_end(handing->pool, &handing->effects);
}

/* Moves on decided tasks, at least one, of pools that the caller may have nothing to do with. It
 * nests once for each pool, and only the last may have its skipped tasks ended here. */
static void hand_over(struct task_list decided, bool may_end_here)
{
    bobbin_pool *pool = pool_owning(decided.first);
    struct handing handing = {pool, effects_begin(pool), decided, may_end_here};
    ready_move_on(pool, NULL, &handing.rest, may_end_here && ready_are_all_of(pool, &decided),
                  &handing.effects);
    call_finally(hand_over_rest, hand_over_end, &handing);
}

/* The caller has decided it, and has a handle. Returns the tasks that this has decided in turn. */
static struct task_list promise_end(bobbin_future *header, bobbin_status status, int result)
{
    if (header_end(header, status, result) != REMAINS_DEPENDENTS)
        return (struct task_list){0};
    struct task_list decided = dependents_decide(header, ready_note_edge);
    header_drop_dependents(header);
    return decided;
}

static struct task_list promise_end_and_let_go(bobbin_promise *promise, bobbin_status status,
                                               int result)
{
    struct task_list decided = {0};
    if (header_decide(&promise->header))
        decided = promise_end(&promise->header, status, result);
    if (header_drop_handle(&promise->header))
        promise_free(promise);
    return decided;
}

/* A `done` may end the next promise of a chain, so only the outermost call ends skipped tasks. */
static void hand_over_for_user(struct task_list decided)
{
    if (decided.first)
        hand_over(decided, this_thread()->nesting == 0);
}

void promise_keep(bobbin_promise *promise, bobbin_status status, int result)
{
    hand_over_for_user(promise_end_and_let_go(promise, status, result));
}

bool promise_cancel(bobbin_promise *promise)
{
    if (!header_decide(&promise->header))
        return false;
    hand_over_for_user(promise_end(&promise->header, BOBBIN_CANCELLED, 0));
    return true;
}

static void end_answered(struct group_result *answered)
{
    while (answered) {
        struct group_result answer = *answered;
        struct task_list decided = promise_end_and_let_go(
            CONTAINER_OF(answered, bobbin_promise, answer), answer.status, answer.result);
        if (decided.first)
            hand_over(decided, false);
        answered = answer.next;
    }
}

static void call_release(void *subject)
{
    bobbin_future *header = subject;
    header->release(header->arg);
}

static void free_released(void *header)
{
    if (pool_is_usable(pool_owning(header)))
        header_free_with_reference(header);
}

void header_dispose(bobbin_future *header)
{
    if (UNLIKELY(header->parts & IS_PROMISE))
        promise_free(promise_of(header));
    else if (header->release)
        call_nested(call_release, free_released, header, false);
    else
        header_free_with_reference(header);
}

static void orphan(bobbin_future *header)
{
    bobbin_group *group = header_group(header);
    header_add_handle(header);
    if (group) {
        group_lock(group);
        member_orphan(header);
        group_unlock(group);
    } else {
        header_move(header, PLACE_ORPHANED);
    }
    header_signal(header);
}

void orphan_dropped_tasks(void)
{
    for (struct frame *frame = this_thread()->frame; frame; frame = frame->outer) {
        bobbin_future *next =
            frame->last_orphan ? task_list_next(frame->last_orphan) : frame->effects.dropped.first;
        bool has_orphans = next && pool_is_usable(frame->pool);
        for (; has_orphans && next; next = task_list_next(next)) {
            orphan(next);
            frame->last_orphan = next;
        }
        /* Some may be waiting for tasks that come after these. */
        if (has_orphans)
            ready_wake_helpers(frame->pool);
        /* Only the innermost frame drops tasks, so a deep stack is walked once. */
        if (frame->outer_have_orphaned)
            return;
        frame->outer_have_orphaned = true;
    }
}
