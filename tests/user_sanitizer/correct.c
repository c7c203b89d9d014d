/* Every feature, passing plain data between threads with only the library to order it. */
#include "meeting.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    THREADS = 3,
    ROUNDS = 100,
    BATCH = 40,
    LENGTH = 4096
};

/* Each step reads and writes it, on whichever thread takes that step. */
typedef struct {
    long steps;
    atomic_uint arrivals;
} parcel;

static int step(void *arg)
{
    ((parcel *)arg)->steps++;
    return 0;
}

static void step_when_done(void *arg, bobbin_status status, int result)
{
    (void)status, (void)result;
    step(arg);
}

static bobbin_task task_for(parcel *item)
{
    *item = (parcel){0};
    return (bobbin_task){.run = step, .arg = item, .done = step_when_done};
}

static bobbin_future *submit(bobbin_pool *pool, bobbin_task task)
{
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &task, &future));
    return future;
}

static bobbin_status finish(bobbin_future *future)
{
    bobbin_status status = bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
    bobbin_future_release(future);
    return status;
}

static void repeat(void (*round)(bobbin_pool *pool), bobbin_config config)
{
    bobbin_pool *pool = started_pool(config);
    for (int i = 0; i < ROUNDS; i++)
        round(pool);
    bobbin_destroy(pool);
}

/* A test that repeats its body on one pool. */
#define POOL_TEST(name)                             \
    static void name(bobbin_pool *pool);            \
    TEST(name)                                      \
    {                                               \
        repeat(name, bobbin_config_fixed(THREADS)); \
    }                                               \
    static void name(bobbin_pool *pool)

POOL_TEST(bare_tasks_and_waiting_for_idle)
{
    parcel items[BATCH] = {0};
    for (size_t i = 0; i < BATCH; i++)
        EXPECT_OK(bobbin_execute(pool, step, &items[i]));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    for (size_t i = 0; i < BATCH; i++)
        EXPECT_EQ(items[i].steps, 1);
}

POOL_TEST(futures_waited_for_and_polled)
{
    parcel item;
    EXPECT_OK(finish(submit(pool, task_for(&item))));
    EXPECT_EQ(item.steps, 2);
    bobbin_future *future = submit(pool, task_for(&item));
    while (bobbin_future_wait(future, 0, NULL) == BOBBIN_TIMEOUT)
        pause_polling();
    EXPECT_EQ(item.steps, 2);
    bobbin_future_release(future);
}

POOL_TEST(arguments_copied_and_freed)
{
    static const size_t counts[] = {1, 3, BATCH};
    parcel original[BATCH] = {0};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        bobbin_task task = {.run = step, .arg = original, .arg_size = counts[i] * sizeof(parcel)};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
        bobbin_future *future = submit(pool, task);
        EXPECT_OK(bobbin_future_wait(future, BOBBIN_FOREVER, NULL));
        EXPECT_EQ(((parcel *)bobbin_future_arg(future))->steps, 1);
        bobbin_future_release(future);
    }
    parcel *owned = malloc(sizeof *owned);
    EXPECT(owned != NULL);
    bobbin_task task = task_for(owned);
    task.release = free;
    bobbin_future_release(submit(pool, task));
}

static void saturate(bobbin_pool *pool)
{
    parcel items[BATCH];
    bobbin_future *futures[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        bobbin_task task = task_for(&items[i]);
        (void)bobbin_submit(pool, &task, &futures[i]);
    }
    for (size_t i = 0; i < BATCH; i++) {
        long steps = !futures[i] ? 0 : finish(futures[i]) == BOBBIN_OK ? 2 : 1;
        EXPECT_EQ(items[i].steps, steps);
    }
}

TEST_EACH(every_policy_and_order_as_threads_come_and_go, 5 * 4)
{
    bobbin_config config = {.core_threads = 1, .max_threads = THREADS, .queue_capacity = 4};
    config.policy = (bobbin_policy)(variant % 5);
    config.order = (bobbin_order)(variant / 5);
    repeat(saturate, config);
}

static void step_on_cancel(void *arg)
{
    step(arg);
}

static int stop_when_asked(void *arg)
{
    parcel *item = arg;
    step(item);
    bobbin_on_cancel(step_on_cancel, item);
    arrive(&item->arrivals);
    EXPECT_STATUS(bobbin_sleep(BOBBIN_FOREVER), BOBBIN_CANCELLED);
    bobbin_on_cancel(NULL, NULL);
    return step(item);
}

POOL_TEST(cancelling_before_and_during_a_run)
{
    parcel item;
    bobbin_future *future = submit(pool, task_for(&item));
    (void)bobbin_future_cancel(future);
    long steps = finish(future) == BOBBIN_OK ? 2 : 1;
    EXPECT_EQ(item.steps, steps);

    bobbin_task task = task_for(&item);
    task.run = stop_when_asked;
    future = submit(pool, task);
    await_arrivals(&item.arrivals, 1);
    EXPECT_STATUS(bobbin_future_cancel(future), BOBBIN_BUSY);
    EXPECT_OK(finish(future));
    EXPECT(item.steps >= 3);
}

static int step_thrice(void *arg)
{
    return ++((parcel *)arg)->steps == 3;
}

POOL_TEST(delays_periods_and_timeouts)
{
    parcel items[3];
    bobbin_task tasks[] = {task_for(&items[0]), task_for(&items[1]), task_for(&items[2])};
    tasks[0].delay = tasks[1].period = tasks[2].timeout = BOBBIN_US(50);
    tasks[1].run = step_thrice;
    tasks[2].run = stop_when_asked;
    bobbin_future *futures[COUNT_OF(tasks)];
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        futures[i] = submit(pool, tasks[i]);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        (void)finish(futures[i]);
        EXPECT(items[i].steps > 0);
    }
}

static bobbin_group *group_of(bobbin_pool *pool, bobbin_group_config config)
{
    bobbin_group *group = NULL;
    EXPECT_OK(bobbin_group_create(&group, pool, &config));
    return group;
}

POOL_TEST(a_serial_queue_in_place_of_a_lock)
{
    parcel shared;
    bobbin_task task = task_for(&shared);
    task.group = group_of(pool, (bobbin_group_config){.limit = 1, .window = 8});
    for (size_t i = 0; i < BATCH; i++)
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    EXPECT_OK(bobbin_group_wait(task.group, BOBBIN_FOREVER, NULL));
    EXPECT_EQ(shared.steps, 2 * BATCH);
    bobbin_group_destroy(task.group);
}

static void wait_for_plain_members(bobbin_pool *pool)
{
    bobbin_group *group = group_of(pool, (bobbin_group_config){0});
    parcel items[BATCH] = {0};
    for (size_t i = 0; i < BATCH; i++)
        EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = step, .arg = &items[i], .group = group},
                                NULL));
    EXPECT_OK(bobbin_group_wait(group, BOBBIN_FOREVER, NULL));
    for (size_t i = 0; i < BATCH; i++)
        EXPECT_EQ(items[i].steps, 1);
    bobbin_group_destroy(group);
}

TEST_EACH(members_that_have_no_future, 2)
{
    bobbin_config config = bobbin_config_fixed(THREADS);
    config.order = variant == 0 ? BOBBIN_FIFO : BOBBIN_ANY_ORDER;
    repeat(wait_for_plain_members, config);
}

POOL_TEST(collecting_in_an_event_loop)
{
    bobbin_group *group = group_of(pool, (bobbin_group_config){.collect = BOBBIN_COLLECT_IN_ORDER});
    struct pollfd ready = {.fd = bobbin_group_fd(group), .events = POLLIN};
    parcel items[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        bobbin_task task = task_for(&items[i]);
        task.group = group;
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
    for (size_t i = 0; i < BATCH; i++) {
        bobbin_future *ended = NULL;
        EXPECT_EQ(poll(&ready, 1, -1), 1);
        EXPECT_OK(bobbin_group_next(group, 0, &ended));
        EXPECT_EQ(items[i].steps, 2);
        bobbin_future_release(ended);
    }
    bobbin_group_destroy(group);
}

static int begin_item(void *counts, void *item)
{
    return ((parcel *)counts)->steps++ == BATCH ? BOBBIN_PIPELINE_END : step(item);
}

static int step_item(void *counts, void *item)
{
    (void)counts;
    pause_polling();
    return step(item);
}

static int end_item(void *counts, void *item)
{
    ((parcel *)counts)[1].steps += ((parcel *)item)->steps;
    return 0;
}

TEST(serial_and_parallel_stages)
{
    bobbin_pool *pool = started_pool(bobbin_config_fixed(THREADS));
    parcel counts[2] = {0};
    const bobbin_stage stages[] = {
        {.run = begin_item}, {.run = step_item, .parallel = true}, {.run = end_item}};
    const bobbin_pipeline pipeline = {.stages = stages,
                                      .stage_count = COUNT_OF(stages),
                                      .arg = counts,
                                      .item_size = sizeof(parcel)};
    EXPECT_OK(bobbin_pipeline_run(pool, &pipeline, NULL));
    EXPECT_EQ(counts[1].steps, 2 * BATCH);
    bobbin_destroy(pool);
}

static int wait_for_children(void *arg)
{
    bobbin_pool *pool = bobbin_current_pool();
    EXPECT_OK(bobbin_invoke(pool, step, arg, NULL));
    bobbin_task task = {.run = step, .arg = arg, .group = group_of(pool, (bobbin_group_config){0})};
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    bobbin_group_destroy(task.group);
    return step(arg);
}

POOL_TEST(a_task_that_waits_for_its_own_pool)
{
    parcel item = {0};
    EXPECT_OK(bobbin_invoke(pool, wait_for_children, &item, NULL));
    EXPECT_EQ(item.steps, 3);
}

static int step_and_arrive(void *arg)
{
    step(arg);
    arrive(&((parcel *)arg)->arrivals);
    return 0;
}

/* The wait makes sure that the first fork is stolen. The others may be. */
static int fork_and_join(void *unused)
{
    (void)unused;
    parcel items[BATCH] = {0};
    bobbin_subtask forks[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        bobbin_fork(&forks[i], step_and_arrive, &items[i]);
    await_arrivals(&items[0].arrivals, 1);
    for (size_t i = BATCH; i-- > 0;) {
        EXPECT_EQ(bobbin_join(&forks[i]), 0);
        EXPECT_EQ(items[i].steps, 1);
    }
    return 0;
}

POOL_TEST(stolen_forks)
{
    EXPECT_OK(bobbin_invoke(pool, fork_and_join, NULL, NULL));
}

typedef struct {
    long cells[LENGTH], by_slot[THREADS];
    atomic_uint arrivals;
} table;

/* The meeting makes sure that a second thread takes part. */
static int fill(void *arg, size_t begin, size_t end, unsigned slot)
{
    table *all = arg;
    meet(&all->arrivals);
    for (size_t i = begin; i < end; i++)
        all->by_slot[slot] += ++all->cells[i];
    return 0;
}

static void add_cells(void *arg, size_t begin, size_t end, void *sum)
{
    table *all = arg;
    meet(&all->arrivals);
    for (size_t i = begin; i < end; i++)
        *(long *)sum += all->cells[i];
}

static void add_sums(void *arg, void *left, const void *right)
{
    (void)arg;
    *(long *)left += *(const long *)right;
}

POOL_TEST(loops_and_reductions)
{
    table all = {0};
    EXPECT_EQ(bobbin_for(pool, 0, LENGTH, 64, fill, &all), 0);
    EXPECT_EQ(all.by_slot[0] + all.by_slot[1] + all.by_slot[2], LENGTH);
    long sum = 0;
    atomic_store_explicit(&all.arrivals, 0, memory_order_relaxed);
    bobbin_reduction adding = {add_cells, add_sums, &all, NULL, sizeof sum, .grain = 64};
    EXPECT_OK(bobbin_reduce(pool, 0, LENGTH, &adding, &sum));
    EXPECT_EQ(sum, LENGTH);
}

static bool step_if_queued(void *context, const bobbin_task *task)
{
    (void)context;
    return step(task->arg) == 0;
}

POOL_TEST(pausing_removing_and_resizing)
{
    parcel item;
    bobbin_pause(pool);
    bobbin_future *future = submit(pool, task_for(&item));
    EXPECT_EQ(bobbin_remove_if(pool, step_if_queued, NULL), 1);
    EXPECT_STATUS(finish(future), BOBBIN_CANCELLED);
    future = submit(pool, task_for(&item));
    step(&item);
    bobbin_config config = bobbin_get_config(pool);
    config.core_threads = config.max_threads = config.max_threads % THREADS + 1;
    EXPECT_OK(bobbin_configure(pool, &config));
    bobbin_resume(pool);
    EXPECT_OK(finish(future));
    EXPECT_EQ(item.steps, 3);
}

POOL_TEST(metrics_and_traces_of_a_busy_pool)
{
    EXPECT_OK(bobbin_measure(pool, true));
    EXPECT_OK(bobbin_trace_start(pool, "/dev/null", 1000));
    parcel items[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        bobbin_task task = task_for(&items[i]);
        task.name = "step";
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
    bobbin_worker_info workers[THREADS];
    EXPECT_EQ(bobbin_get_workers(pool, workers, THREADS), THREADS);
    char *text = NULL;
    EXPECT_OK(bobbin_prometheus(&pool, 1, &text));
    free(text);
    EXPECT_OK(bobbin_trace_stop(pool));
    EXPECT_OK(bobbin_measure(pool, false));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
}

static void step_for_worker(void *items, unsigned worker)
{
    step(&((parcel *)items)[worker]);
}

static void step_for_all_workers(void *items)
{
    for (unsigned worker = 0; worker < THREADS; worker++)
        step_for_worker(items, worker);
}

static void step_before_task(void *context, const bobbin_task *task)
{
    (void)context;
    step(task->arg);
}

TEST(hooks_and_both_shutdowns)
{
    for (int round = 0; round < ROUNDS; round++) {
        parcel workers[THREADS] = {0};
        bobbin_config config = bobbin_config_fixed(THREADS);
        config.hooks = (bobbin_hooks){.context = workers,
                                      .thread_start = step_for_worker,
                                      .thread_exit = step_for_worker,
                                      .before_task = step_before_task,
                                      .terminated = step_for_all_workers};
        bobbin_pool *pool = started_pool(config);
        parcel item;
        bobbin_future *future = submit(pool, task_for(&item));
        if (round % 2)
            (void)bobbin_shutdown_now(pool, step_before_task, NULL);
        EXPECT_OK(bobbin_drain(pool, BOBBIN_FOREVER));
        EXPECT(item.steps >= 2);
        EXPECT_EQ(workers[0].steps, 3);
        bobbin_destroy(pool);
        bobbin_future_release(future);
    }
}

static int step_and_exit(void *arg)
{
    step(arg);
    pthread_exit(NULL);
}

TEST(a_task_that_exits_its_thread_in_a_detached_pool)
{
    bobbin_pool *pool = started_pool(bobbin_config_fixed(THREADS));
    parcel item;
    bobbin_task task = task_for(&item);
    task.run = step_and_exit;
    bobbin_future *future = submit(pool, task);
    bobbin_detach(pool);
    EXPECT_STATUS(finish(future), BOBBIN_THREAD_EXITED);
    EXPECT_EQ(item.steps, 2);
}
