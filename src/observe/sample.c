#include "observe/sample.h"

#include "observe/metrics.h"

#include <errno.h>

static void sample_add_running(struct text *text, bobbin_pool *pool, size_t threads)
{
    bobbin_worker_info *workers = os_allocate(threads * sizeof *workers + 1);
    if (!workers) {
        text->error = ENOMEM;
        return;
    }
    size_t count = bobbin_get_workers(pool, workers, threads);
    const char *separator = "";
    for (size_t i = 0; i < count && i < threads; i++) {
        if (workers[i].busy_for == 0)
            continue;
        text_add(text, separator);
        text_add(text, "{\"worker\":");
        text_add_count(text, workers[i].index);
        text_add_number(text, "for", workers[i].busy_for);
        if (workers[i].run)
            text_add_string(text, "name", workers[i].name ? workers[i].name : UNNAMED_TASK);
        text_add(text, "}");
        separator = ",";
    }
    os_free(workers);
}

static void sample_add_histogram(struct text *text, const char *key,
                                 const bobbin_histogram *histogram)
{
    text_add_key(text, key);
    text_add(text, "[");
    text_add_fixed(text, histogram->longest, 0);
    for (size_t bucket = 0; bucket < BOBBIN_HISTOGRAM_BUCKETS; bucket++) {
        if (histogram->buckets[bucket] == 0)
            continue;
        text_add(text, ",");
        text_add_count(text, bucket);
        text_add(text, ",");
        text_add_count(text, histogram->buckets[bucket]);
    }
    text_add(text, "]");
}

static void sample_add_tasks(struct text *text, bobbin_pool *pool)
{
    struct named_times times;
    const char *separator = "";
    for (unsigned row = 0; row < NAME_ROWS; row++) {
        if (!pool_read_row(pool, row, &times))
            continue;
        text_add(text, separator);
        text_add(text, "{\"number\":");
        text_add_count(text, row);
        text_add_string(text, "name", times.name);
        sample_add_histogram(text, "wait", &times.wait);
        sample_add_histogram(text, "run", &times.run);
        text_add(text, "}");
        separator = ",";
    }
}

void sample_add_pool(struct text *text, bobbin_pool *pool)
{
    bobbin_stats stats = bobbin_get_stats(pool);
    text_add(text, "{\"number\":");
    text_add_count(text, pool->listing.number);
    text_add_string(text, "name", pool_name(pool));
    text_add_number(text, "threads", (int64_t)stats.threads);
    text_add_number(text, "active", (int64_t)stats.active);
    text_add_number(text, "queued", (int64_t)stats.queued);
    text_add(text, ",\"running\":[");
    sample_add_running(text, pool, stats.threads);
    text_add(text, "],\"tasks\":[");
    sample_add_tasks(text, pool);
    text_add(text, "]}");
}
