/* Many numbered tasks, timed from the first submit until the last has run. */
#include "spawn.h"
#include "tally.h"
#include "workload.h"

#include <pthread.h>

enum {
    MAX_PRODUCERS = 32,
    BLOCKING_THREADS = 1000,
    BLOCKING_NS = 2000000
};

/* Read by every task, so kept away from anything that is written during a run. */
static struct {
    alignas(ISOLATED) size_t steps;
} work;

static int tiny_task(void *number)
{
    tally_add((uintptr_t)number, (uintptr_t)number);
    return 0;
}

static int work_task(void *number)
{
    tally_add((uintptr_t)number, churn((uintptr_t)number, work.steps));
    return 0;
}

struct share {
    task_fn *run;
    uintptr_t first, last;
    pthread_barrier_t *ready;
    pthread_t thread;
    int64_t start;
};

static void *submit_share(void *arg)
{
    struct share *share = arg;
    struct producer producer;
    open_producer(&producer, share->run);
    pthread_barrier_wait(share->ready);
    share->start = now();
    for (uintptr_t number = share->first, last = share->last; number <= last; number++)
        contender.submit(&producer, (void *)number);
    close_producer(&producer);
    return NULL;
}

/* The caller is the first producer. Returns when the earliest of them began. */
static int64_t submit_all(task_fn *run, size_t tasks, unsigned producers)
{
    struct share shares[MAX_PRODUCERS];
    pthread_barrier_t ready;
    require(pthread_barrier_init(&ready, NULL, producers) == 0, "cannot make a barrier");
    for (unsigned i = 0; i < producers; i++)
        shares[i] = (struct share){.run = run,
                                   .first = tasks * i / producers + 1,
                                   .last = tasks * (i + 1) / producers,
                                   .ready = &ready};
    for (unsigned i = 1; i < producers; i++)
        require(pthread_create(&shares[i].thread, NULL, submit_share, &shares[i]) == 0,
                "cannot start a producer");
    submit_share(&shares[0]);

    int64_t start = shares[0].start;
    for (unsigned i = 1; i < producers; i++) {
        pthread_join(shares[i].thread, NULL);
        start = shares[i].start < start ? shares[i].start : start;
    }
    pthread_barrier_destroy(&ready);
    return start;
}

static void check_tallies(size_t tasks, size_t steps)
{
    uint64_t numbers = 0;
    for (uint64_t number = 1; number <= tasks; number++)
        numbers ^= number;
    tally_check(tasks, churn(numbers, steps));
}

static void measure(size_t tasks, size_t steps, unsigned producers)
{
    require(contender.submit != NULL, "this contender cannot submit");
    work.steps = steps;
    const int64_t start = submit_all(steps ? work_task : tiny_task, tasks, producers);
    tally_await(tasks, start);
    const int64_t elapsed = now() - start;
    check_tallies(tasks, steps);
    report("ns", (double)elapsed / (double)tasks);
}

void run_submit(const struct request *request)
{
    measure(request->tasks, 0, 1);
}

void run_submit4(const struct request *request)
{
    measure(request->tasks, 0, 4);
}

void run_submit32(const struct request *request)
{
    measure(request->tasks, 0, MAX_PRODUCERS);
}

void run_work(const struct request *request)
{
    measure(request->tasks, request->steps, 1);
}

void run_spawn(const struct request *request)
{
    work.steps = request->steps;
    const int64_t start = now();
    spawn_tree(work_task, request->tasks);
    tally_await(request->tasks, start);
    const int64_t elapsed = now() - start;
    check_tallies(request->tasks, request->steps);
    report_each(request, elapsed);
}

static int sleeping_task(void *number)
{
    sleep_until(now() + BLOCKING_NS);
    return tiny_task(number);
}

/* The large pool's whole life is timed. */
void run_blocking(const struct request *request)
{
    require(contender.start && contender.stop && contender.submit,
            "this contender has no pool to make");
    contender.stop();
    const int64_t start = now();
    contender.start(BLOCKING_THREADS);
    submit_all(sleeping_task, request->tasks, 1);
    tally_await(request->tasks, start);
    contender.stop();
    const int64_t elapsed = now() - start;
    contender.start(request->threads);
    check_tallies(request->tasks, 0);
    report_each(request, elapsed);
}

/* Only the group's own wait stops the clock, so one that returns early fails the check after it. */
static int64_t time_group(task_fn *run, size_t tasks, bool serial)
{
    const struct groups *groups = contender.groups;
    require(groups != NULL, "this contender has no groups");
    struct producer producer = {.run = run};
    groups->open(&producer, serial);
    const int64_t start = now();
    for (uintptr_t number = 1; number <= tasks; number++)
        groups->submit(&producer, (void *)number);
    groups->close(&producer);
    return now() - start;
}

void run_group(const struct request *request)
{
    const int64_t elapsed = time_group(tiny_task, request->tasks, false);
    check_tallies(request->tasks, 0);
    report_each(request, elapsed);
}

/* Guarded by the serial group alone, as its users' data would be. */
static struct {
    alignas(ISOLATED) uintptr_t last;
} sequence;

static int ordered_task(void *number)
{
    require((uintptr_t)number == sequence.last + 1, "a task ran out of order");
    sequence.last = (uintptr_t)number;
    return 0;
}

void run_serial_group(const struct request *request)
{
    sequence.last = 0;
    const int64_t elapsed = time_group(ordered_task, request->tasks, true);
    require(sequence.last == request->tasks, "a wait returned before its tasks had run");
    report_each(request, elapsed);
}
