/* Prometheus's text format. It wants each metric's samples together, so all the pools are read
 * first. */
#include "core/histogram.h"
#include "observe/metrics.h"
#include "observe/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    NANOSECOND_DECIMALS = 9,
    /* Buckets are merged to one for each fourfold, from about a microsecond to a minute. */
    FIRST_BUCKET_SHOWN = 7 * 16,
    LAST_BUCKET_SHOWN = 33 * 16,
    BUCKETS_MERGED = 2 * 16
};

struct reading {
    bobbin_pool *pool;
    char *label;       /* escaped */
    uint64_t numbered; /* if that is some pool's name, the last number that was put after it */
    bobbin_config config;
    bobbin_stats stats;
    bobbin_metrics metrics;
};

struct exposition {
    struct text text;
    struct reading *readings;
    size_t count;
    struct reading **by_label; /* a hash table, at most half full */
    size_t slots;
    const char *family;    /* the metric being written */
    const char *task_name; /* if its samples have one */
    unsigned task_row;
};

static void family_begin(struct exposition *exposition, const char *name, const char *type,
                         const char *help)
{
    const char *const parts[] = {
        "# HELP bobbin_", name, " ", help, "\n# TYPE bobbin_", name, " ", type, "\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        text_add(&exposition->text, parts[i]);
    exposition->family = name;
}

/* Leaves the last label's quotes open. */
static void sample_begin(struct exposition *exposition, const struct reading *reading,
                         const char *suffix)
{
    struct text *text = &exposition->text;
    text_add(text, "bobbin_");
    text_add(text, exposition->family);
    text_add(text, suffix);
    text_add(text, "{pool=\"");
    text_add(text, reading->label);
    if (exposition->task_name) {
        text_add(text, "\",name=\"");
        text_add_escaped(text, exposition->task_name, false);
        /* Or two names could be shown alike, which would spoil the whole scrape. */
        if (!text_is_sound(exposition->task_name)) {
            text_add(text, "#");
            text_add_count(text, exposition->task_row);
        }
    }
}

static void sample_end(struct exposition *exposition, int64_t value, unsigned decimals)
{
    text_add(&exposition->text, "\"} ");
    text_add_fixed(&exposition->text, value, decimals);
    text_add(&exposition->text, "\n");
}

static int64_t microseconds_in(double seconds)
{
    return (int64_t)(seconds * 1e6);
}

/* A metric with one sample for each pool. */
struct figure {
    const char *name, *type, *help;
    int64_t value;
    unsigned decimals;
};

static bool figure_of(const struct reading *reading, size_t index, struct figure *figure)
{
    const bobbin_stats *stats = &reading->stats;
    const bobbin_metrics *metrics = &reading->metrics;
    const struct figure figures[] = {
        {"threads", "gauge", "Workers.", (int64_t)stats->threads, 0},
        {"active_threads", "gauge", "Workers that have a task.", (int64_t)stats->active, 0},
        {"largest_threads", "gauge", "The most workers there have been.", (int64_t)stats->largest,
         0},
        {"core_threads", "gauge", "The configured core size.", reading->config.core_threads, 0},
        {"max_threads", "gauge", "The configured limit on workers.", reading->config.max_threads,
         0},
        {"queued_tasks", "gauge", "Tasks in the queue.", (int64_t)stats->queued, 0},
        {"waiting_tasks", "gauge", "Tasks that wait for others to end.", (int64_t)stats->waiting,
         0},
        {"held_tasks", "gauge", "Tasks behind a group's limit.", (int64_t)stats->held, 0},
        {"scheduled_tasks", "gauge", "Tasks that are not yet due.", (int64_t)stats->scheduled, 0},
        {"tasks_accepted_total", "counter", "Tasks accepted.", (int64_t)stats->accepted, 0},
        {"tasks_completed_total", "counter", "Tasks run by a worker.", (int64_t)stats->completed,
         0},
        {"tasks_failed_total", "counter", "Completed tasks that failed.", (int64_t)stats->failed,
         0},
        {"tasks_caller_ran_total", "counter", "Tasks run by their submitter.",
         (int64_t)stats->caller_ran, 0},
        {"steals_total", "counter", "Forks and shares of loops stolen.", (int64_t)stats->steals, 0},
        {"thread_seconds_total", "counter", "Workers' time, while timing is on.",
         microseconds_in(metrics->thread_seconds), 6},
        {"busy_seconds_total", "counter", "The part of workers' time spent working.",
         microseconds_in(metrics->busy_seconds), 6},
        {"longest_running_seconds", "gauge", "The age of the oldest running task.",
         metrics->longest_running, NANOSECOND_DECIMALS},
    };
    if (index >= sizeof figures / sizeof *figures)
        return false;
    *figure = figures[index];
    return true;
}

static void write_figures(struct exposition *exposition)
{
    struct figure figure;
    for (size_t index = 0; figure_of(exposition->readings, index, &figure); index++) {
        family_begin(exposition, figure.name, figure.type, figure.help);
        for (size_t pool = 0; pool < exposition->count; pool++) {
            figure_of(&exposition->readings[pool], index, &figure);
            sample_begin(exposition, &exposition->readings[pool], "");
            sample_end(exposition, figure.value, figure.decimals);
        }
    }
}

/* `causes` ends with BOBBIN_OK. */
static void write_causes(struct exposition *exposition, const struct reading *reading,
                         const uint64_t *counts, const bobbin_status *causes)
{
    for (; *causes != BOBBIN_OK; causes++) {
        sample_begin(exposition, reading, "");
        text_add(&exposition->text, "\",cause=\"");
        text_add(&exposition->text, status_word(*causes));
        sample_end(exposition, (int64_t)counts[*causes], 0);
    }
}

static void write_losses(struct exposition *exposition)
{
    static const bobbin_status drops[] = {BOBBIN_CANCELLED, BOBBIN_DISCARDED,    BOBBIN_EXPIRED,
                                          BOBBIN_SHUTDOWN,  BOBBIN_NO_RESOURCES, BOBBIN_SKIPPED,
                                          BOBBIN_OK};
    static const bobbin_status refusals[] = {BOBBIN_REJECTED, BOBBIN_TIMEOUT,      BOBBIN_CANCELLED,
                                             BOBBIN_SHUTDOWN, BOBBIN_NO_RESOURCES, BOBBIN_INVALID,
                                             BOBBIN_OK};
    const struct reading *end = exposition->readings + exposition->count;

    family_begin(exposition, "tasks_dropped_total", "counter", "Accepted tasks that were dropped.");
    for (const struct reading *reading = exposition->readings; reading != end; reading++)
        write_causes(exposition, reading, reading->metrics.dropped, drops);
    family_begin(exposition, "submits_refused_total", "counter", "Submits that were turned away.");
    for (const struct reading *reading = exposition->readings; reading != end; reading++)
        write_causes(exposition, reading, reading->metrics.refused, refusals);
}

static void write_histogram(struct exposition *exposition, const struct reading *reading,
                            const bobbin_histogram *histogram)
{
    uint64_t below = 0;
    size_t counted = 0;
    for (size_t edge = FIRST_BUCKET_SHOWN; edge <= LAST_BUCKET_SHOWN; edge += BUCKETS_MERGED) {
        while (counted < edge)
            below += histogram->buckets[counted++];
        sample_begin(exposition, reading, "_bucket");
        text_add(&exposition->text, "\",le=\"");
        text_add_fixed(&exposition->text, histogram_bucket_floor(edge) - 1, NANOSECOND_DECIMALS);
        sample_end(exposition, (int64_t)below, 0);
    }
    sample_begin(exposition, reading, "_bucket");
    text_add(&exposition->text, "\",le=\"+Inf");
    sample_end(exposition, (int64_t)histogram->count, 0);
    sample_begin(exposition, reading, "_sum");
    text_add(&exposition->text, "\"} ");
    text_add_seconds(&exposition->text, histogram->sum_seconds, histogram->sum_nanoseconds);
    text_add(&exposition->text, "\n");
    sample_begin(exposition, reading, "_count");
    sample_end(exposition, (int64_t)histogram->count, 0);
}

static void write_histograms(struct exposition *exposition)
{
    const struct reading *end = exposition->readings + exposition->count;
    family_begin(exposition, "task_wait_seconds", "histogram", "From submit or due time to start.");
    for (const struct reading *reading = exposition->readings; reading != end; reading++)
        write_histogram(exposition, reading, &reading->metrics.wait);
    family_begin(exposition, "task_run_seconds", "histogram", "How long tasks ran.");
    for (const struct reading *reading = exposition->readings; reading != end; reading++)
        write_histogram(exposition, reading, &reading->metrics.run);
}

static void write_rows(struct exposition *exposition, bool of_waits, struct named_times *times)
{
    for (size_t pool = 0; pool < exposition->count; pool++) {
        const struct reading *reading = &exposition->readings[pool];
        for (unsigned row = 0; row < NAME_ROWS && reading->metrics.run.count > 0; row++) {
            if (!pool_read_row(reading->pool, row, times))
                continue;
            exposition->task_name = times->name;
            exposition->task_row = row;
            write_histogram(exposition, reading, of_waits ? &times->wait : &times->run);
        }
    }
}

/* False if out of memory. */
static bool write_histograms_by_name(struct exposition *exposition)
{
    struct named_times *times = os_allocate(sizeof *times);
    if (!times)
        return false;
    family_begin(exposition, "named_task_wait_seconds", "histogram", "Waits, by the task's name.");
    write_rows(exposition, true, times);
    family_begin(exposition, "named_task_run_seconds", "histogram", "Runs, by the task's name.");
    write_rows(exposition, false, times);
    os_free(times);
    return true;
}

/* The slot that has the label, or else the empty one where it belongs. The hash is FNV-1a. */
static struct reading **label_slot(const struct exposition *exposition, const char *label)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (const char *byte = label; *byte != '\0'; byte++)
        hash = (hash ^ (unsigned char)*byte) * UINT64_C(0x100000001B3);
    size_t slot = (size_t)(hash % exposition->slots);
    while (exposition->by_label[slot] && strcmp(exposition->by_label[slot]->label, label) != 0)
        slot = (slot + 1) % exposition->slots;
    return &exposition->by_label[slot];
}

/* NULL if out of memory. */
static struct reading **label_try(const struct exposition *exposition, struct text *label,
                                  const char *name, uint64_t number)
{
    label->length = 0;
    text_add_escaped(label, name, false);
    if (number > 1) {
        text_add(label, "#");
        text_add_count(label, number);
    }
    text_add_bytes(label, "", 1);
    return label->error == 0 ? label_slot(exposition, label->bytes) : NULL;
}

/* Two samples with the same labels would spoil the whole scrape. False if out of memory. */
static bool label_uniquely(struct exposition *exposition, struct reading *reading, const char *name)
{
    struct text label = {.file = -1};
    struct reading **slot = label_try(exposition, &label, name, 1);
    struct reading *namesake = slot ? *slot : NULL;
    while (slot && *slot)
        slot = label_try(exposition, &label, name, ++namesake->numbered);
    if (!slot) {
        os_free(label.bytes);
        return false;
    }
    reading->label = label.bytes;
    reading->numbered = 1;
    *slot = reading;
    return true;
}

static bobbin_status page_read_pool(struct exposition *exposition, bobbin_pool *pool)
{
    struct reading *reading = &exposition->readings[exposition->count];
    bobbin_status status = bobbin_get_metrics(pool, &reading->metrics);
    if (status != BOBBIN_OK)
        return status;
    reading->pool = pool;
    reading->config = bobbin_get_config(pool);
    reading->stats = bobbin_get_stats(pool);
    if (!label_uniquely(exposition, reading, pool_name(pool)))
        return BOBBIN_NO_RESOURCES;
    exposition->count++;
    return BOBBIN_OK;
}

static bobbin_status page_write(struct exposition *exposition, bobbin_pool *const *pools,
                                size_t count)
{
    exposition->slots = 2 * count + 1;
    exposition->by_label = os_allocate(exposition->slots * sizeof(struct reading *));
    exposition->readings = os_allocate(count * sizeof(struct reading) + 1);
    if (!exposition->by_label || !exposition->readings)
        return BOBBIN_NO_RESOURCES;
    memset(exposition->by_label, 0, exposition->slots * sizeof(struct reading *));
    while (exposition->count < count) {
        bobbin_status status = page_read_pool(exposition, pools[exposition->count]);
        if (status != BOBBIN_OK)
            return status;
    }
    if (count != 0) {
        write_figures(exposition);
        write_losses(exposition);
        write_histograms(exposition);
        if (!write_histograms_by_name(exposition))
            return BOBBIN_NO_RESOURCES;
    }
    text_add_bytes(&exposition->text, "", 1);
    return exposition->text.error == 0 ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}

/* The caller will free() it, whatever the library's allocator is. */
static bobbin_status copy_for_caller(const struct text *text, char **copy)
{
    *copy = malloc(text->length);
    if (!*copy)
        return BOBBIN_NO_RESOURCES;
    memcpy(*copy, text->bytes, text->length);
    return BOBBIN_OK;
}

bobbin_status bobbin_prometheus(bobbin_pool *const *pools, size_t count, char **text)
{
    if (text)
        *text = NULL;
    if (!text || (!pools && count != 0) || count >= PTRDIFF_MAX / sizeof(struct reading))
        return BOBBIN_INVALID;
    struct exposition exposition = {.text.file = -1};
    bobbin_status status = page_write(&exposition, pools, count);
    for (size_t pool = 0; pool < exposition.count; pool++)
        os_free(exposition.readings[pool].label);
    os_free(exposition.readings);
    os_free(exposition.by_label);
    if (status == BOBBIN_OK)
        status = copy_for_caller(&exposition.text, text);
    os_free(exposition.text.bytes);
    return status;
}
