/* The text for Prometheus. */
#include "output.h"

#include <stdio.h>
#include <string.h>

#include <stdlib.h>

TEST(one_pool_is_exported)
{
    bobbin_pool *pool = pool_of(config_of(1, 3, 8, BOBBIN_POLICY_BLOCK));
    EXPECT_OK(bobbin_measure(pool, true));
    probe tasks[3] = {[1].returns = 7};
    probe_submit_all(pool, tasks, COUNT_OF(tasks));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    const char *text = scrape(&pool, 1);
    EXPECT_LINE(text, "bobbin_threads{pool=\"bobbin\"} 1");
    EXPECT_LINE(text, "bobbin_max_threads{pool=\"bobbin\"} 3");
    EXPECT_LINE(text, "bobbin_tasks_completed_total{pool=\"bobbin\"} 3");
    EXPECT_LINE(text, "bobbin_tasks_failed_total{pool=\"bobbin\"} 1");
    EXPECT_LINE(text, "bobbin_longest_running_seconds{pool=\"bobbin\"} 0.000000000");
    EXPECT_LINE(text, "bobbin_task_wait_seconds_count{pool=\"bobbin\"} 3");
    EXPECT_LINE(text, "bobbin_task_run_seconds_bucket{pool=\"bobbin\",le=\"68.719476735\"} 3");
    EXPECT_LINE(text, "bobbin_task_run_seconds_bucket{pool=\"bobbin\",le=\"+Inf\"} 3");
    pool_finish(pool);
}

TEST(several_pools_get_labels_of_their_own)
{
    const char *names[] = {"web", "disk", "web#2", "web"};
    bobbin_pool *pools[COUNT_OF(names)];
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        bobbin_config config = bobbin_config_fixed(i + 1);
        config.name = names[i];
        pools[i] = pool_of(config);
    }
    const char *text = scrape(pools, COUNT_OF(pools));
    EXPECT_LINE(text, "bobbin_max_threads{pool=\"web\"} 1");
    EXPECT_LINE(text, "bobbin_max_threads{pool=\"disk\"} 2");
    EXPECT_LINE(text, "bobbin_max_threads{pool=\"web#2\"} 3");
    EXPECT_LINE(text, "bobbin_max_threads{pool=\"web#3\"} 4");
    for (size_t i = 0; i < COUNT_OF(pools); i++)
        pool_finish(pools[i]);
}

TEST(no_pools_give_empty_text_and_bad_ones_none)
{
    char *text = NULL;
    EXPECT_OK(bobbin_prometheus(NULL, 0, &text));
    EXPECT_STR(text, "");
    free(text);
    EXPECT_STATUS(bobbin_prometheus((bobbin_pool *[]){NULL}, 1, &text), BOBBIN_INVALID);
    EXPECT(text == NULL);
    EXPECT_STATUS(bobbin_prometheus(NULL, 1, &text), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_prometheus(NULL, 0, NULL), BOBBIN_INVALID);
}

static void run_named(bobbin_pool *pool, const char *name)
{
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing, .name = name}, NULL));
}

TEST(the_first_64_names_have_figures_of_their_own)
{
    bobbin_pool *pool = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_measure(pool, true));
    const char *const names[] = {NULL, "task", "a\"b", "a\"b", "\xFE", "\xFF"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        run_named(pool, names[i]);
    for (int number = 4; number <= 70; number++) {
        char name[16];
        (void)snprintf(name, sizeof name, "n%d", number);
        run_named(pool, name);
    }
    /* Its figures outlast the worker. */
    EXPECT_OK(bobbin_drain(pool, BOBBIN_FOREVER));
    const char *text = scrape(&pool, 1);
    EXPECT_LINE(text, "bobbin_task_run_seconds_count{pool=\"bobbin\"} 73");
    EXPECT_LINE(text, "bobbin_named_task_run_seconds_count{pool=\"bobbin\",name=\"task\"} 2");
    EXPECT_LINE(text, "bobbin_named_task_wait_seconds_count{pool=\"bobbin\",name=\"a\\\"b\"} 2");
    EXPECT_LINE(text, "bobbin_named_task_run_seconds_count{pool=\"bobbin\",name=\"n64\"} 1");
    EXPECT_LINE(text, "bobbin_named_task_run_seconds_count{pool=\"bobbin\",name=\"other\"} 6");
    EXPECT(strstr(text, "name=\"\xEF\xBF\xBD#3\"") && strstr(text, "name=\"\xEF\xBF\xBD#4\""));
    pool_finish(pool);
}
