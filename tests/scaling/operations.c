/* Each operation, done to every task of a paused pool, takes steps in proportion to their number.
 */
#include "steps.h"

#include "support/support.h"

#include <stdlib.h>

#define HOUR BOBBIN_SEC(3600)

typedef enum {
    QUEUED,
    DELAYED,
    WITH_TIMEOUT,
    IN_ONE_GROUP,
    IN_A_SERIAL_GROUP,
    IN_A_COLLECTING_GROUP,
    IN_A_GROUP_EACH,
    IN_A_SERIAL_GROUP_EACH,
    KINDS
} kind;

typedef struct {
    bobbin_future *future;
    bobbin_group *group;
} item;

typedef struct {
    const char *name;
    /* Any may be NULL. Tasks have a future only for those that need one. */
    bobbin_fn *run;
    void (*done)(void *item, bobbin_status status, int result);
    void (*act)(void);
    bool needs_futures;
} operation;

static struct {
    const operation *doing;
    bobbin_order order;
    kind tasks;
    bobbin_pool *pool;
    item *items;
    size_t count;
} trial;

static void cancel_oldest_first(void)
{
    for (size_t i = 0; i < trial.count; i++)
        bobbin_future_cancel(trial.items[i].future);
}

static void cancel_scattered(void)
{
    for (size_t i = 0; i < trial.count; i++)
        bobbin_future_cancel(trial.items[i * 7919 % trial.count].future);
}

static void cancel_groups_newest_first(void)
{
    for (size_t i = trial.count; i-- > 0;)
        bobbin_group_cancel(trial.items[i].group);
}

static void remove_all(void)
{
    bobbin_remove_if(trial.pool, match_every_task, NULL);
}

static void stop(void)
{
    bobbin_shutdown_now(trial.pool, NULL, NULL);
}

static void look_at_each(void)
{
    for (size_t i = 0; i < trial.count; i++) {
        EXPECT_EQ(bobbin_get_stats(trial.pool).accepted, trial.count);
        EXPECT(bobbin_group_pending(trial.items[i].group) <= trial.count);
        EXPECT_STATUS(bobbin_wait_idle(trial.pool, 0),
                      trial.tasks == DELAYED ? BOBBIN_OK : BOBBIN_TIMEOUT);
    }
}

static void adjust_for_each(void)
{
    for (size_t i = 0; i < trial.count; i++) {
        RECONFIGURE(trial.pool, keep_alive, HOUR + (int64_t)i);
        bobbin_pause(trial.pool);
    }
}

static void cancel_own_group(void *subject, bobbin_status status, int result)
{
    (void)status, (void)result;
    bobbin_group_cancel(((item *)subject)->group);
}

static void cancel_next(void *subject, bobbin_status status, int result)
{
    (void)status, (void)result;
    bobbin_future_cancel(((item *)subject)[1].future);
}

static void shut_down(void *subject, bobbin_status status, int result)
{
    (void)subject, (void)status, (void)result;
    bobbin_shutdown(trial.pool);
}

static void stop_again(void *subject, bobbin_status status, int result)
{
    (void)subject, (void)status, (void)result;
    stop();
}

static void await_next_dropped(void *subject, bobbin_status status, int result)
{
    (void)status, (void)result;
    bobbin_future_wait(((item *)subject)[1].future, BOBBIN_FOREVER, NULL);
}

/* The neighbour that the pool would take later. */
static int await_neighbour(void *subject)
{
    const item *self = subject;
    const item *neighbour = trial.order == BOBBIN_LIFO ? self - 1 : self + 1;
    bobbin_future_wait(neighbour->future, BOBBIN_FOREVER, NULL);
    return 0;
}

static int await_neighbours_group(void *subject)
{
    const item *self = subject;
    const item *neighbour = trial.order == BOBBIN_LIFO ? self - 1 : self + 1;
    if (neighbour->group != self->group)
        bobbin_group_wait(neighbour->group, BOBBIN_FOREVER, NULL);
    return 0;
}

static const operation operations[] = {
    {.name = "run"},
    {.name = "cancel oldest first", .act = cancel_oldest_first, .needs_futures = true},
    {.name = "cancel scattered", .act = cancel_scattered, .needs_futures = true},
    {.name = "cancel groups", .act = cancel_groups_newest_first},
    {.name = "remove", .act = remove_all},
    {.name = "stop", .act = stop},
    {.name = "look", .act = look_at_each},
    {.name = "adjust", .act = adjust_for_each},
    {.name = "cancel in done", .done = cancel_own_group, .act = cancel_groups_newest_first},
    {.name = "cancel next", .done = cancel_next, .act = cancel_oldest_first, .needs_futures = true},
    {.name = "shut down in done",
     .done = shut_down,
     .act = cancel_oldest_first,
     .needs_futures = true},
    {.name = "stop in done", .done = stop_again, .act = stop},
    {.name = "wait in done", .done = await_next_dropped, .act = stop, .needs_futures = true},
    {.name = "chain of futures", .run = await_neighbour, .needs_futures = true},
    {.name = "chain of groups", .run = await_neighbours_group},
};

static bool has_own_group(size_t index)
{
    return trial.tasks >= IN_A_GROUP_EACH || (trial.tasks >= IN_ONE_GROUP && index == 0);
}

static void submit_item(size_t index)
{
    item *self = &trial.items[index];
    bobbin_group_config config = {
        .limit = trial.tasks == IN_A_SERIAL_GROUP || trial.tasks == IN_A_SERIAL_GROUP_EACH,
        .collect =
            trial.tasks == IN_A_COLLECTING_GROUP ? BOBBIN_COLLECT_IN_ORDER : BOBBIN_COLLECT_NONE};
    self->group = trial.items[0].group;
    if (has_own_group(index))
        EXPECT_OK(bobbin_group_create(&self->group, trial.pool, &config));
    bobbin_task task = {.run = trial.doing->run ? trial.doing->run : task_nothing,
                        .arg = self,
                        .done = trial.doing->done,
                        .group = self->group,
                        .priority = trial.order == BOBBIN_PRIORITY ? -(int)index : 0,
                        .delay = trial.tasks == DELAYED ? HOUR + (int64_t)index : 0,
                        .timeout = trial.tasks == WITH_TIMEOUT ? HOUR : 0};
    EXPECT_OK(bobbin_submit(trial.pool, &task, trial.doing->needs_futures ? &self->future : NULL));
}

static void run_trial(size_t count)
{
    bobbin_config config = bobbin_config_single();
    config.order = trial.order;
    trial.pool = pool_of(config);
    trial.count = count;
    /* Each end has an empty neighbour. */
    item *items = calloc(count + 2, sizeof *items);
    EXPECT(items != NULL);
    trial.items = items + 1;
    bobbin_pause(trial.pool);
    for (size_t i = 0; i < count; i++)
        submit_item(i);
    if (trial.doing->act)
        trial.doing->act();
    RECONFIGURE(trial.pool, drop_delayed_on_shutdown, true);
    pool_finish(trial.pool);
    for (size_t i = 0; i < count; i++) {
        bobbin_future_release(trial.items[i].future);
        if (has_own_group(i))
            bobbin_group_destroy(trial.items[i].group);
    }
    free(items);
}

TEST_EACH(ten_times_the_tasks_take_ten_times_the_steps, COUNT_OF(operations) * KINDS * ORDERS)
{
    trial.order = (bobbin_order)(variant % ORDERS);
    trial.tasks = (kind)(variant / ORDERS % KINDS);
    trial.doing = &operations[variant / ORDERS / KINDS];
    expect_linear(trial.doing->name, run_trial);
}
