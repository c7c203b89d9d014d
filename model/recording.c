#include "model/recording.h"

#include "model/histogram.h"

#include <stdlib.h>
#include <string.h>

/* The array, with room for one more; or NULL, and it is as it was. */
static void *with_room(void *array, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return array;
    size_t wanted = 2 * count + 64;
    void *larger = realloc(array, wanted * size);
    if (larger)
        *capacity = wanted;
    return larger;
}

bool recording_add(recording *past, const recorded *entry)
{
    recorded *entries = with_room(past->entries, past->count, &past->capacity, sizeof *entries);
    if (!entries)
        return false;
    past->entries = entries;
    entries[past->count++] = *entry;
    return true;
}

bool recording_add_name(recording *past, const char *name)
{
    char **names = with_room(past->names, past->name_count, &past->name_capacity, sizeof *names);
    if (!names)
        return false;
    past->names = names;
    size_t size = strlen(name) + 1;
    char *copy = malloc(size);
    if (copy)
        names[past->name_count++] = memcpy(copy, name, size);
    return copy != NULL;
}

void recording_free(recording *past)
{
    for (size_t i = 0; i < past->name_count; i++)
        free(past->names[i]);
    free(past->names);
    free(past->entries);
    free(past->pool_name);
    *past = (recording){0};
}

/* Of two that start together, the longer is around the other, and comes first. */
static int by_start(const void *first, const void *second)
{
    const recorded *one = first, *other = second;
    if (one->at != other->at)
        return one->at > other->at ? 1 : -1;
    return (one->duration < other->duration) - (one->duration > other->duration);
}

void recording_sort(recording *past)
{
    qsort(past->entries, past->count, sizeof *past->entries, by_start);
}

/* The share of the CPUs that tasks used, over the time in which any was running. */
static double cpu_use_of(const recording *past)
{
    double cpu_time = 0, running = 0;
    int64_t covered = INT64_MIN;
    for (size_t i = 0; i < past->count; i++) {
        const recorded *entry = &past->entries[i];
        int64_t end = entry->at + entry->duration;
        cpu_time += entry->nested ? 0 : (double)entry->cpu_time;
        if (end > covered) {
            running += (double)(end - (entry->at > covered ? entry->at : covered));
            covered = end;
        }
    }
    return running > 0 ? cpu_time / (running * past->cpus) : 0;
}

static void count_entry(recording_totals *totals, const recorded *entry)
{
    totals->ran += entry->kind == RECORDED_RUN;
    totals->untimed += entry->kind == RECORDED_RUN && entry->wait == UNKNOWN_WAIT;
    totals->helped += entry->kind == RECORDED_RUN && !recorded_is_own_run(entry);
    totals->steals += entry->kind == RECORDED_STEAL;
    totals->loops += entry->kind == RECORDED_LOOP;
    totals->limited += entry->limit != 0;
    totals->refused += entry->kind == RECORDED_REFUSAL;
    totals->dropped += entry->kind == RECORDED_LOSS;
    totals->unwanted += entry->kind == RECORDED_UNWANTED;
    totals->has_sleeps |= entry->slept;
    if (entry->lane < FIRST_CALLER_LANE && entry->lane > totals->workers)
        totals->workers = entry->lane;
    if (entry->at + entry->duration > totals->end)
        totals->end = entry->at + entry->duration;
}

bool recording_add_up(const recording *past, recording_totals *totals)
{
    histogram *waits = calloc(1, sizeof *waits);
    if (!waits)
        return false;
    *totals = (recording_totals){.cpu_use = cpu_use_of(past)};
    double waited = 0, lasted = 0, stalled = 0, split = 0;
    for (size_t i = 0; i < past->count; i++) {
        const recorded *entry = &past->entries[i];
        count_entry(totals, entry);
        lasted += (double)entry->duration;
        stalled += (double)entry->stalled;
        split += entry->kind != RECORDED_RUN || entry->forked ? (double)entry->duration : 0;
        if (entry->kind == RECORDED_RUN && entry->wait != UNKNOWN_WAIT) {
            histogram_add(waits, entry->wait);
            waited += (double)entry->wait;
        }
    }
    totals->stalled_share = stalled > 0 ? stalled / lasted : 0;
    totals->split_share = split > 0 ? split / lasted : 0;
    totals->mean_wait_s = waits->count > 0 ? seconds_of(waited / (double)waits->count) : 0;
    totals->p99_wait_s = seconds_of((double)histogram_percentile(waits, 0.99));
    free(waits);
    return true;
}

bool recording_tells_sleep_apart(const recording_totals *totals)
{
    return totals->has_sleeps || totals->stalled_share > 0;
}
