/* What the threads, tasks and callbacks of a race do. To add an operation, write a function and
 * give it a row in `operations`. None may wait in a way that could close a cycle. */
#include "race.h"

#include <sched.h>

int64_t brief_timeout(actor *self)
{
    bool may_wait = !this_situation()->must_not_wait && one_in(&self->random, 2);
    return may_wait ? draw_duration(self->round, &self->random) : 0;
}

/* The pool's own code passes the bound instead. */
static bool may_wait_for_room(const actor *self)
{
    return !this_situation()->must_not_wait || (self->where & (IN_TASK | IN_CALLBACK));
}

static bool wants_future(actor *self)
{
    return !self->round->plain_only && one_in(&self->random, 2);
}

static void execute(actor *self)
{
    ticket_submit(self, (submission){.by = BY_EXECUTE});
}

static void execute_burst(actor *self)
{
    for (unsigned left = rng_below(&self->random, 12); left > 0; left--)
        execute(self);
}

static void submit(actor *self)
{
    ticket_submit(self, (submission){.by = BY_SUBMIT, .with_future = wants_future(self)});
}

static void submit_timed(actor *self)
{
    bool untimed = may_wait_for_room(self) && one_in(&self->random, 4);
    int64_t timeout = untimed ? BOBBIN_FOREVER : brief_timeout(self);
    ticket_submit(self, (submission){.by = BY_SUBMIT_WITHIN,
                                     .with_future = wants_future(self),
                                     .timeout = timeout});
}

static void submit_and_wait(actor *self)
{
    if (self->round->plain_only)
        return;
    ticket *task = ticket_submit(self, (submission){.by = BY_SUBMIT, .with_future = true});
    if (ticket_borrow_future(task)) {
        ticket_wait(task, BOBBIN_FOREVER);
        ticket_return_future(task);
    }
}

/* Calls `use` on a recent task of any thread's, if that still has its future. */
static void with_recent_future(actor *self, void (*use)(actor *self, ticket *task))
{
    ticket *task = ticket_borrow_recent(self->round, &self->random);
    if (task) {
        use(self, task);
        ticket_return_future(task);
    }
}

static void cancel_future(actor *self, ticket *task)
{
    (void)self;
    BUMP(task->stop_requests);
    bobbin_status status = bobbin_future_cancel(task->future);
    if (status == BOBBIN_OK) {
        BUMP(task->removals);
        EXPECT_STATUS(ticket_wait(task, 0), BOBBIN_CANCELLED);
    } else if (status != BOBBIN_BUSY) {
        EXPECT_STATUS(status, BOBBIN_ENDED);
    }
}

static void wait_for_future(actor *self, ticket *task)
{
    /* The last generation waits for nothing, and has nothing run on top of it. */
    bool safe = self->where == IN_OUTSIDER || task->generation == LAST_GENERATION;
    if (safe)
        ticket_wait(task, one_in(&self->random, 2) ? BOBBIN_FOREVER : brief_timeout(self));
}

static void release_future(actor *self, ticket *task)
{
    (void)self;
    ticket_disown_future(task);
}

static void cancel(actor *self)
{
    with_recent_future(self, cancel_future);
}

static void wait_for_another(actor *self)
{
    with_recent_future(self, wait_for_future);
}

static void release(actor *self)
{
    with_recent_future(self, release_future);
}

typedef struct {
    unsigned remainder;
    size_t matched;
} sweep;

static bool match_a_third(void *context, const bobbin_task *queued)
{
    sweep *removal = context;
    ticket *task = ticket_of(queued->arg);
    ticket_expect_waiting(task);
    if (task->seed % 3 != removal->remainder)
        return false;
    BUMP(task->removals);
    removal->matched++;
    return true;
}

static void remove_some(actor *self)
{
    sweep removal = {.remainder = rng_below(&self->random, 3)};
    size_t removed = bobbin_remove_if(self->round->pool, match_a_third, &removal);
    EXPECT_EQ(removed, removal.matched);
}

typedef struct {
    int previous_priority;
    size_t within_bound;
} survey;

static void visit_queued(void *context, const bobbin_task *queued)
{
    survey *seen = context;
    ticket *task = ticket_of(queued->arg);
    ticket_expect_waiting(task);
    /* A task that came due with no memory for its place goes first. */
    EXPECT(queued->priority <= seen->previous_priority || round_is_short(task->round));
    seen->previous_priority = queued->priority;
    seen->within_bound += !task->may_pass_bound;
}

static void inspect(actor *self)
{
    survey seen = {.previous_priority = INT32_MAX};
    bobbin_each_queued(self->round->pool, visit_queued, &seen);
    /* Each free worker is a place too, and so is that of a discarded task. */
    size_t capacity = PEEK(self->round->largest_capacity);
    EXPECT(seen.within_bound <= capacity || seen.within_bound - capacity <= MOST_WORKERS ||
           round_may_discard(self->round));
    bobbin_stats stats = bobbin_get_stats(self->round->pool);
    EXPECT(stats.threads <= stats.largest && stats.largest <= MOST_WORKERS);
    EXPECT(stats.accepted <= PEEK(self->round->ticket_count));
    EXPECT(stats.queued <= stats.accepted);
}

bobbin_policy draw_policy(rng *random)
{
    return (bobbin_policy)rng_below(random, BOBBIN_POLICY_DISCARD_OLDEST + 1);
}

static void note_capacity(race *round, size_t capacity)
{
    size_t largest = PEEK(round->largest_capacity);
    while (largest < capacity &&
           !atomic_compare_exchange_weak_explicit(&round->largest_capacity, &largest, capacity,
                                                  memory_order_relaxed, memory_order_relaxed))
        continue;
}

void draw_limits(race *round, rng *random, bobbin_config *config)
{
    static const size_t capacities[] = {0, 1, 2, 5, 64, BOBBIN_UNBOUNDED};
    const int64_t keep_alives[] = {
        0, 1, BOBBIN_US(50), round->plan.long_while, BOBBIN_FOREVER, BOBBIN_FOREVER};
    config->max_threads = 1 + rng_below(random, MOST_THREADS);
    config->core_threads = rng_below(random, config->max_threads + 1);
    config->spare_threads = rng_below(random, MOST_SPARES + 1);
    config->queue_capacity = capacities[rng_below(random, COUNT_OF(capacities))];
    note_capacity(round, config->queue_capacity);
    config->keep_alive = keep_alives[rng_below(random, COUNT_OF(keep_alives))];
    config->core_timeout = config->keep_alive > 0 && one_in(random, 3);
    config->drop_delayed_on_shutdown = one_in(random, 3);
}

static void configure(actor *self)
{
    bobbin_config config = bobbin_get_config(self->round->pool);
    EXPECT(bobbin_config_error(&config) == NULL);
    draw_limits(self->round, &self->random, &config);
    if (!self->round->fixed_policy) {
        config.policy = draw_policy(&self->random);
        config.growth = one_in(&self->random, 2) ? BOBBIN_QUEUE_FIRST : BOBBIN_THREADS_FIRST;
    }
    EXPECT_OK(bobbin_configure(self->round->pool, &config));
}

static void prestart(actor *self)
{
    bobbin_status status = bobbin_prestart(self->round->pool, rng_below(&self->random, 3));
    if (status != BOBBIN_SHUTDOWN || PEEK(self->round->closes_begun) == 0)
        round_grants(self->round, status);
}

static void pause_briefly(actor *self)
{
    bobbin_pause(self->round->pool);
    this_situation()->must_not_wait = true;
    for (unsigned left = rng_below(&self->random, 8); left > 0; left--)
        act(self);
    this_situation()->must_not_wait = false;
    bobbin_resume(self->round->pool);
}

static void wait_idle(actor *self)
{
    int64_t timeout = one_in(&self->random, 2) ? BOBBIN_FOREVER : brief_timeout(self);
    bobbin_status status = bobbin_wait_idle(self->round->pool, timeout);
    if (status != BOBBIN_TIMEOUT || timeout == BOBBIN_FOREVER)
        EXPECT_OK(status);
}

static void wait_for_own_pool(actor *self)
{
    EXPECT_STATUS(bobbin_wait_idle(self->round->pool, BOBBIN_FOREVER), BOBBIN_DEADLOCK);
    EXPECT_STATUS(bobbin_wait_terminated(self->round->pool, BOBBIN_FOREVER), BOBBIN_DEADLOCK);
}

/* The end of its task may be left to end the block. */
static void act_in_a_block(actor *self)
{
    bobbin_block_begin();
    spin_for(BOBBIN_US(1));
    if (one_in(&self->random, 2))
        act(self);
    if (!one_in(&self->random, 4))
        bobbin_block_end();
}

static void yield(actor *self)
{
    (void)self;
    sched_yield();
}

enum {
    INSIDE = IN_TASK | IN_CALLBACK,
    ANYWHERE = INSIDE | IN_OUTSIDER | IN_GUEST
};

typedef enum {
    FOR_NOTHING,
    FOR_ROOM,
    FOR_TASKS
} waiting;

static const struct operation {
    void (*perform)(actor *self);
    unsigned weight;
    unsigned places;
    waiting waits;
} operations[] = {
    {execute, 14, ANYWHERE, FOR_ROOM},
    {execute_burst, 3, IN_OUTSIDER, FOR_ROOM},
    {submit, 24, ANYWHERE, FOR_ROOM},
    {submit_timed, 10, ANYWHERE, FOR_NOTHING},
    {submit_and_wait, 8, ANYWHERE, FOR_TASKS},
    {cancel, 12, ANYWHERE, FOR_NOTHING},
    {wait_for_another, 5, ANYWHERE, FOR_TASKS},
    {release, 5, ANYWHERE, FOR_NOTHING},
    {remove_some, 2, ANYWHERE, FOR_NOTHING},
    {inspect, 2, ANYWHERE, FOR_NOTHING},
    {configure, 2, ANYWHERE, FOR_NOTHING},
    {prestart, 1, ANYWHERE, FOR_NOTHING},
    {pause_briefly, 2, ANYWHERE, FOR_TASKS},
    {wait_idle, 1, IN_OUTSIDER, FOR_TASKS},
    {wait_for_own_pool, 1, INSIDE, FOR_NOTHING},
    {doze, 3, ANYWHERE, FOR_NOTHING},
    {act_in_a_block, 5, INSIDE, FOR_NOTHING},
    {close_from_inside, 4, INSIDE, FOR_NOTHING},
    {submit_to_team, 18, ANYWHERE, FOR_ROOM},
    {flood_team, 3, ANYWHERE, FOR_ROOM},
    {count_team, 1, ANYWHERE, FOR_NOTHING},
    {cancel_team, 2, ANYWHERE, FOR_NOTHING},
    {wait_for_team, 5, ANYWHERE, FOR_TASKS},
    {collect_from_team, 8, ANYWHERE, FOR_TASKS},
    {use_own_team, 4, ANYWHERE, FOR_TASKS},
    {fork_a_tree, 3, ANYWHERE, FOR_NOTHING},
    {run_a_loop, 3, ANYWHERE, FOR_NOTHING},
    {repeat_a_loop, 2, ANYWHERE, FOR_NOTHING},
    {run_nested_loops, 1, ANYWHERE, FOR_NOTHING},
    {reduce_a_range, 1, ANYWHERE, FOR_NOTHING},
    {run_a_pipeline, 2, ANYWHERE, FOR_NOTHING},
    {switch_timing, 2, ANYWHERE, FOR_NOTHING},
    {switch_tracing, 2, ANYWHERE, FOR_NOTHING},
    {read_metrics, 1, ANYWHERE, FOR_NOTHING},
    {read_workers, 1, ANYWHERE, FOR_NOTHING},
    {read_prometheus, 1, ANYWHERE, FOR_NOTHING},
    {visit_neighbour, 60, ANYWHERE, FOR_NOTHING},
    {yield, 3, ANYWHERE, FOR_NOTHING},
};

_Static_assert(COUNT_OF(operations) <= 64, "each has a bit in `left_out`");

static bool is_allowed(const actor *self, const struct operation *row)
{
    if (!(row->places & self->where) || (self->round->plan.left_out >> (row - operations) & 1))
        return false;
    if (row->perform == visit_neighbour)
        return self->round->neighbour && self->round != this_situation()->host;
    if (row->waits == FOR_ROOM)
        return may_wait_for_room(self);
    return row->waits == FOR_NOTHING || may_wait_for_tasks(self->round);
}

void act(actor *self)
{
    const struct operation *chosen = &operations[COUNT_OF(operations) - 1];
    unsigned total = 0;
    for (const struct operation *row = operations; row < operations + COUNT_OF(operations); row++) {
        if (!is_allowed(self, row))
            continue;
        total += row->weight;
        if (rng_below(&self->random, total) < row->weight)
            chosen = row;
    }
    chosen->perform(self);
    BUMP(self->round->acts_done);
}
