/* What compiled programs depend on. A new field takes its place from `reserved_`, and adds a line
 * here; no line ever changes. */
#include "support/support.h"

#include <stdio.h>

#define SIZE(type, size) (EXPECT_EQ(sizeof(type), size), EXPECT_EQ(bobbin_sizeof(#type), size))
#define AT(type, field, offset) EXPECT_EQ(offsetof(type, field), offset)

#define NEEDS_64_BITS() SKIP_IF(sizeof(void *) != 8, "the figures are for 64-bit pointers")

TEST(the_version_is_the_same_in_every_form)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%d.%d.%d", BOBBIN_VERSION_MAJOR, BOBBIN_VERSION_MINOR,
                   BOBBIN_VERSION_PATCH);
    EXPECT_STR(text, BOBBIN_VERSION);
    EXPECT_STR(bobbin_version(), BOBBIN_VERSION);
    EXPECT_EQ(bobbin_version_number(), BOBBIN_VERSION_NUMBER);
    EXPECT_EQ(BOBBIN_VERSION_NUMBER,
              (BOBBIN_VERSION_MAJOR * 1000 + BOBBIN_VERSION_MINOR) * 1000 + BOBBIN_VERSION_PATCH);
}

TEST(statuses_keep_their_numbers_and_fit_their_arrays)
{
    EXPECT_EQ(BOBBIN_WRONG_PROCESS, 15);
    EXPECT_EQ(BOBBIN_SKIPPED, 16);
    EXPECT(BOBBIN_STATUS_COUNT <= BOBBIN_STATUS_ROOM);
    EXPECT_STR(bobbin_strerror((bobbin_status)BOBBIN_STATUS_COUNT), "unknown status");
}

TEST(only_public_structs_have_a_size)
{
    EXPECT_EQ(bobbin_sizeof("bobbin_subtask"), sizeof(bobbin_subtask));
    EXPECT_EQ(bobbin_sizeof("bobbin_pool"), 0);
    EXPECT_EQ(bobbin_sizeof(NULL), 0);
}

TEST(task_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_task, 128);
    AT(bobbin_task, run, 0);
    AT(bobbin_task, arg, 8);
    AT(bobbin_task, arg_size, 16);
    AT(bobbin_task, done, 24);
    AT(bobbin_task, release, 32);
    AT(bobbin_task, group, 40);
    AT(bobbin_task, name, 48);
    AT(bobbin_task, priority, 56);
    AT(bobbin_task, delay, 64);
    AT(bobbin_task, period, 72);
    AT(bobbin_task, repeat, 80);
    AT(bobbin_task, timeout, 88);
    AT(bobbin_task, blocks, 96);
    AT(bobbin_task, after, 104);
    AT(bobbin_task, after_count, 112);
    AT(bobbin_task, after_mode, 100);
}

TEST(hooks_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_hooks, 96);
    AT(bobbin_hooks, context, 0);
    AT(bobbin_hooks, thread_start, 8);
    AT(bobbin_hooks, thread_exit, 16);
    AT(bobbin_hooks, before_task, 24);
    AT(bobbin_hooks, after_task, 32);
    AT(bobbin_hooks, saturated, 40);
    AT(bobbin_hooks, terminated, 48);
}

TEST(config_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_config, 264);
    AT(bobbin_config, name, 0);
    AT(bobbin_config, core_threads, 8);
    AT(bobbin_config, max_threads, 12);
    AT(bobbin_config, queue_capacity, 16);
    AT(bobbin_config, keep_alive, 24);
    AT(bobbin_config, core_timeout, 32);
    AT(bobbin_config, order, 36);
    AT(bobbin_config, policy, 40);
    AT(bobbin_config, growth, 44);
    AT(bobbin_config, drop_delayed_on_shutdown, 48);
    AT(bobbin_config, stack_size, 56);
    AT(bobbin_config, nice, 64);
    AT(bobbin_config, cpus, 72);
    AT(bobbin_config, ncpus, 80);
    AT(bobbin_config, block_signals, 88);
    AT(bobbin_config, hooks, 96);
    AT(bobbin_config, spare_threads, 192);
}

TEST(stats_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_stats, 192);
    AT(bobbin_stats, state, 0);
    AT(bobbin_stats, threads, 8);
    AT(bobbin_stats, active, 16);
    AT(bobbin_stats, largest, 24);
    AT(bobbin_stats, queued, 32);
    AT(bobbin_stats, held, 40);
    AT(bobbin_stats, scheduled, 48);
    AT(bobbin_stats, accepted, 56);
    AT(bobbin_stats, completed, 64);
    AT(bobbin_stats, failed, 72);
    AT(bobbin_stats, dropped, 80);
    AT(bobbin_stats, caller_ran, 88);
    AT(bobbin_stats, rejected, 96);
    AT(bobbin_stats, steals, 104);
    AT(bobbin_stats, waiting, 112);
}

TEST(group_config_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_group_config, 48);
    AT(bobbin_group_config, limit, 0);
    AT(bobbin_group_config, window, 8);
    AT(bobbin_group_config, collect, 16);
    AT(bobbin_group_config, cancel_on_error, 20);
}

TEST(reduction_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_reduction, 80);
    AT(bobbin_reduction, fold, 0);
    AT(bobbin_reduction, combine, 8);
    AT(bobbin_reduction, arg, 16);
    AT(bobbin_reduction, identity, 24);
    AT(bobbin_reduction, value_size, 32);
    AT(bobbin_reduction, grain, 40);
}

TEST(stage_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_stage, 40);
    AT(bobbin_stage, run, 0);
    AT(bobbin_stage, parallel, 8);
}

TEST(pipeline_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_pipeline, 80);
    AT(bobbin_pipeline, stages, 0);
    AT(bobbin_pipeline, stage_count, 8);
    AT(bobbin_pipeline, arg, 16);
    AT(bobbin_pipeline, item_size, 24);
    AT(bobbin_pipeline, max_in_flight, 32);
    AT(bobbin_pipeline, clean_up, 40);
}

TEST(histogram_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_histogram, 5184);
    AT(bobbin_histogram, count, 0);
    AT(bobbin_histogram, sum, 8);
    AT(bobbin_histogram, longest, 16);
    AT(bobbin_histogram, buckets, 24);
    AT(bobbin_histogram, sum_seconds, 5144);
    AT(bobbin_histogram, sum_nanoseconds, 5152);
}

TEST(metrics_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_metrics, 11040);
    AT(bobbin_metrics, wait, 0);
    AT(bobbin_metrics, run, 5184);
    AT(bobbin_metrics, thread_seconds, 10368);
    AT(bobbin_metrics, busy_seconds, 10376);
    AT(bobbin_metrics, utilization, 10384);
    AT(bobbin_metrics, longest_running, 10392);
    AT(bobbin_metrics, dropped, 10400);
    AT(bobbin_metrics, refused, 10656);
}

TEST(worker_info_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_worker_info, 64);
    AT(bobbin_worker_info, index, 0);
    AT(bobbin_worker_info, busy, 4);
    AT(bobbin_worker_info, run, 8);
    AT(bobbin_worker_info, name, 16);
    AT(bobbin_worker_info, busy_for, 24);
}

TEST(allocator_keeps_its_layout)
{
    NEEDS_64_BITS();
    SIZE(bobbin_allocator, 56);
    AT(bobbin_allocator, allocate, 0);
    AT(bobbin_allocator, deallocate, 8);
    AT(bobbin_allocator, arg, 16);
}
