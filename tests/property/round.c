/* The stages of a round. */
#include "race.h"

#include <stdlib.h>

enum {
    CHAIN_ODDS = 64
};

bool round_is_short(const race *round)
{
    return round->plan.has_run_short && round->plan.has_run_short();
}

bool round_grants(const race *round, bobbin_status status)
{
    if (status != BOBBIN_NO_RESOURCES || !round_is_short(round))
        EXPECT_OK(status);
    return status == BOBBIN_OK;
}

static void count_thread_start(void *context, unsigned worker)
{
    race *round = context;
    EXPECT_EQ(bobbin_worker_index(), worker);
    BUMP(round->threads_started);
    /* The worker may have been given a task already. */
    act_in_hook(round, IN_CALLBACK, false);
}

static void count_thread_exit(void *context, unsigned worker)
{
    race *round = context;
    (void)worker;
    EXPECT_EQ(latch_count(&round->terminations), 0);
    if (round->hooks_act)
        BUMP(round->acts_on_exit);
    act_in_hook(round, IN_CALLBACK, true);
    BUMP(round->threads_exited);
}

static void count_before_task(void *context, const bobbin_task *task)
{
    race *round = context;
    ticket_expect_waiting(ticket_of(task->arg));
    BUMP(round->before_tasks);
    if (round->hooks_act && ticket_of(task->arg)->runs == 0)
        act_in_callback(ticket_of(task->arg), IN_CALLBACK, SALT_BEFORE_TASK);
}

static void count_after_task(void *context, const bobbin_task *task, int result)
{
    race *round = context;
    const ticket *ran = ticket_of(task->arg);
    EXPECT(ran->runs >= 1 && ran->dones == 0);
    EXPECT(ran->exited || result == ticket_result(ran));
    BUMP(round->after_tasks);
    if (round->hooks_act && ran->runs == 1)
        act_in_callback(ran, IN_CALLBACK, SALT_AFTER_TASK);
}

static bobbin_policy pick_policy(void *context, const bobbin_task *task)
{
    const race *round = context;
    if (round->hooks_act)
        act_in_callback(ticket_of(task->arg), IN_CALLBACK, SALT_SATURATED);
    return draw_policy(&(rng){ticket_of(task->arg)->seed});
}

/* The last chance to read the counters of a pool that is being destroyed. */
static void note_termination(void *context)
{
    race *round = context;
    act_in_hook(round, IN_GUEST, true);
    round->final_stats = bobbin_get_stats(round->pool);
    latch_raise(&round->terminations);
}

static bobbin_hooks draw_hooks(race *round, rng *random)
{
    bobbin_hooks hooks = {.context = round, .terminated = note_termination};
    if (one_in(random, 3)) {
        hooks.thread_start = count_thread_start;
        hooks.thread_exit = count_thread_exit;
    }
    if (one_in(random, 3)) {
        hooks.before_task = count_before_task;
        hooks.after_task = count_after_task;
    }
    if (!round->fixed_policy && one_in(random, 3))
        hooks.saturated = pick_policy;
    return hooks;
}

race *round_open(race_plan plan, rng *random)
{
    int variant = plan.variant;
    race *round = calloc(1, sizeof *round);
    EXPECT(round != NULL);
    this_situation()->is_outsider = true;
    round->plan = plan;
    round->fixed_policy = !one_in(random, 4);
    round->plain_only = one_in(random, 5);
    round->observed = one_in(random, 2);
    round->closes_inside = one_in(random, 8);
    round->hooks_act = one_in(random, 2);
    round->has_followers = one_in(random, 3);
    round->seed = rng_next(random);
    round->config = bobbin_config_default();
    round->config.stack_size = plan.stack_size;
    round->config.name = one_in(random, 2) ? "race" : NULL;
    round->config.policy = (bobbin_policy)(variant % POLICIES);
    round->config.order = (bobbin_order)(variant / POLICIES % RACE_ORDERS);
    round->config.growth = (bobbin_growth)(variant / POLICIES / RACE_ORDERS);
    round->config.hooks = draw_hooks(round, random);
    draw_limits(round, random, &round->config);
    if (!round_grants(round, bobbin_create(&round->pool, &round->config))) {
        EXPECT(round->pool == NULL);
        free(round);
        return NULL;
    }
    for (unsigned i = 0; i < SHARED_TEAMS; i++)
        team_create(round, random);
    return round;
}

void round_open_neighbour(race *round, rng *random)
{
    race_plan plan = round->plan;
    plan.variant = (int)rng_below(random, RACE_VARIANTS);
    round->neighbour = round_open(plan, random);
    if (!round->neighbour)
        return;
    round->neighbour->neighbour = round;
    round->neighbour->is_downstream = true;
}

typedef struct {
    actor self;
    latch *start;
    outsider thread;
} racer;

static int run_racer(void *arg)
{
    racer *runner = arg;
    actor *self = &runner->self;
    unsigned acts = self->round->plan.acts;
    bool closes = one_in(&self->random, 3);
    unsigned closes_at = acts / 4 + rng_below(&self->random, acts - acts / 4);
    this_situation()->is_outsider = true;
    latch_raise(runner->start);
    latch_await(runner->start, self->round->plan.racers);
    for (unsigned i = 0; i < acts; i++) {
        if (closes && i == closes_at)
            close_pool(self);
        act(self);
    }
    if (one_in(&self->random, CHAIN_ODDS))
        run_a_chain(self);
    return 0;
}

void round_run_racers(race *round, rng *random)
{
    racer racers[MOST_RACERS];
    latch start = {0};
    for (racer *runner = racers; runner < racers + round->plan.racers; runner++) {
        race *home = round->neighbour && one_in(random, 3) ? round->neighbour : round;
        *runner = (racer){.self = {home, {rng_next(random)}, IN_OUTSIDER, 0}, .start = &start};
        outsider_start(&runner->thread, run_racer, runner);
    }
    for (racer *runner = racers; runner < racers + round->plan.racers; runner++)
        outsider_join(&runner->thread);
}

/* False if the pool refused the task whose `done` was to destroy it. */
static bool destroy_from_inside(race *round, rng *random)
{
    actor self = {round, {rng_next(random)}, IN_OUTSIDER, LAST_GENERATION};
    submission how = {.by = BY_SUBMIT, .destroys_pool = true};
    return ticket_submit(&self, how)->admission == BOBBIN_OK;
}

static bool end_one_pool(race *round, rng *random)
{
    bar_guests(round);
    if (round->closed) {
        EXPECT_OK(bobbin_wait_terminated(round->pool, BOBBIN_FOREVER));
        round->final_stats = bobbin_get_stats(round->pool);
    } else if (one_in(random, 3)) {
        /* A shutdown wakes every worker, which would hide a stranded task. */
        EXPECT_OK(bobbin_wait_idle(round->pool, BOBBIN_FOREVER));
    }
    BUMP(round->closes_begun);
    if (one_in(random, 2)) {
        bobbin_destroy(round->pool);
        return true;
    }
    if (one_in(random, 2) || !destroy_from_inside(round, random))
        bobbin_detach(round->pool);
    latch_await(&round->terminations, 1);
    return false;
}

bool round_end_pool(race *round, rng *random)
{
    bool waited = end_one_pool(round, random);
    return (!round->neighbour || end_one_pool(round->neighbour, random)) && waited;
}

/* These futures have outlived their pool. */
static void release_futures(race *round)
{
    for (ticket *task = round->tickets; task < round->tickets + round->ticket_count; task++) {
        if (!ticket_borrow_future(task))
            continue;
        EXPECT(ticket_wait(task, 0) != BOBBIN_TIMEOUT);
        ticket_disown_future(task);
        ticket_return_future(task);
    }
}

static void finish_one(race *round)
{
    round->pool_is_gone = true;
    for (unsigned i = 0; i < SHARED_TEAMS; i++)
        bobbin_group_destroy(round->teams[i].group);
    release_futures(round);
    audit(round);
    free(round);
}

void round_finish(race *round)
{
    race *neighbour = round->neighbour;
    finish_one(round);
    if (neighbour)
        finish_one(neighbour);
}
