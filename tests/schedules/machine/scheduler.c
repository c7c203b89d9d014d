#include "scheduler.h"

#include "fiber.h"
#include "strategy.h"
#include "support/setting.h"

#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEEPEST_TRACE = 48,
    MOST_LIVING = 256,
    MOST_STEPS = 20 * 1000 * 1000,
    /* After this many reads in a row a thread is polling, and only one read in as many is a step at
     * which it can be preempted. */
    POLLING_READS = 16
};

typedef struct {
    fiber fiber;
    void (*body)(void *);
    void *arg;
    contender contender;
    unsigned reads_in_a_row;
    bool alive, timed_out, awaits_rest;
    const void *address;
    int64_t deadline, rests_from;
} thread;

static thread threads[MOST_LIVING];
static thread *threads_end; /* none from here on has been used in this run */
static thread *current;
static fiber native;

static struct run {
    int64_t now, next_deadline;
    uint64_t steps, most_steps, digest;
    bool steps_suspended;
    const char *failure;
} run;

#define FOR_EACH_LIVING(each)                                       \
    for (thread * (each) = threads; (each) < threads_end; (each)++) \
        if ((each)->alive)

unsigned scheduler_choose(unsigned bound)
{
    return strategy_choose(bound);
}

bool scheduler_is_running(void)
{
    return current != NULL;
}

uint64_t scheduler_steps(void)
{
    return run.steps;
}

int64_t scheduler_now(void)
{
    return run.now;
}

int64_t scheduler_next_deadline(void)
{
    int64_t next = BOBBIN_FOREVER;
    FOR_EACH_LIVING (each) {
        if (!each->contender.ready && each->deadline < next)
            next = each->deadline;
    }
    return next;
}

static void print_stack(void)
{
    void *calls[DEEPEST_TRACE];
    int depth = backtrace(calls, DEEPEST_TRACE);
    char command[100];
    (void)snprintf(command, sizeof command, "addr2line -fips -e /proc/%d/exe >&2", getpid());
    FILE *namer = popen(command, "w"); // NOLINT(cert-env33-c)
    EXPECT(namer != NULL);
    /* Each is a return address, and so just past its call. */
    for (int i = 0; i < depth; i++)
        (void)fprintf(namer, "%p\n", (void *)((char *)calls[i] - 1));
    pclose(namer);
}

/* Each thread prints its own stack, and passes the turn on. */
static _Noreturn void report_failure(void)
{
    (void)fprintf(stderr, "\nThread %td, %s:\n", current - threads,
                  current->contender.ready ? "running" : "asleep");
    print_stack();
    thread *self = current;
    self->alive = false;
    FOR_EACH_LIVING (each) {
        current = each;
        fiber_switch(&self->fiber, &each->fiber);
    }
    FAIL("%s", run.failure);
}

void scheduler_fail(const char *why)
{
    if (!getenv("BOBBIN_STACKS"))
        FAIL("%s (set BOBBIN_STACKS=1 to see where each thread is)", why);
    run.failure = why;
    report_failure();
}

static void advance_to(int64_t time)
{
    run.now = time;
    if (time < run.next_deadline)
        return;
    FOR_EACH_LIVING (each) {
        if (!each->contender.ready && each->deadline <= time)
            each->contender.ready = each->timed_out = true;
    }
    run.next_deadline = scheduler_next_deadline();
}

static thread *pick_ready(void)
{
    thread *best = NULL;
    int64_t best_bid = INT64_MIN;
    FOR_EACH_LIVING (each) {
        int64_t bid = each->contender.ready ? strategy_bid(&each->contender) : INT64_MIN;
        if (bid > best_bid) {
            best = each;
            best_bid = bid;
        }
    }
    return best;
}

/* With nobody ready. False if nobody ever will be. */
static bool pass_time(void)
{
    int64_t next = scheduler_next_deadline();
    FOR_EACH_LIVING (each) {
        if (each->awaits_rest && run.now >= each->rests_from && next - run.now >= REST_HORIZON)
            return each->contender.ready = true;
    }
    if (next == BOBBIN_FOREVER)
        return false;
    advance_to(next);
    return true;
}

static void give_turn(void)
{
    thread *self = current;
    thread *next = pick_ready();
    if (!next && pass_time())
        next = pick_ready();
    if (!next)
        scheduler_fail("every thread is blocked for ever");
    if (next == self)
        return;
    run.digest = (run.digest ^ (uint64_t)(run.now + (next - threads))) * UINT64_C(0x100000001b3);
    current = next;
    fiber_switch(&self->fiber, &next->fiber);
    if (run.failure)
        report_failure();
}

bool scheduler_sleep(const void *address, int64_t deadline)
{
    if (deadline <= run.now)
        return false;
    current->address = address;
    current->deadline = deadline;
    current->contender.ready = current->timed_out = false;
    if (deadline < run.next_deadline)
        run.next_deadline = deadline;
    strategy_note_sleep(&current->contender);
    give_turn();
    return !current->timed_out;
}

void scheduler_await_rest(const void *address, int64_t not_before)
{
    current->awaits_rest = true;
    current->rests_from = not_before;
    scheduler_sleep(address, BOBBIN_FOREVER);
    current->awaits_rest = false;
}

static bool sleeps_on(const thread *sleeper, const void *address)
{
    return !sleeper->contender.ready && sleeper->address == address;
}

void scheduler_wake_one(const void *address)
{
    thread *chosen = NULL;
    unsigned count = 0;
    FOR_EACH_LIVING (each) {
        if (sleeps_on(each, address) && strategy_choose(++count) == 0)
            chosen = each;
    }
    if (chosen)
        chosen->contender.ready = true;
}

void scheduler_wake_all(const void *address)
{
    FOR_EACH_LIVING (each)
        each->contender.ready |= sleeps_on(each, address);
}

void scheduler_step(step_kind kind)
{
    if (!current || run.steps_suspended)
        return;
    if (++run.steps > run.most_steps)
        scheduler_fail("the threads never stop running");
    advance_to(run.now + strategy_step_time());
    current->reads_in_a_row = kind == STEP_READ ? current->reads_in_a_row + 1 : 0;
    if (current->reads_in_a_row > POLLING_READS && current->reads_in_a_row % POLLING_READS != 0)
        return;
    int64_t stall = strategy_stall();
    if (stall > 0)
        scheduler_sleep(NULL, run.now + stall);
    else if (strategy_preempts(&current->contender, kind == STEP_YIELD))
        give_turn();
}

void scheduler_without_steps(void (*action)(void))
{
    run.steps_suspended = true;
    action();
    run.steps_suspended = false;
}

void scheduler_exit(void)
{
    current->alive = false;
    FOR_EACH_LIVING (each)
        give_turn();
    fiber_switch(&current->fiber, &native);
    __builtin_unreachable();
}

static void thread_main(void)
{
    if (run.failure)
        report_failure();
    current->body(current->arg);
    scheduler_exit();
}

void scheduler_spawn(void (*body)(void *), void *arg)
{
    thread *fresh = threads;
    while (fresh < threads_end && fresh->alive)
        fresh++;
    EXPECT(fresh < threads + MOST_LIVING);
    threads_end += fresh == threads_end;
    fiber_reset(&fresh->fiber, thread_main);
    fresh->body = body;
    fresh->arg = arg;
    fresh->contender = strategy_enter();
    fresh->reads_in_a_row = 0;
    fresh->alive = true;
}

size_t scheduler_place(void)
{
    return (size_t)(current - threads);
}

uint64_t scheduler_run(uint64_t seed, void (*program)(void *), void *arg)
{
    strategy_begin(seed);
    /* The timing wheel cares where in its turn the clock starts. */
    int64_t start = 1 + ((int64_t)strategy_choose(1U << 30) << strategy_choose(24));
    run = (struct run){.now = start,
                       .next_deadline = BOBBIN_FOREVER,
                       .most_steps = setting_number("BOBBIN_STEPS", MOST_STEPS)};
    threads_end = threads;
    scheduler_spawn(program, arg);
    current = threads;
    fiber_switch(&native, &current->fiber);
    current = NULL;
    return run.digest;
}
