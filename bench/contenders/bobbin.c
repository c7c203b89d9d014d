/* Bobbin in its default configuration, and the variants that look for cliffs beside it. */
#include "bobbin_contender.h"
#include "bobbin_forks/forks.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FUTURES_IN_FLIGHT = 1024,
    SMALL_COPY = 16,
    LARGE_COPY = 200
};

static const uint32_t SCRAMBLER = 2654435761U;

struct variant {
    const char *name;
    size_t capacity;
    size_t copied; /* bytes of argument */
    bobbin_order order;
    unsigned levels;      /* of priority */
    bobbin_policy policy; /* any but the default has a small queue */
    bool sets_capacity, cached, futures, done, joins, measured, traced;
};

static const struct variant VARIANTS[] = {
    {.name = "hand-off", .sets_capacity = true, .capacity = 0},
    {.name = "capacity-1", .sets_capacity = true, .capacity = 1},
    {.name = "capacity-16", .sets_capacity = true, .capacity = SMALL_QUEUE},
    {.name = "unbounded", .sets_capacity = true, .capacity = BOBBIN_UNBOUNDED},
    {.name = "cached", .cached = true},
    {.name = "any-order", .order = BOBBIN_ANY_ORDER},
    {.name = "lifo", .order = BOBBIN_LIFO},
    {.name = "priority-7", .order = BOBBIN_PRIORITY, .levels = 7},
    {.name = "priority-million", .order = BOBBIN_PRIORITY, .levels = 1000000},
    {.name = "abort", .policy = BOBBIN_POLICY_ABORT},
    {.name = "caller-runs", .policy = BOBBIN_POLICY_CALLER_RUNS},
    {.name = "discard", .policy = BOBBIN_POLICY_DISCARD},
    {.name = "discard-oldest", .policy = BOBBIN_POLICY_DISCARD_OLDEST},
    {.name = "futures", .futures = true},
    {.name = "done", .done = true},
    {.name = "copy-16", .copied = SMALL_COPY},
    {.name = "copy-200", .copied = LARGE_COPY},
    {.name = "join", .joins = true},
    {.name = "measured", .measured = true},
    {.name = "traced", .traced = true},
};

/* A copied argument starts with the call that it stands for. */
struct parcel {
    task_fn *run;
    void *arg;
    char padding[LARGE_COPY];
};

/* A producer's state, in the variants that need more than bobbin_execute. */
struct lane {
    bobbin_task task;
    struct parcel parcel;
    size_t submitted;
    bobbin_future *futures[FUTURES_IN_FLIGHT];
};

static struct variant variant;
bobbin_pool *pool;

static void choose_variant(const char *name)
{
    for (size_t i = 0; i < sizeof VARIANTS / sizeof *VARIANTS; i++)
        if (strcmp(VARIANTS[i].name, name) == 0)
            variant = VARIANTS[i];
    require(variant.name != NULL, "no such variant");
}

/* To a real file, so that the cost of keeping that current counts too. */
static void start_trace(void)
{
    char path[] = "/tmp/bobbin-bench-XXXXXX";
    int file = mkstemp(path);
    check(file >= 0 ? bobbin_trace_start(pool, path, 0) : BOBBIN_NO_RESOURCES);
    unlink(path);
    close(file);
}

static void start(unsigned threads)
{
    /* Only once, as it counts the CPUs, and every peer is just told their number. */
    static bobbin_config defaults;
    if (defaults.max_threads == 0)
        defaults = bobbin_config_default();
    bobbin_config config = defaults;
    config.core_threads = config.max_threads = threads;
    config.order = variant.order;
    config.policy = variant.policy;
    if (variant.policy != BOBBIN_POLICY_BLOCK)
        config.queue_capacity = SMALL_QUEUE;
    if (variant.sets_capacity)
        config.queue_capacity = variant.capacity;
    if (variant.cached)
        config = bobbin_config_cached();
    check(bobbin_create(&pool, &config));
    if (variant.measured)
        check(bobbin_measure(pool, true));
    if (variant.traced)
        start_trace();
}

static void stop(void)
{
    bobbin_destroy(pool);
}

static int run_parcel(void *arg)
{
    const struct parcel *parcel = arg;
    return parcel->run(parcel->arg);
}

static void check_ending(void *arg, bobbin_status status, int result)
{
    (void)arg;
    (void)result;
    check(status);
}

static void open_lane(struct producer *producer)
{
    if (!variant.copied && !variant.futures && !variant.done && variant.order != BOBBIN_PRIORITY)
        return;
    struct lane *lane = allocate(1, sizeof *lane);
    lane->parcel.run = producer->run;
    lane->task = (bobbin_task){.run = variant.copied ? run_parcel : producer->run,
                               .arg_size = variant.copied,
                               .done = variant.done ? check_ending : NULL};
    producer->state = lane;
}

static const bobbin_task *next_task(struct lane *lane, void *arg)
{
    lane->submitted++;
    lane->parcel.arg = arg;
    lane->task.arg = variant.copied ? &lane->parcel : arg;
    if (variant.order == BOBBIN_PRIORITY)
        lane->task.priority = (int)((uint32_t)lane->submitted * SCRAMBLER % variant.levels);
    return &lane->task;
}

static void submit_in_lane(struct lane *lane, void *arg)
{
    bobbin_future **future = NULL;
    if (variant.futures) {
        future = &lane->futures[lane->submitted % FUTURES_IN_FLIGHT];
        collect(*future);
    }
    check(bobbin_submit(pool, next_task(lane, arg), future));
}

static void submit(struct producer *producer, void *arg)
{
    if (producer->state) {
        submit_in_lane(producer->state, arg);
        return;
    }
    const bobbin_status status = bobbin_execute(pool, producer->run, arg);
    if (status != BOBBIN_REJECTED) /* the workload counts what ran */
        check(status);
}

static void call(struct producer *producer, void *arg)
{
    const bobbin_task plain = {.run = producer->run, .arg = arg};
    bobbin_future *future = NULL;
    check(bobbin_submit(pool, producer->state ? next_task(producer->state, arg) : &plain, &future));
    collect(future);
}

static void spawn(struct producer *producer, void *arg)
{
    check(bobbin_execute(pool, producer->run, arg));
}

static void close_lane(struct producer *producer)
{
    struct lane *lane = producer->state;
    for (size_t i = 0; lane && i < FUTURES_IN_FLIGHT; i++)
        collect(lane->futures[i]);
    free(lane);
    check(bobbin_wait_idle(pool, BOBBIN_FOREVER));
}

static const struct recursions *recursions(bool cutoff)
{
    if (variant.joins)
        return cutoff ? NULL : &join_recursions;
    return cutoff ? &cutoff_recursions : &unfork_recursions;
}

static void enter(task_fn *root, void *arg)
{
    check(bobbin_invoke(pool, root, arg, NULL));
}

static void run_loop(const struct loop *loop)
{
    require(bobbin_for(pool, 0, loop->count, 0, loop->body, loop->arg) == 0, "a loop failed");
}

static void add_sums(void *arg, void *left, const void *right)
{
    (void)arg;
    *(double *)left += *(const double *)right;
}

static double sum(fold_fn *fold, size_t count)
{
    double total = 0;
    const bobbin_reduction reduction = {
        .fold = fold, .combine = add_sums, .value_size = sizeof total};
    check(bobbin_reduce(pool, 0, count, &reduction, &total));
    return total;
}

static const struct parallelism PARALLELISM = {recursions, enter, run_loop, sum, pool_pipeline};

const struct contender contender = {.start = start,
                                    .choose_variant = choose_variant,
                                    .stop = stop,
                                    .open = open_lane,
                                    .submit = submit,
                                    .call = call,
                                    .spawn = spawn,
                                    .close = close_lane,
                                    .run_grid = pool_run_grid,
                                    .parallelism = &PARALLELISM,
                                    .groups = &pool_groups,
                                    .timers = &pool_timers};
