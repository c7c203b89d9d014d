/* What is read from workers without stopping them. */
#include "model.h"
#include "probe/meter.h"
#include "probe/names.h"
#include "task/counters.h"

#include <bobbin/observe.h>
#include <string.h>

static int fail(void *unused)
{
    (void)unused;
    return 1;
}

MODEL(stats_count_no_failure_before_its_completion, 700)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    for (int task = 0; task < 3; task++) {
        CHECK(bobbin_execute(pool, fail, NULL) == BOBBIN_OK);
        bobbin_stats stats = bobbin_get_stats(pool);
        CHECK(stats.failed <= stats.completed);
        CHECK(stats.completed + stats.queued <= stats.accepted);
    }
    bobbin_destroy(pool);
}

MODEL(stats_count_no_free_worker_twice, 600)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    bobbin_group *group;
    CHECK(bobbin_group_create(&group, pool, NULL) == BOBBIN_OK);
    outcome_of(submitted(pool, (bobbin_task){.run = fail, .group = group}));
    for (int look = 0; look < 3; look++)
        CHECK(bobbin_get_stats(pool).active == 0);
    bobbin_group_destroy(group);
    bobbin_destroy(pool);
}

static void *switch_timing_on(void *pool)
{
    CHECK(bobbin_measure(pool, true) == BOBBIN_OK);
    return NULL;
}

MODEL(submitter_that_finds_timing_on_finds_its_gauges, 100)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    os_thread other = model_start(switch_timing_on, pool);
    dawdle();
    CHECK(bobbin_submit(pool, &(bobbin_task){.run = fail, .name = "fail"}, NULL) == BOBBIN_OK);
    os_thread_join(other);
    bobbin_destroy(pool);
}

static bobbin_pool *measured_pool(void)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    CHECK(bobbin_measure(pool, true) == BOBBIN_OK);
    return pool;
}

/* Holds a worker still while it is read, with nothing to order its last writes before the reads. */
struct pose {
    os_word struck, read;
};

static int hold_pose(void *subject)
{
    struct pose *pose = subject;
    gate_open(&pose->struck);
    gate_pass(&pose->read);
    return 0;
}

MODEL(worker_shows_a_task_with_its_own_name, 1000)
{
    bobbin_pool *pool = measured_pool();
    struct pose pose = {0};
    const bobbin_task tasks[] = {{.run = fail, .name = "fail"},
                                 {.run = hold_pose, .arg = &pose, .name = "pose"}};
    for (size_t task = 0; task < COUNT_OF(tasks); task++)
        CHECK(bobbin_submit(pool, &tasks[task], NULL) == BOBBIN_OK);
    if (either())
        gate_pass(&pose.struck);
    for (int look = 0; look < 4; look++) {
        bobbin_worker_info info;
        if (bobbin_get_workers(pool, &info, 1) == 1 && info.run)
            CHECK(strcmp(info.name, tasks[info.run == hold_pose].name) == 0);
    }
    gate_open(&pose.read);
    bobbin_destroy(pool);
}

MODEL(timing_is_switched_and_read_while_a_worker_runs, 100)
{
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    for (unsigned task = 1; task <= 2; task++) {
        CHECK(bobbin_execute(pool, fail, NULL) == BOBBIN_OK);
        CHECK(bobbin_measure(pool, true) == BOBBIN_OK);
        bobbin_metrics metrics;
        CHECK(bobbin_get_metrics(pool, &metrics) == BOBBIN_OK && metrics.run.count <= task);
        CHECK(bobbin_measure(pool, either()) == BOBBIN_OK);
    }
    bobbin_destroy(pool);
}

static void *intern_a_name(void *names)
{
    CHECK(*names_intern(names, "name") == 'n');
    return NULL;
}

MODEL(name_that_one_thread_keeps_is_found_by_another, 500)
{
    struct names *names = os_allocate_lines(sizeof *names);
    os_thread other = model_start(intern_a_name, names);
    dawdle();
    if (either()) {
        intern_a_name(names);
    } else if (either()) {
        const char *text = names_of_row(names, ROW_OF_OTHERS);
        CHECK(!text || *text == 'o');
    } else {
        uint32_t size = names_size(names);
        CHECK(size == 0 || names->block[size - 1] == '\0');
    }
    os_thread_join(other);
    names_free(names);
    os_free(names);
}

static void *time_a_named_run(void *meter)
{
    meter_add_run(meter, ROW_OF_OTHERS, &(struct trace_event){.duration = 1});
    return NULL;
}

MODEL(row_of_a_meter_may_be_read_as_soon_as_it_is_made, 30)
{
    struct meter *meter = meter_new();
    bobbin_histogram *figures = os_allocate_lines(2 * sizeof *figures);
    os_thread worker = model_start(time_a_named_run, meter);
    dawdle();
    meters_add_row_to(meter, ROW_OF_OTHERS, &figures[0], &figures[1]);
    CHECK(figures[1].count <= 1);
    os_thread_join(worker);
    meter_clear(meter);
    os_free(meter);
    os_free(figures);
}

static void *accept_and_complete(void *counters)
{
    struct caller caller = {.counters = counters, .shares_counters = either()};
    count_one(caller, COUNT_ACCEPTED);
    count_one(caller, COUNT_COMPLETED);
    return NULL;
}

MODEL(reader_finds_no_more_ended_than_accepted, 500)
{
    struct counters counters = {0};
    os_thread other = model_start(accept_and_complete, &counters);
    checker_yield();
    uint64_t completed = counters_read(&counters, COUNT_COMPLETED);
    CHECK(completed <= counters_read(&counters, COUNT_ACCEPTED));
    os_thread_join(other);
}

static int take_a_second(void *unused)
{
    (void)unused;
    return bobbin_sleep(BOBBIN_MS(1000)) != BOBBIN_OK;
}

static void pose_when_done(void *pose, bobbin_status status, int result)
{
    CHECK(status == BOBBIN_OK && result == 0);
    hold_pose(pose);
}

MODEL(busy_time_counts_no_task_twice, 100)
{
    bobbin_pool *pool = measured_pool();
    struct pose pose = {0};
    bobbin_task task = {.run = take_a_second, .arg = &pose, .done = pose_when_done};
    CHECK(bobbin_submit(pool, &task, NULL) == BOBBIN_OK);
    gate_pass(&pose.struck);
    bobbin_metrics metrics;
    CHECK(bobbin_get_metrics(pool, &metrics) == BOBBIN_OK && metrics.busy_seconds < 1.5);
    gate_open(&pose.read);
    bobbin_destroy(pool);
}

static void *exit_process(void *unused)
{
    model_exit();
    return unused;
}

MODEL(exit_writes_a_trace_at_any_point_in_the_life_of_its_pool, 200)
{
    model_ask_for_traces();
    os_thread exiting = model_start(exit_process, NULL);
    bobbin_pool *pool = pool_from(bobbin_config_fixed(1));
    if (either())
        CHECK(bobbin_execute(pool, fail, NULL) == BOBBIN_OK);
    bobbin_destroy(pool);
    os_thread_join(exiting);
}
