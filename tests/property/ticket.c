/* The tasks of a race: what they do, and the checks that can be made while it runs. */
#include "race.h"

#include <string.h>

enum {
    LARGEST_PADDING = 200,
    /* Older tasks have mostly ended. */
    RECENT_TICKETS = 12
};

typedef struct {
    ticket *original;
    unsigned char padding[LARGEST_PADDING];
} copied_argument;

quarry quarry_swap(quarry sought)
{
    quarry outer = this_situation()->awaited;
    this_situation()->awaited = sought;
    return outer;
}

static unsigned char padding_byte(const ticket *task, size_t index)
{
    return (unsigned char)(task->seed + index);
}

ticket *ticket_of(void *arg)
{
    ticket *task = *(ticket **)arg;
    EXPECT_EQ(arg != task, task->copy_size != 0);
    if (task->copy_size == 0)
        return task;
    const unsigned char *padding = (unsigned char *)arg + offsetof(copied_argument, padding);
    EXPECT_EQ((uintptr_t)arg % _Alignof(max_align_t), 0);
    for (size_t i = 0; i < task->copy_size - offsetof(copied_argument, padding); i++)
        EXPECT_EQ(padding[i], padding_byte(task, i));
    return task;
}

void ticket_expect_waiting(const ticket *task)
{
    EXPECT(task->runs < task->most_runs);
    EXPECT_EQ(task->dones + task->releases, 0);
}

int ticket_result(const ticket *task)
{
    return task->runs == task->most_runs ? task->returns : 0;
}

static bool may_be_asked_to_stop(ticket *task)
{
    team *crew = task->team;
    return PEEK(task->stop_requests) > 0 || PEEK(task->round->stops_begun) > 0 ||
           timing_may_have_expired(task) || (crew && team_may_be_cancelled(crew)) ||
           (crew && task->period && PEEK(crew->closes_begun) > 0);
}

static void occupy_team(team *crew)
{
    unsigned others = BUMP(crew->running);
    EXPECT(crew->config.limit == 0 || others < crew->config.limit);
    spin_for(BOBBIN_US(2));
    atomic_fetch_sub_explicit(&crew->running, 1, memory_order_relaxed);
}

static void act_in_task(ticket *task)
{
    actor self = {task->round, {task->seed}, IN_TASK, task->generation + 1};
    if (task->generation != LAST_GENERATION)
        act_inside(&self);
    else if (one_in(&self.random, 8))
        doze(&self);
}

static bool may_run_on_top(const ticket *task, quarry awaited)
{
    return task == awaited.task || (task->team && task->team == awaited.team) ||
           (task->round->has_followers && task->generation == LAST_GENERATION);
}

static int run_ticket(void *arg)
{
    ticket *task = ticket_of(arg);
    ticket_expect_waiting(task);
    timing_check_start(task);
    following_check_start(task);
    task->runs++;
    const situation below = *this_situation();
    task->ran_on_caller = below.being_submitted == task;
    task->runs_on_workers += !task->ran_on_caller && bobbin_current_pool() == task->round->pool;
    if (below.depth > 0 && !task->ran_on_caller)
        EXPECT(may_run_on_top(task, below.awaited));
    if (task->team)
        occupy_team(task->team);
    else if (task->seed % 4 == 0)
        spin_for(BOBBIN_US(1));
    if (task->runs == 1)
        act_in_task(task);
    if (bobbin_cancelled() && !task->ran_on_caller)
        EXPECT(may_be_asked_to_stop(task));
    /* Only from the bottom of a worker's stack, so that it ends no other task. */
    task->exited =
        !ON_WINDOWS && task->seed % 31 == 0 && below.depth == 0 && bobbin_worker_index() >= 0;
    this_situation()->is_exiting |= task->exited;
    if (task->exited)
        pthread_exit(NULL);
    if (task->returns == 0)
        BUMP(task->successes);
    return ticket_result(task);
}

static void check_ending(const ticket *task, bobbin_status status, int result)
{
    EXPECT_EQ(result, status == BOBBIN_FAILED ? task->returns : 0);
    if (status == BOBBIN_EXPIRED)
        EXPECT(task->runs == 0 && timing_may_have_expired(task));
    else if (status == BOBBIN_SKIPPED)
        EXPECT_EQ(task->runs, 0);
    else if (task->period && status == BOBBIN_CANCELLED)
        return; /* Which outranks how its last run went. The audit looks for the cause. */
    else if (task->exited)
        EXPECT_STATUS(status, BOBBIN_THREAD_EXITED);
    else if (task->runs < task->most_runs)
        EXPECT(status == BOBBIN_CANCELLED || status == BOBBIN_DISCARDED ||
               status == BOBBIN_SHUTDOWN ||
               (status == BOBBIN_NO_RESOURCES && round_is_short(task->round)));
    else
        EXPECT_STATUS(status, task->returns ? BOBBIN_FAILED : BOBBIN_OK);
}

static void ticket_done(void *arg, bobbin_status status, int result)
{
    ticket *task = ticket_of(arg);
    EXPECT_EQ(task->dones + task->releases, 0);
    check_ending(task, status, result);
    act_in_callback(task, IN_CALLBACK, SALT_DONE);
    task->told = status;
    task->dones++;
    if (task->destroys_pool)
        bobbin_destroy(task->round->pool);
}

static void ticket_release(void *arg)
{
    ticket *task = ticket_of(arg);
    EXPECT_EQ(task->releases, 0);
    EXPECT_EQ(task->dones, task->has_done);
    EXPECT_EQ(PEEK(task->future_users), 0);
    if (!task->round->pool_is_gone)
        act_in_callback(task, IN_GUEST, SALT_RELEASE);
    task->releases++;
}

static bool is_simple(const race *round, submission how)
{
    return how.by == BY_EXECUTE || how.is_bare || how.destroys_pool || round->plain_only;
}

static ticket *draw_ticket(actor *self, submission how)
{
    rng *random = &self->random;
    unsigned index = BUMP(self->round->ticket_count);
    EXPECT(index < MOST_TICKETS);
    ticket *task = &self->round->tickets[index];
    task->self = task;
    task->round = self->round;
    task->seed = rng_next(random);
    task->generation = how.team ? LAST_GENERATION : self->generation;
    task->returns = one_in(random, 8) ? (int)index + 1 : 0;
    task->most_runs = 1;
    task->team = how.team;
    task->has_done = task->destroys_pool = how.destroys_pool;
    task->may_pass_bound = self->where != IN_OUTSIDER || (how.team && how.team->config.limit != 0);
    if (is_simple(self->round, how))
        return task;
    timing_draw(task, random);
    task->may_pass_bound |= task->delay || task->period;
    /* Only `done` can tell the audit how a periodic task without a future ended. */
    task->has_done = task->period || one_in(random, 2);
    task->blocks = one_in(random, 8);
    task->has_release = one_in(random, 2);
    if (one_in(random, 2))
        task->copy_size = offsetof(copied_argument, padding) +
                          rng_below(random, one_in(random, 2) ? 32 : LARGEST_PADDING);
    return task;
}

static bobbin_status submit_described(actor *self, ticket *task, submission how,
                                      const predecessors *after)
{
    copied_argument copy = {.original = task};
    for (size_t i = 0; i < LARGEST_PADDING; i++)
        copy.padding[i] = padding_byte(task, i);
    bool by_priority = self->round->config.order == BOBBIN_PRIORITY;
    bobbin_task description = {
        .run = run_ticket,
        .arg = task->copy_size ? (void *)&copy : task,
        .arg_size = task->copy_size,
        .done = task->has_done ? ticket_done : NULL,
        .release = task->has_release ? ticket_release : NULL,
        .priority = by_priority ? (int)rng_below(&self->random, 5) - 2 : 0,
        .group = task->team ? task->team->group : NULL,
        .delay = task->delay,
        .period = task->period,
        .repeat = task->repeat,
        .timeout = task->timeout,
        .blocks = task->blocks,
        .after_mode = task->after_mode,
        .after = after->futures,
        .after_count = after->count,
    };
    bobbin_pool *pool = self->round->pool;
    bobbin_future **future = how.with_future ? &task->future : NULL;
    bobbin_status status = how.by == BY_SUBMIT
                               ? bobbin_submit(pool, &description, future)
                               : bobbin_submit_within(pool, &description, how.timeout, future);
    /* Through a volatile pointer, so that the compiler keeps it. */
    void *(*volatile fill)(void *, int, size_t) = memset;
    fill(&copy, 0, sizeof copy);
    return status;
}

static void check_admission(const actor *self, submission how, const ticket *task)
{
    bobbin_status status = task->admission;
    race *round = self->round;
    bool inside = self->where == IN_TASK || self->where == IN_CALLBACK;
    if (status == BOBBIN_SHUTDOWN) {
        EXPECT(PEEK(round->closes_begun) > 0);
        /* A drain takes follow-ups, unless it would only have to drop them. */
        EXPECT(!inside || task->period || task->delay || PEEK(round->shutdowns_begun) > 0);
    } else if (status == BOBBIN_CANCELLED) {
        EXPECT(how.team && team_may_be_cancelled(how.team));
    } else if (status == BOBBIN_NO_RESOURCES) {
        EXPECT(round_is_short(round));
    } else if (how.by == BY_SUBMIT_WITHIN && status != BOBBIN_OK) {
        EXPECT_STATUS(status, BOBBIN_TIMEOUT);
        EXPECT(how.timeout != BOBBIN_FOREVER);
    } else if (status != BOBBIN_OK) {
        EXPECT_STATUS(status, BOBBIN_REJECTED);
        EXPECT(how.team || !round->fixed_policy || round->config.policy == BOBBIN_POLICY_ABORT);
    }
}

ticket *ticket_submit(actor *self, submission how)
{
    bool too_late = self->where == IN_OUTSIDER && self->round->closed;
    /* These would run the task in a new thread, where it could not tell that its submitter did. */
    if (this_situation()->is_exiting || (self->where == IN_GUEST && is_on_timer_thread()))
        how.by = BY_SUBMIT_WITHIN;
    ticket *task = draw_ticket(self, how);
    predecessors after =
        is_simple(self->round, how) ? (predecessors){0} : predecessors_draw(self, task);
    const ticket *outer = this_situation()->being_submitted;
    this_situation()->being_submitted = task;
    task->admission = how.by == BY_EXECUTE ? bobbin_execute(self->round->pool, run_ticket, task)
                                           : submit_described(self, task, how, &after);
    this_situation()->being_submitted = outer;

    check_admission(self, how, task);
    if (too_late && task->admission != BOBBIN_CANCELLED && task->admission != BOBBIN_NO_RESOURCES)
        EXPECT_STATUS(task->admission, BOBBIN_SHUTDOWN);
    EXPECT_EQ(task->future != NULL, how.with_future && task->admission == BOBBIN_OK);
    if (task->future)
        task->future_users = 1;
    predecessors_let_go(&after, task);
    return task;
}

bool ticket_borrow_future(ticket *task)
{
    unsigned users = PEEK(task->future_users);
    while (users > 0) {
        if (atomic_compare_exchange_weak(&task->future_users, &users, users + 1))
            return true;
    }
    return false;
}

ticket *ticket_borrow_recent(race *round, rng *random)
{
    unsigned count = PEEK(round->ticket_count);
    unsigned age = rng_below(random, RECENT_TICKETS);
    ticket *task = age < count ? &round->tickets[count - 1 - age] : NULL;
    return task && ticket_borrow_future(task) ? task : NULL;
}

void ticket_return_future(ticket *task)
{
    if (atomic_fetch_sub(&task->future_users, 1) == 1)
        bobbin_future_release(task->future);
}

void ticket_disown_future(ticket *task)
{
    if (!atomic_exchange(&task->owner_left, true))
        ticket_return_future(task);
}

bobbin_status ticket_wait(ticket *task, int64_t timeout)
{
    return ticket_wait_on(task, task->future, timeout);
}

bobbin_status ticket_wait_on(ticket *task, bobbin_future *future, int64_t timeout)
{
    int result = 0;
    bool has_line = task->team && task->team->config.limit != 0;
    quarry outer = quarry_swap((quarry){task, has_line ? task->team : NULL});
    bobbin_status status = bobbin_future_wait(future, timeout, &result);
    quarry_swap(outer);
    if (following_may_be_lost(task->round, status) && timeout != 0)
        return ticket_wait_on(task, future, 0);
    if ((status == BOBBIN_TIMEOUT && timeout != BOBBIN_FOREVER) ||
        (status == BOBBIN_DEADLOCK && wait_may_be_refused()))
        return status;
    check_ending(task, status, result);
    EXPECT_EQ(task->dones, task->has_done);
    EXPECT_EQ(task->releases, 0);
    EXPECT(ticket_of(bobbin_future_arg(future)) == task);
    atomic_fetch_or_explicit(&task->endings_waited, 1U << status, memory_order_relaxed);
    return status;
}
