/* What a trace holds. causes.c has drops and refusals. */
#include "output.h"

#include <sched.h>

static int nap_and_fail(void *unused)
{
    (void)unused;
    EXPECT_OK(bobbin_sleep(BOBBIN_MS(20)));
    return 1;
}

TEST(a_run_lies_between_its_submit_and_its_thread_exit)
{
    bobbin_config config = bobbin_config_single();
    config.order = BOBBIN_PRIORITY;
    bobbin_pool *pool = traced_pool(config);
    bobbin_task task = {.run = nap_and_fail, .name = "nap", .priority = -3};
    EXPECT_OK(bobbin_submit(pool, &task, NULL));
    pool_finish(pool);

    trace_parse();
    json_t *run = only_event("nap");
    json_t *submit = only_event("submit");
    int64_t start = nanoseconds_at(run, "ts");
    int64_t duration = nanoseconds_at(run, "dur");
    EXPECT_STR(string_at(run, "ph"), "X");
    EXPECT_STR(string_at(run, "cat"), "task");
    EXPECT_STR(string_at(args_of(run), "status"), "failed");
    EXPECT_EQ(integer_at(args_of(run), "priority"), -3);
    EXPECT_EQ(integer_at(args_of(run), "id"), integer_at(args_of(submit), "id"));
    EXPECT_EQ(nanoseconds_at(submit, "ts") + nanoseconds_at(args_of(run), "wait"), start);
    EXPECT(duration >= BOBBIN_MS(20) && nanoseconds_at(run, "tdur") < duration);
    EXPECT_EQ(integer_at(run, "tid"), 1);
    EXPECT_EQ(integer_at(only_event("thread start"), "tid"), 1);
    EXPECT(nanoseconds_at(only_event("thread exit"), "ts") >= start + duration);
    EXPECT(nanoseconds_at(trace_header(), "start") + nanoseconds_at(trace_header(), "duration") >=
           start + duration);
    EXPECT_EQ(count_events("thread_name"), 2);
}

TEST(the_header_has_the_configuration)
{
    pool_finish(traced_pool(config_of(2, 5, BOBBIN_UNBOUNDED, BOBBIN_POLICY_CALLER_RUNS)));
    trace_parse();
    json_t *header = trace_header();
    EXPECT_EQ(integer_at(header, "cpus"), bobbin_cpu_count());
    EXPECT_EQ(integer_at(header, "core_threads"), 2);
    EXPECT_EQ(integer_at(header, "max_threads"), 5);
    EXPECT_EQ(integer_at(header, "queue_capacity"), -1);
    EXPECT_EQ(integer_at(header, "lost_events"), 0);
    EXPECT_EQ(nanoseconds_at(header, "keep_alive"), BOBBIN_SEC(60));
    EXPECT_STR(string_at(header, "policy"), "caller-runs");
    EXPECT_STR(string_at(header, "order"), "fifo");
    EXPECT_STR(string_at(header, "growth"), "queue-first");
}

TEST(the_header_counts_the_workers_cpus_and_not_the_creators)
{
    NEEDS_LINUX("affinity");
    int cpu = sched_getcpu();
    bobbin_config config = bobbin_config_fixed(2);
    config.cpus = &cpu;
    config.ncpus = 1;
    pool_finish(traced_pool(config));
    trace_parse();
    EXPECT_EQ(integer_at(trace_header(), "cpus"), 1);
}

TEST(a_task_that_exits_its_thread_is_traced_and_timed)
{
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    EXPECT_OK(bobbin_measure(pool, true));
    EXPECT_STATUS(bobbin_invoke(pool, task_exit_thread, NULL, NULL), BOBBIN_THREAD_EXITED);
    AWAIT(bobbin_wait_idle(pool, 0) == BOBBIN_OK);
    bobbin_metrics metrics;
    EXPECT_OK(bobbin_get_metrics(pool, &metrics));
    EXPECT_EQ(metrics.run.count, 1);
    pool_finish(pool);
    trace_parse();
    EXPECT_STR(string_at(args_of(only_event("task")), "status"), "thread_exited");
    EXPECT_EQ(count_events("thread exit"), count_events("thread start"));
}

TEST(a_task_that_its_submitter_runs_has_a_lane_of_its_own)
{
    busy_pool busy = {0};
    busy_saturate(&busy, 0, BOBBIN_POLICY_CALLER_RUNS);
    EXPECT_OK(bobbin_trace_start(busy.pool, trace_path(), 0));
    EXPECT_OK(bobbin_execute(busy.pool, task_nothing, NULL));
    busy_finish(&busy);
    trace_parse();
    EXPECT(integer_at(only_event("task"), "tid") > 1000000);
    EXPECT(json_is_true(json_object_get(args_of(only_event("task")), "nested")));
}

static int fork_and_await_thief(void *unused)
{
    (void)unused;
    latch stolen = {0};
    bobbin_subtask subtask;
    bobbin_fork(&subtask, task_raise_latch, &stolen);
    latch_await(&stolen, 1);
    return bobbin_join(&subtask);
}

TEST(a_steal_is_on_the_thiefs_lane)
{
    bobbin_pool *pool = traced_pool(bobbin_config_fixed(2));
    EXPECT_OK(bobbin_invoke(pool, fork_and_await_thief, NULL, NULL));
    pool_finish(pool);
    trace_parse();
    EXPECT_STR(string_at(only_event("steal"), "cat"), "steal");
    EXPECT_EQ(integer_at(only_event("steal"), "tid") + integer_at(only_event("task"), "tid"),
              1 + 2);
}

TEST(a_full_trace_keeps_the_latest_and_says_how_many_it_lost)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_prestart(pool, 1));
    EXPECT_OK(bobbin_trace_start(pool, trace_path(), 1000));
    for (int i = 0; i < 1234; i++) {
        bobbin_task task = {.run = task_nothing, .name = i < 234 ? "early" : NULL};
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    EXPECT_OK(bobbin_trace_stop(pool));
    pool_finish(pool);
    trace_parse();
    EXPECT_EQ(count_events("task"), 1000);
    EXPECT_EQ(count_events("submit"), 1000);
    EXPECT_EQ(integer_at(trace_header(), "lost_events"), 234);
}

TEST(a_run_has_its_group_and_that_groups_limit)
{
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    bobbin_group *limited = NULL, *plain = NULL;
    EXPECT_OK(bobbin_group_create(&limited, pool, &(bobbin_group_config){.limit = 3}));
    EXPECT_OK(bobbin_group_create(&plain, pool, NULL));
    const bobbin_task tasks[] = {{.run = task_nothing, .name = "one", .group = limited},
                                 {.run = task_nothing, .name = "two", .group = limited},
                                 {.run = task_nothing, .name = "other", .group = plain}};
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks; i++)
        EXPECT_OK(bobbin_submit(pool, &tasks[i], NULL));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    bobbin_group_destroy(limited);
    bobbin_group_destroy(plain);
    pool_finish(pool);
    trace_parse();
    int64_t group = integer_at(args_of(only_event("one")), "group");
    EXPECT_EQ(integer_at(args_of(only_event("two")), "group"), group);
    EXPECT_EQ(integer_at(args_of(only_event("two")), "limit"), 3);
    EXPECT(integer_at(args_of(only_event("other")), "group") != group);
    EXPECT(!json_object_get(args_of(only_event("other")), "limit"));
}

TEST(an_arrow_leads_from_the_end_of_a_task_to_its_dependent)
{
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    bobbin_future *first = NULL;
    bobbin_pause(pool);
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .name = "first"}, &first));
    bobbin_task second = {.run = task_nothing, .name = "second", .after = &first, .after_count = 1};
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .name = "unrelated"}, NULL));
    EXPECT_OK(bobbin_submit(pool, &second, NULL));
    bobbin_future_release(first);
    bobbin_resume(pool);
    pool_finish(pool);
    trace_parse();
    json_t *from = only_phase("s"), *to = only_phase("f");
    EXPECT_EQ(integer_at(from, "id"), integer_at(to, "id"));
    EXPECT_EQ(integer_at(from, "tid"), 1);
    EXPECT(nanoseconds_at(from, "ts") >= nanoseconds_at(only_event("first"), "ts"));
    EXPECT(nanoseconds_at(from, "ts") <= nanoseconds_at(only_event("unrelated"), "ts"));
    EXPECT_EQ(nanoseconds_at(to, "ts"), nanoseconds_at(only_event("second"), "ts"));
}

static int nap_in_block(void *unused)
{
    bobbin_block_begin();
    int result = nap_and_fail(unused);
    bobbin_block_end();
    return result;
}

TEST(a_block_has_a_beginning_and_an_end)
{
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    EXPECT_OK(bobbin_execute(pool, nap_in_block, NULL));
    pool_finish(pool);
    trace_parse();
    int64_t begin = nanoseconds_at(only_phase("b"), "ts");
    EXPECT(begin >= nanoseconds_at(only_event("task"), "ts"));
    EXPECT(nanoseconds_at(only_phase("e"), "ts") >= begin + BOBBIN_MS(20));
    EXPECT_EQ(count_events("blocked"), 2);
}

TEST(the_pools_of_a_process_share_a_clock)
{
    int64_t starts[2], ends[2], pids[2];
    for (int i = 0; i < 2; i++) {
        bobbin_pool *pool = traced_pool(bobbin_config_single());
        EXPECT_STATUS(bobbin_invoke(pool, nap_and_fail, NULL, NULL), BOBBIN_FAILED);
        pool_finish(pool);
        trace_parse();
        starts[i] = nanoseconds_at(only_event("task"), "ts");
        ends[i] = starts[i] + nanoseconds_at(only_event("task"), "dur");
        pids[i] = integer_at(only_event("task"), "pid");
    }
    EXPECT(starts[1] > ends[0] && pids[0] != pids[1]);
}
