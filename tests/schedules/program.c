#include "program.h"

#include "property/race.h"
#include "watcher.h"

#define LONG_WHILE BOBBIN_SEC(1)
/* Longer than any chain of a program's delays, sleeps and keep-alives. */
#define AN_AGE BOBBIN_SEC(100000)

typedef struct {
    rng random;
    shortage lack;
} program;

/* Short programs, since a later call can hide what an earlier one left undone. Most leave out many
 * operations, and so go deep with the rest. */
static race_plan draw_plan(rng *random)
{
    race_plan plan = {.long_while = LONG_WHILE,
                      .stack_size = OUTSIDER_STACK_SIZE,
                      .has_run_short = machine_has_refused};
    plan.variant = (int)rng_below(random, RACE_VARIANTS);
    plan.racers = 1 + rng_below(random, MOST_RACERS);
    plan.acts = 1 + rng_below(random, one_in(random, 4) ? 24 : 8);
    plan.acting_odds = 1 + rng_below(random, 2);
    plan.timer_odds = 2U << rng_below(random, 4);
    plan.shared_teams = 1 + rng_below(random, 2);
    for (unsigned halvings = rng_below(random, 3); halvings > 0; halvings--)
        plan.left_out |= rng_next(random);
    return plan;
}

static size_t most_idle_threads(const bobbin_config *config)
{
    if (config->keep_alive == BOBBIN_FOREVER)
        return config->max_threads;
    return config->core_timeout ? 0 : config->core_threads;
}

/* Left alone, a pool ends its tasks, retires its spare threads, and then plans no wake-up. */
static void expect_to_fall_silent(race *round)
{
    scheduler_sleep(NULL, scheduler_now() + AN_AGE);
    scheduler_await_rest(NULL, 0);
    if (scheduler_next_deadline() != BOBBIN_FOREVER)
        scheduler_fail("a thread of an idle pool is going to wake");
    bobbin_stats stats = bobbin_get_stats(round->pool);
    bobbin_config config = bobbin_get_config(round->pool);
    EXPECT_EQ(stats.active + stats.queued + stats.held + stats.scheduled + stats.waiting, 0);
    EXPECT_EQ(stats.accepted, stats.completed + stats.dropped + stats.caller_ran);
    EXPECT(stats.threads <= most_idle_threads(&config));
    EXPECT_EQ(stats.state, round->closed ? BOBBIN_STATE_TERMINATED : BOBBIN_STATE_RUNNING);
}

static int fill_queue(void *arg)
{
    actor *self = arg;
    submission how = {.by = BY_SUBMIT_WITHIN, .is_bare = true};
    int accepted = 0;
    for (; ticket_submit(self, how)->admission == BOBBIN_OK; accepted++)
        how.with_future = one_in(&self->random, 2);
    return accepted;
}

/* Whatever its queue has been through, threads that race to fill it get in exactly as many as fit.
 */
static void expect_exact_bound(race *round, rng *random)
{
    size_t capacity = bobbin_get_config(round->pool).queue_capacity;
    if (round->closed || capacity == BOBBIN_UNBOUNDED)
        return;
    actor fillers[MOST_RACERS];
    outsider threads[MOST_RACERS];
    bobbin_pause(round->pool);
    round->hooks_act = false;
    for (unsigned i = 0; i < round->plan.racers; i++) {
        fillers[i] = (actor){round, {rng_next(random)}, IN_OUTSIDER, LAST_GENERATION};
        outsider_start(&threads[i], fill_queue, &fillers[i]);
    }
    int accepted = 0;
    for (unsigned i = 0; i < round->plan.racers; i++)
        accepted += outsider_join(&threads[i]);
    EXPECT_EQ(accepted, capacity);
    EXPECT_STAT(round->pool, queued, capacity);
    bobbin_resume(round->pool);
}

/* With the shortage over, the same pool runs a task. */
static void expect_recovery(race *round, rng *random)
{
    machine_set_shortage(NO_SHORTAGE);
    actor self = {round, {rng_next(random)}, IN_OUTSIDER, LAST_GENERATION};
    submission how = {.by = BY_SUBMIT_WITHIN, .with_future = true, .timeout = BOBBIN_FOREVER};
    ticket *task = ticket_submit(&self, how);
    EXPECT_STATUS(task->admission, round->closed ? BOBBIN_SHUTDOWN : BOBBIN_OK);
    /* The task itself may release its future. */
    if (!ticket_borrow_future(task))
        return;
    EXPECT(ticket_wait(task, BOBBIN_FOREVER) != BOBBIN_NO_RESOURCES);
    ticket_return_future(task);
}

static void race_under_watch(race *round, rng *random)
{
    watcher lookout;
    watcher_start(&lookout, round);
    round_run_racers(round, random);
    if (one_in(random, 2))
        bobbin_wait_idle(round->pool, BOBBIN_FOREVER);
    watcher_stop(&lookout);
}

static void run_round(void *arg)
{
    program *self = arg;
    rng *random = &self->random;
    bool runs_short = self->lack.refusals > 0;
    race *round = round_open(draw_plan(random), random);
    if (!round)
        return;
    if (one_in(random, 4))
        round_open_neighbour(round, random);
    /* In a shortage, waking a sleeper has it try again, and perhaps succeed. */
    if (runs_short || one_in(random, 3))
        round_run_racers(round, random);
    else
        race_under_watch(round, random);
    if (one_in(random, 2)) {
        expect_to_fall_silent(round);
        if (round->neighbour)
            expect_to_fall_silent(round->neighbour);
        if (machine_has_refused())
            expect_recovery(round, random);
        else if (!runs_short && one_in(random, 4))
            expect_exact_bound(round, random);
    }
    if (round_end_pool(round, random))
        EXPECT_EQ(threads_unjoined(), 0);
    round_finish(round);
}

uint64_t program_run(uint64_t seed, shortage lack)
{
    program self = {{seed}, lack};
    return machine_run(rng_next(&self.random), lack, run_round, &self);
}
