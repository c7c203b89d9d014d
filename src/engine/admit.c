#include "engine/admit.h"

#include "core/deadline.h"
#include "engine/end.h"
#include "engine/room.h"
#include "engine/run.h"
#include "engine/settle.h"
#include "engine/stack.h"
#include "engine/stall.h"
#include "engine/start.h"
#include "group/plain.h"

/* What a submit must do next. */
enum step {
    STEP_DONE,
    STEP_REFUSE,
    STEP_RUN_HERE,
    STEP_DROP,      /* the new task */
    STEP_CARRY_OUT, /* the effects, for which it has entered `tasks_in_calls` */
    STEP_TAKE_POOL_LOCK,
    STEP_START_TIMER_THREAD,
    STEP_START_ANY_WORKER, /* so that the task has one to wait for */
    STEP_START_OWN_WORKER,
    STEP_ASK_HOOK,
    STEP_AWAIT_ROOM,
    STEP_AWAIT_WINDOW
};

/* What only a submit that holds the pool's lock needs. */
struct negotiation {
    bool out_of_threads;
    bool has_own_policy; /* the `saturated` hook has picked `policy` */
    bool has_waited;
    bool has_window_place;
    bool closes_cycle;
    bool must_settle;
    bobbin_policy policy;
    int64_t wait_until;
    struct worker *new_worker;
    struct waiter for_room, for_window;

    struct taker taker;
    struct draw draw; /* of a queued task that makes way for the new one */
    struct entry victim;
    bobbin_status why_dropped;
};

struct submission {
    bobbin_pool *pool;
    struct entry *task;
    bobbin_future *header; /* these three are 0 if it has none */
    bobbin_group *group;
    unsigned parts;
    bobbin_status refusal;
    int64_t deadline;
    struct effects effects;
    struct negotiation *locked; /* NULL without the pool's lock */
};

static ALWAYS_INLINE enum pass pass_of(bobbin_pool *pool, struct caller caller, int64_t deadline)
{
    bool would_wait_for_ever = deadline == FOLLOW_POLICY || deadline == BOBBIN_FOREVER;
    return caller.stripe < pool->worker_stripes && would_wait_for_ever ? PASS_OWN_CODE : PASS_NONE;
}

ALWAYS_INLINE bool admit_by_ticket(bobbin_pool *pool, struct caller caller,
                                   const struct entry *task, bool has_missed)
{
    enum pass pass = pass_of(pool, caller, FOLLOW_POLICY);
    struct reservation reservation =
        has_missed ? queue_reserve_slowly(&pool->queue, caller.stripe, pass, 0)
                   : queue_try_reserve(&pool->queue, caller.stripe, pass);
    if (UNLIKELY(!reservation.entry))
        return false;
    count_one(caller, COUNT_ACCEPTED);
    dispatch_commit(&pool->queue, &pool->idle, reservation, task);
    return true;
}

static OUT_OF_LINE void back_out_of_group(bobbin_pool *pool, struct reservation reservation,
                                          bobbin_group *group)
{
    struct effects effects = effects_begin(pool);
    queue_abandon(reservation);
    group_lock(group);
    plain_leave(group, 1);
    group_signal_end(group, &effects);
    group_finish_and_unlock(group, &effects);
    effects.flags |= EFFECT_ROOM;
    effects_end(pool, &effects);
}

ALWAYS_INLINE bool admit_plain_member(bobbin_pool *pool, struct caller caller,
                                      const struct entry *task, int64_t deadline)
{
    bobbin_group *group = task->group;
    if (pool->queue.is_sorted || load_relaxed(&group->flags) != 0 || room_is_known_full(pool))
        return false;
    plain_prepare(group);
    struct reservation reservation =
        queue_reserve(&pool->queue, caller.stripe, pass_of(pool, caller, deadline), 0);
    if (UNLIKELY(!reservation.entry))
        return false;
    if (UNLIKELY(!plain_join(group, reservation.entry, caller.stripe))) {
        back_out_of_group(pool, reservation, group);
        return false;
    }
    count_one(caller, COUNT_ACCEPTED);
    dispatch_commit(&pool->queue, &pool->idle, reservation, task);
    return true;
}

/* The rules. From here to admit_once, the task's own locks are held. */

static ALWAYS_INLINE enum step refuse(struct submission *submission, bobbin_status why)
{
    submission->refusal = why;
    return STEP_REFUSE;
}

/* No other thread can see the task yet. `next` is where it is about to go. */
static ALWAYS_INLINE void accept_task(struct submission *submission, enum place next)
{
    count_one(submission->effects.caller, COUNT_ACCEPTED);
    if (next == PLACE_HELD)
        member_join_held(submission->header, &submission->effects);
    else if (submission->group)
        member_join(submission->header, next == PLACE_QUEUED || next == PLACE_TAKEN);
    if ((submission->parts & (HAS_TIMER | HAS_SOURCES)) == HAS_TIMEOUT)
        timers_start_timeout(&submission->pool->timers, submission->header);
}

static ALWAYS_INLINE enum step enqueue(struct submission *submission,
                                       struct reservation reservation)
{
    bobbin_pool *pool = submission->pool;
    if (UNLIKELY(!reservation.entry))
        return refuse(submission, BOBBIN_NO_RESOURCES);
    accept_task(submission, PLACE_QUEUED);
    dispatch_commit(&pool->queue, &pool->idle, reservation, submission->task);
    return STEP_DONE;
}

static void accept_taken(struct submission *submission)
{
    accept_task(submission, PLACE_TAKEN);
    if (submission->header)
        header_move(submission->header, PLACE_TAKEN);
}

static enum step drop_newcomer(struct submission *submission, bobbin_status why)
{
    accept_task(submission, PLACE_DROPPED);
    if (submission->header)
        header_move(submission->header, PLACE_TAKEN);
    submission->locked->why_dropped = why;
    return STEP_DROP;
}

/* The pool's own code may be the very thing that room depends on. */
static bool passes_bounds(const struct submission *submission, int64_t deadline)
{
    return deadline == BOBBIN_FOREVER && (called_by_pool(submission->pool) ||
                                          (submission->locked && submission->locked->closes_cycle));
}

static bool must_wait_its_turn(const struct submission *submission)
{
    return submission->group && group_has_queued_predecessor(submission->group);
}

/* On the timer thread it would hold up every timer, its own timeout included. */
static bool caller_can_run_tasks(const bobbin_pool *pool)
{
    return !holds_up_timers(pool) && !(stack_is_low() && called_by_pool(pool));
}

/* With queue_lock too, for these three. STEP_DONE says to queue the task. */

static enum step await_room(struct submission *submission, int64_t deadline)
{
    if (passes_bounds(submission, deadline))
        return STEP_DONE;
    if (deadline_passed(deadline))
        return refuse(submission, BOBBIN_TIMEOUT);
    submission->locked->wait_until = deadline;
    return STEP_AWAIT_ROOM;
}

static enum step follow_policy(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    struct negotiation *locked = submission->locked;
    if (locked->out_of_threads && roster_threads(&pool->roster) == 0)
        return refuse(submission, BOBBIN_NO_RESOURCES);
    if (submission->deadline != FOLLOW_POLICY)
        return await_room(submission, submission->deadline);
    if (pool->config.hooks.saturated && !locked->has_own_policy)
        return STEP_ASK_HOOK;

    bobbin_policy policy = locked->has_own_policy ? locked->policy : pool->config.policy;
    if (policy == BOBBIN_POLICY_BLOCK ||
        (policy == BOBBIN_POLICY_CALLER_RUNS &&
         (pool->lifecycle.paused || must_wait_its_turn(submission) || !caller_can_run_tasks(pool))))
        return await_room(submission, BOBBIN_FOREVER);
    if (!locked->has_own_policy && !locked->out_of_threads &&
        policy != BOBBIN_POLICY_DISCARD_OLDEST && pool_state(pool) == BOBBIN_STATE_RUNNING)
        room_note_full(pool);
    locked->policy = policy;
    if (policy == BOBBIN_POLICY_ABORT)
        return refuse(submission, BOBBIN_REJECTED);
    return policy == BOBBIN_POLICY_CALLER_RUNS ? STEP_RUN_HERE : STEP_DROP;
}

static enum step judge_load(struct submission *submission, struct load *load)
{
    bobbin_pool *pool = submission->pool;
    struct negotiation *locked = submission->locked;
    *load = room_count(pool, &locked->for_room);
    load->out_of_threads = locked->out_of_threads;
    switch (policy_admit(&pool->config, *load)) {
    case ADMIT_QUEUE:
        /* Only as a safeguard: the free worker that makes its place may turn to a fork or a loop.
         */
        if (pool->config.queue_capacity != 0 && load->queued >= pool->config.queue_capacity &&
            load->threads < pool->config.max_threads)
            locked->must_settle = true;
        return STEP_DONE;
    case ADMIT_SATURATED:
        return follow_policy(submission);
    case ADMIT_CORE_THREAD:
    case ADMIT_EXTRA_THREAD:
        break;
    }
    return STEP_START_OWN_WORKER;
}

static enum step admit_by_load(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    struct queue *queue = &pool->queue;
    struct negotiation *locked = submission->locked;
    struct reservation reservation = {0};
    struct load load;
    bool displaces = false;

    queue_lock(queue);
    enum step step = judge_load(submission, &load);
    if (step == STEP_DONE && roster_threads(&pool->roster) == 0)
        step = STEP_START_ANY_WORKER;
    /* If every worker is blocked, settling starts another. The task is accepted even if it cannot.
     */
    locked->must_settle |= roster_counted(&pool->roster) == 0;
    if (step == STEP_DROP && locked->policy == BOBBIN_POLICY_DISCARD_OLDEST &&
        policy_has_waiting_task(load) && queue_would_displace(queue, submission->task->priority)) {
        step = STEP_DONE;
        displaces = true;
    }
    if (step == STEP_DONE)
        reservation = queue_reserve_locked(queue, locked->taker.stripe, submission->task->priority);
    /* Second, so that running out of memory costs no queued task. */
    if (displaces && reservation.entry)
        locked->draw =
            queue_draw_displaced(queue, &locked->taker, reservation.entry, &locked->victim);
    queue_unlock(queue);

    if (step == STEP_DONE)
        return enqueue(submission, reservation);
    if (step == STEP_DROP)
        return drop_newcomer(submission, BOBBIN_DISCARDED);
    if (step == STEP_RUN_HERE) {
        accept_taken(submission);
        count_one(submission->effects.caller, COUNT_CALLER_RAN);
    }
    return step;
}

static enum step hand_to_new_worker(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    struct worker *worker = submission->locked->new_worker;
    submission->locked->new_worker = NULL;
    /* A block may have ended while the thread was being created. */
    bool has_room = roster_counted(&pool->roster) < pool->config.max_threads;
    if (has_room && !must_wait_its_turn(submission) && !pool->lifecycle.paused) {
        accept_taken(submission);
        worker_activate(worker, submission->task);
        return STEP_DONE;
    }
    worker_activate(worker, NULL);
    queue_lock(&pool->queue);
    struct reservation reservation = queue_reserve_locked(
        &pool->queue, submission->effects.caller.stripe, submission->task->priority);
    queue_unlock(&pool->queue);
    return enqueue(submission, reservation);
}

/* For a task that is due now, and that no limit holds back. */
static ALWAYS_INLINE enum step admit_to_start(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    struct caller caller = submission->effects.caller;
    if (submission->locked)
        return submission->locked->new_worker ? hand_to_new_worker(submission)
                                              : admit_by_load(submission);
    struct reservation reservation =
        queue_reserve(&pool->queue, caller.stripe, pass_of(pool, caller, submission->deadline),
                      submission->task->priority);
    return LIKELY(reservation.entry) ? enqueue(submission, reservation) : STEP_TAKE_POOL_LOCK;
}

static ALWAYS_INLINE enum step admit_timed(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    if (roster_threads(&pool->roster) == 0)
        return STEP_START_ANY_WORKER;
    /* With no delay it is queued at once, which can have effects. */
    if (!(submission->parts & HAS_DELAY) && !submission->locked)
        return STEP_TAKE_POOL_LOCK;
    accept_task(submission, PLACE_SCHEDULED);
    timers_schedule(&pool->timers, submission->header, &submission->effects);
    return STEP_DONE;
}

static ALWAYS_INLINE enum step admit_to_wait(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    struct effects *effects = &submission->effects;
    if (roster_threads(&pool->roster) == 0)
        return STEP_START_ANY_WORKER;
    struct lock *gate = gates_enter(&pool->gates, effects->caller.stripe);
    enum step step = STEP_TAKE_POOL_LOCK;
    if (submission->locked || pool_state(pool) == BOBBIN_STATE_RUNNING) {
        accept_task(submission, PLACE_WAITING);
        waiting_begin(&pool->timers, submission->header, effects);
        step = effects->flags != 0 || effects->dropped.first ? STEP_CARRY_OUT : STEP_DONE;
    }
    if (step == STEP_CARRY_OUT)
        count_enter(pool_tasks_in_calls(pool, effects->caller));
    lock_release(gate);
    return step;
}

/* How long a submit waits at a full window, or FOLLOW_POLICY if it is rejected. */
static int64_t window_deadline(const struct submission *submission)
{
    bobbin_policy policy = (bobbin_policy)load_relaxed(&submission->pool->policy);
    /* The submitter to a group that collects is often the collector, and would wait for itself. */
    bool blocks = (policy == BOBBIN_POLICY_BLOCK || policy == BOBBIN_POLICY_CALLER_RUNS) &&
                  submission->group->collect == BOBBIN_COLLECT_NONE;
    return submission->deadline == FOLLOW_POLICY && blocks ? BOBBIN_FOREVER : submission->deadline;
}

static OUT_OF_LINE enum step meet_full_window(struct submission *submission)
{
    int64_t deadline = window_deadline(submission);
    if (passes_bounds(submission, deadline))
        return STEP_DONE;
    if (deadline == FOLLOW_POLICY)
        return refuse(submission, BOBBIN_REJECTED);
    if (deadline_passed(deadline))
        return refuse(submission, BOBBIN_TIMEOUT);
    if (submission->locked)
        submission->locked->wait_until = deadline;
    return STEP_AWAIT_WINDOW;
}

/* STEP_DONE if the group has no objection. */
static ALWAYS_INLINE enum step check_group(struct submission *submission)
{
    bobbin_group *group = submission->group;
    const struct negotiation *locked = submission->locked;
    /* Its destroy has not waited for a submitter that was blocked. */
    bool is_too_late =
        group->closed &&
        ((submission->parts & HAS_PERIOD) ||
         (locked && !stack_has(NULL, group, SIZE_MAX) && (locked->has_waited || group->finished)));
    if (UNLIKELY(group_has_flag(group, GROUP_IS_CANCELLED) || is_too_late))
        return refuse(submission, BOBBIN_CANCELLED);
    /* Only a submit that has the pool's lock is sure to carry out effects. */
    if (UNLIKELY(group_has_flag(group, GROUP_IS_FOLLOWED)) && !locked)
        return STEP_TAKE_POOL_LOCK;
    if (locked && locked->has_window_place)
        return STEP_DONE;
    size_t ahead = locked ? wait_queue_ahead_of(&group->window_waiters, &locked->for_window)
                          : group->window_waiters.length;
    return UNLIKELY(group_window_is_full(group, ahead)) ? meet_full_window(submission) : STEP_DONE;
}

static bool drain_accepts(const struct submission *submission)
{
    const bobbin_pool *pool = submission->pool;
    bool would_be_dropped =
        (submission->parts & HAS_PERIOD) ||
        ((submission->parts & HAS_DELAY) && pool->config.drop_delayed_on_shutdown);
    return pool->lifecycle.draining && called_by_pool(pool) && !would_be_dropped;
}

static ALWAYS_INLINE enum step admit_once(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    unsigned parts = submission->parts;
    /* A shutdown takes the task's locks after it has changed the state. The queue has its rules. */
    if (UNLIKELY(pool_state(pool) != BOBBIN_STATE_RUNNING)) {
        if (submission->locked && !drain_accepts(submission))
            return refuse(submission, BOBBIN_SHUTDOWN);
        if (!submission->locked && (parts & (HAS_TIMER | HAS_MEMBERSHIP)))
            return STEP_TAKE_POOL_LOCK;
    }
    enum step step = submission->group ? check_group(submission) : STEP_DONE;
    if (step != STEP_DONE)
        return step;
    if ((parts & HAS_TIMER) && !pool->timers.has_thread)
        return STEP_START_TIMER_THREAD;
    if (parts & HAS_SOURCES)
        return admit_to_wait(submission);
    if (parts & (HAS_DELAY | HAS_PERIOD))
        return admit_timed(submission);
    if ((parts & HAS_TIMEOUT) && header_details(submission->header)->interval < 0)
        return submission->locked ? drop_newcomer(submission, BOBBIN_EXPIRED) : STEP_TAKE_POOL_LOCK;
    if (submission->group && !group_lets_through(submission->group)) {
        accept_task(submission, PLACE_HELD);
        return STEP_DONE;
    }
    return admit_to_start(submission);
}

/* The steps. Each begins and ends with the pool's lock. */

/* With the group's lock: a submitter keeps its place in the window while it sees to the pool. */
static void update_window_place(struct submission *submission, enum step step)
{
    bobbin_group *group = submission->group;
    struct negotiation *locked = submission->locked;
    if (step == STEP_AWAIT_WINDOW) {
        bool has_joined = wait_queue_join(&group->window_waiters, &locked->for_window);
        if (wait_queue_ahead_of(&group->window_waiters, &locked->for_window) == 0)
            group->window_batches = has_joined;
        if (has_joined && group->window_batches)
            locked->wait_until = time_earlier(locked->wait_until, deadline_in(BATCH_TIMEOUT));
        return;
    }
    bool keeps_place = step > STEP_TAKE_POOL_LOCK;
    group->reserved += (unsigned)keeps_place - (unsigned)locked->has_window_place;
    locked->has_window_place = keeps_place;
    if (wait_queue_ahead_of(&group->window_waiters, &locked->for_window) == 0)
        group->window_batches = false;
    wait_queue_leave(&group->window_waiters, &locked->for_window);
    group_signal_window(group);
}

/* With the group's lock. A member that the submitter runs needs no helper. */
static void tell_followers(struct submission *submission, enum step step)
{
    if ((step != STEP_DONE && step != STEP_CARRY_OUT) ||
        !group_has_flag(submission->group, GROUP_IS_FOLLOWED))
        return;
    group_set_flag(submission->group, GROUP_IS_FOLLOWED, false);
    submission->effects.flags |= EFFECT_HELPERS;
}

static void await_signal(struct submission *submission, struct waiter *waiter, uint32_t epoch,
                         bool is_untimed, int64_t until)
{
    bobbin_pool *pool = submission->pool;
    struct negotiation *locked = submission->locked;
    struct stall stall = {.pool = pool, .room = &waiter->wake};
    locked->has_waited = true;
    locked->out_of_threads = false;
    pool_unlock(pool);
    locked->closes_cycle = is_untimed && !stall_begin(&stall);
    if (!locked->closes_cycle)
        event_wait(&waiter->wake, epoch, until, pool_spin(pool, &this_thread()->room_spin));
    stall_end(&stall);
    pool_lock(pool);
}

static void step_await_room(struct submission *submission)
{
    struct negotiation *locked = submission->locked;
    uint32_t epoch = event_epoch(&locked->for_room.wake);
    int64_t until = room_await(submission->pool, &locked->for_room, locked->wait_until);
    await_signal(submission, &locked->for_room, epoch, locked->wait_until == BOBBIN_FOREVER, until);
}

static void step_await_window(struct submission *submission, uint32_t epoch)
{
    struct negotiation *locked = submission->locked;
    await_signal(submission, &locked->for_window, epoch,
                 window_deadline(submission) == BOBBIN_FOREVER, locked->wait_until);
    /* The wait must use up no delay, and leave no beats to catch up on. */
    if (submission->parts & (HAS_DELAY | HAS_PERIOD))
        header_details(submission->header)->ready_at = os_now();
}

struct hook_call {
    struct frame frame;
    struct submission *submission;
};

static void call_saturated_hook(void *subject)
{
    struct submission *submission = ((struct hook_call *)subject)->submission;
    const bobbin_hooks *hooks = &submission->pool->config.hooks;
    bobbin_task shown = entry_task(submission->task);
    submission->locked->policy = hooks->saturated(hooks->context, &shown);
}

static void negotiation_end_and_unlock(struct submission *submission);

/* Gives up the submit, which nobody is left to hear of. */
static void withdraw(struct submission *submission)
{
    if (!submission->group)
        return;
    group_lock(submission->group);
    update_window_place(submission, STEP_REFUSE);
    group_unlock(submission->group);
}

static void abandon_saturated_hook(void *subject)
{
    struct hook_call *call = subject;
    struct submission *submission = call->submission;
    frame_pop(&call->frame);
    pool_lock(submission->pool);
    withdraw(submission);
    if (submission->header)
        header_free(submission->header);
    negotiation_end_and_unlock(submission);
}

/* False if it picked no policy. */
static bool step_ask_hook(struct submission *submission)
{
    struct hook_call call;
    call.submission = submission;
    pool_unlock(submission->pool);
    frame_push(&call.frame, submission->pool, submission->effects.caller);
    os_guard(call_saturated_hook, abandon_saturated_hook, &call);
    frame_pop(&call.frame);
    pool_lock(submission->pool);
    submission->locked->has_own_policy = true;
    return policy_is_known(submission->locked->policy);
}

static bool step_start_any_worker(bobbin_pool *pool)
{
    if (pool->roster.starting == 0)
        return worker_start(pool) || roster_threads(&pool->roster) != 0;
    await_start(pool);
    return true;
}

/* BOBBIN_OK, or why the submit is refused. */
static bobbin_status take_step(struct submission *submission, enum step step, uint32_t epoch)
{
    bobbin_pool *pool = submission->pool;
    struct negotiation *locked = submission->locked;
    switch (step) {
    case STEP_START_TIMER_THREAD:
        return timer_thread_start(pool) ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
    case STEP_START_ANY_WORKER:
        locked->must_settle = true;
        return step_start_any_worker(pool) ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
    case STEP_START_OWN_WORKER:
        locked->must_settle = true;
        locked->new_worker = worker_create(pool, false);
        locked->out_of_threads = !locked->new_worker;
        return BOBBIN_OK;
    case STEP_ASK_HOOK:
        return step_ask_hook(submission) ? BOBBIN_OK : BOBBIN_INVALID;
    case STEP_AWAIT_ROOM:
        step_await_room(submission);
        return BOBBIN_OK;
    default:
        assert(step == STEP_AWAIT_WINDOW);
        step_await_window(submission, epoch);
        return BOBBIN_OK;
    }
}

/* Returns the last step, which is none of those above. */
static enum step negotiate(struct submission *submission)
{
    struct timers *timers = &submission->pool->timers;
    struct negotiation *locked = submission->locked;
    for (;;) {
        uint32_t epoch = event_epoch(&locked->for_window.wake);
        task_lock(timers, submission->parts, submission->group);
        enum step step = admit_once(submission);
        if (submission->group) {
            update_window_place(submission, step);
            tell_followers(submission, step);
        }
        task_unlock(timers, submission->parts, submission->group);
        if (locked->new_worker)
            worker_activate(locked->new_worker, NULL);
        locked->new_worker = NULL;
        if (step < STEP_TAKE_POOL_LOCK)
            return step;
        submission->refusal = take_step(submission, step, epoch);
        if (submission->refusal != BOBBIN_OK) {
            withdraw(submission);
            return STEP_REFUSE;
        }
    }
}

static void negotiation_end_and_unlock(struct submission *submission)
{
    bobbin_pool *pool = submission->pool;
    room_leave(pool, &submission->locked->for_room);
    if (submission->group)
        group_unref(submission->group);
    count_leave_locked(&pool->lifecycle.calls);
    if (submission->locked->must_settle || pool_state(pool) != BOBBIN_STATE_RUNNING)
        settle_and_unlock(pool);
    else
        pool_unlock(pool);
}

/* A member that is discarded gives its turn to the next, which takes its place in the queue. So
 * that the new task has one all the same, another goes for each. */
static void discard_for_successors(bobbin_pool *pool, unsigned count)
{
    while (count > 0 && pool_is_usable(pool)) {
        struct effects effects = effects_begin(pool);
        struct taker taker = {.stripe = effects.caller.stripe};
        struct entry victim = {.priority = 0};
        queue_lock(&pool->queue);
        struct draw draw = queue_flow(&pool->queue) != FLOW_STOPPED
                               ? queue_draw_displaced(&pool->queue, &taker, NULL, &victim)
                               : (struct draw){DREW_NOTHING, 0, NULL};
        queue_unlock(&pool->queue);
        bool is_dropped = queue_finish_take(&pool->queue, &taker, draw, &victim);
        taker_let_go(&taker);
        if (is_dropped)
            drop_entry(pool, &victim, BOBBIN_DISCARDED, &effects);
        effects_end(pool, &effects);
        count = draw.result == DREW_NOTHING ? 0 : count - is_dropped + effects.requeued;
    }
}

static void finish_drops(struct submission *submission, enum step step)
{
    bobbin_pool *pool = submission->pool;
    struct negotiation *locked = submission->locked;
    struct effects *effects = &submission->effects;
    bool displaced = queue_finish_take(&pool->queue, &locked->taker, locked->draw, &locked->victim);
    taker_let_go(&locked->taker);
    if (step == STEP_DROP)
        drop_entry(pool, submission->task, locked->why_dropped, effects);
    else if (displaced)
        drop_entry(pool, &locked->victim, BOBBIN_DISCARDED, effects);
    if (!displaced || !entry_group(&locked->victim)) {
        effects_end(pool, effects);
        return;
    }
    pool_ref(pool);
    effects_end(pool, effects);
    discard_for_successors(pool, effects->requeued);
    pool_unref(pool);
}

static OUT_OF_LINE bobbin_status admit_with_pool_lock(struct submission submission)
{
    bobbin_pool *pool = submission.pool;
    struct negotiation locked = {.taker = {.stripe = submission.effects.caller.stripe}};
    submission.locked = &locked;
    if (submission.group)
        group_ref(submission.group);
    pool_lock(pool);
    count_enter(&pool->lifecycle.calls);
    enum step step = negotiate(&submission);
    bool has_more = step == STEP_RUN_HERE || step == STEP_DROP || step == STEP_CARRY_OUT ||
                    locked.draw.result != DREW_NOTHING || submission.effects.flags != 0;
    if (has_more && step != STEP_CARRY_OUT)
        count_enter(pool_tasks_in_calls(pool, submission.effects.caller));
    if (step == STEP_REFUSE)
        probe_refusal(&pool->probes, submission.effects.caller, submission.task,
                      submission.refusal);
    negotiation_end_and_unlock(&submission);
    if (step == STEP_RUN_HERE)
        run_nested(pool, submission.task, RUNNER_SUBMITTER);
    else if (has_more)
        finish_drops(&submission, step);
    return step == STEP_REFUSE ? submission.refusal : BOBBIN_OK;
}

/* The last count still stands, and so does what the policy made of it. BOBBIN_BUSY if that is not
 * enough to go by. */
static ALWAYS_INLINE bobbin_status repeat_policy(bobbin_pool *pool, struct caller caller,
                                                 struct entry *task)
{
    bobbin_policy policy = (bobbin_policy)load_relaxed(&pool->policy);
    if (policy == BOBBIN_POLICY_ABORT) {
        probe_refusal(&pool->probes, caller, task, BOBBIN_REJECTED);
        return BOBBIN_REJECTED;
    }
    if (policy == BOBBIN_POLICY_DISCARD && task->kind != ENTRY_HEADER) {
        count_one(caller, COUNT_ACCEPTED);
        probe_drop(&pool->probes, caller, task, BOBBIN_DISCARDED);
        return BOBBIN_OK;
    }
    if (policy != BOBBIN_POLICY_CALLER_RUNS || !caller_can_run_tasks(pool))
        return BOBBIN_BUSY;
    /* A shutdown marks the count, so either it waits for this task, or this sees it. */
    if (count_enter(pool_tasks_in_calls(pool, caller))) {
        pool_leave(pool, pool_tasks_in_calls(pool, caller));
        return BOBBIN_BUSY;
    }
    count_one(caller, COUNT_ACCEPTED);
    count_one(caller, COUNT_CALLER_RAN);
    if (task->kind == ENTRY_HEADER)
        header_move(task->header, PLACE_TAKEN);
    run_nested(pool, task, RUNNER_SUBMITTER);
    return BOBBIN_OK;
}

static ALWAYS_INLINE bobbin_status admit_with_parts(bobbin_pool *pool, struct caller caller,
                                                    struct entry *task, unsigned parts,
                                                    int64_t deadline)
{
    bobbin_future *header = entry_header(task);
    if (UNLIKELY(room_is_known_full(pool)) && deadline == FOLLOW_POLICY &&
        !(parts & (HAS_TIMER | HAS_MEMBERSHIP | HAS_SOURCES))) {
        bobbin_status status = repeat_policy(pool, caller, task);
        if (status != BOBBIN_BUSY)
            return status;
    }
    bobbin_group *group = header && (parts & HAS_MEMBERSHIP) ? header_group(header) : NULL;
    struct submission submission = {
        pool, task, header, group, parts, BOBBIN_OK, deadline, effects_none(caller), NULL};
    task_lock(&pool->timers, parts, group);
    enum step step = admit_once(&submission);
    task_unlock(&pool->timers, parts, group);
    if (LIKELY(step == STEP_DONE))
        return BOBBIN_OK;
    if (step == STEP_CARRY_OUT) {
        effects_end(pool, &submission.effects);
        return BOBBIN_OK;
    }
    if (step != STEP_REFUSE)
        return admit_with_pool_lock(submission);
    probe_refusal(&pool->probes, caller, task, submission.refusal);
    return submission.refusal;
}

/* These two tell the compiler what they know, and so get only the rules that apply. */

ALWAYS_INLINE bobbin_status admit(bobbin_pool *pool, struct caller caller, struct entry *task,
                                  int64_t deadline)
{
    unsigned parts = task->kind == ENTRY_HEADER ? task->header->parts : 0;
    assert(!(parts & HAS_SOURCES));
    return admit_with_parts(pool, caller, task, parts & ~(unsigned)HAS_SOURCES, deadline);
}

ALWAYS_INLINE bobbin_status admit_dependent(bobbin_pool *pool, struct caller caller,
                                            struct entry *task, int64_t deadline)
{
    assert(task->kind == ENTRY_HEADER && task->header);
    unsigned parts = task->header->parts;
    if (LIKELY(!(parts & (HAS_TIMER | HAS_MEMBERSHIP))))
        return admit_with_parts(pool, caller, task, HAS_SOURCES, deadline);
    return admit_with_parts(pool, caller, task, parts | HAS_SOURCES, deadline);
}
