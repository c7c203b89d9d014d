/* New load arrives at its own pace, whatever became of the submit before. A submitter that retries
 * has one pace while it is refused and another once it is accepted, unless it spins. */
#include "model/retries.h"

#include "model/histogram.h"

#include <stdlib.h>

/* The longest pause of a submitter that spins. */
#define SPIN_GAP BOBBIN_US(20)

enum {
    /* Fewer show no pace. */
    FEWEST_REFUSALS = 10
};

typedef struct {
    int64_t at;
    uint32_t entry;
    bool is_refused;
} attempt;

/* The time to the next submit: from a refusal, from the last of a streak of them, and from the
 * acceptance that ends the streak. */
typedef struct {
    histogram after_refusal, before_acceptance, after_acceptance;
} gaps;

/* Within an instant a pool only fills, so its refusals come last. */
static int by_time(const void *first, const void *second)
{
    const attempt *one = first, *other = second;
    if (one->at != other->at)
        return one->at > other->at ? 1 : -1;
    if (one->is_refused != other->is_refused)
        return one->is_refused - other->is_refused;
    return (one->entry > other->entry) - (one->entry < other->entry);
}

/* In order of time. Returns how many. */
static size_t list_attempts(const recording *past, attempt *attempts)
{
    size_t count = 0;
    for (uint32_t i = 0; i < past->count; i++) {
        const recorded *entry = &past->entries[i];
        if (entry->kind != RECORDED_STEAL && entry->kind != RECORDED_LOOP)
            attempts[count++] =
                (attempt){recorded_arrival(entry), i, entry->kind == RECORDED_REFUSAL};
    }
    qsort(attempts, count, sizeof *attempts, by_time);
    return count;
}

static void measure_gaps(const attempt *attempts, size_t count, gaps *seen)
{
    for (size_t i = 0; i + 1 < count; i++) {
        int64_t gap = attempts[i + 1].at - attempts[i].at;
        if (attempts[i].is_refused)
            histogram_add(&seen->after_refusal, gap);
        if (attempts[i].is_refused && !attempts[i + 1].is_refused)
            histogram_add(&seen->before_acceptance, gap);
        if (!attempts[i].is_refused && i > 0 && attempts[i - 1].is_refused)
            histogram_add(&seen->after_acceptance, gap);
    }
}

static bool show_retries(const gaps *seen)
{
    if (seen->after_refusal.count < FEWEST_REFUSALS || seen->after_acceptance.count == 0)
        return false;
    int64_t least = histogram_percentile(&seen->after_refusal, 0.1) / 2;
    int64_t most = histogram_percentile(&seen->after_refusal, 0.9) * 2;
    int64_t before = histogram_percentile(&seen->before_acceptance, 0.5);
    int64_t after = histogram_percentile(&seen->after_acceptance, 0.5);
    /* A long pause before the acceptance is the end of a burst, whose refusals were final. */
    return before <= SPIN_GAP || (before <= most && (after < least || after > most));
}

/* The last attempt of each streak stands for them all, and arrives with the first. */
static void fold_streaks(const attempt *attempts, size_t count, int64_t *arrivals)
{
    for (size_t i = 0; i + 1 < count; i++) {
        if (attempts[i].is_refused) {
            arrivals[attempts[i + 1].entry] = arrivals[attempts[i].entry];
            arrivals[attempts[i].entry] = RETRIED;
        }
    }
}

static bool find_retries(const recording *past, int64_t *arrivals)
{
    attempt *attempts = malloc(past->count * sizeof *attempts);
    gaps *seen = calloc(1, sizeof *seen);
    bool has_memory = attempts && seen;
    if (has_memory) {
        size_t count = list_attempts(past, attempts);
        measure_gaps(attempts, count, seen);
        if (show_retries(seen))
            fold_streaks(attempts, count, arrivals);
    }
    free(seen);
    free(attempts);
    return has_memory;
}

int64_t *first_attempts(const recording *past)
{
    int64_t *arrivals = malloc(past->count * sizeof *arrivals);
    bool has_refusals = false;
    for (size_t i = 0; arrivals && i < past->count; i++) {
        arrivals[i] = recorded_arrival(&past->entries[i]);
        has_refusals |= past->entries[i].kind == RECORDED_REFUSAL;
    }
    if (!has_refusals || find_retries(past, arrivals))
        return arrivals;
    free(arrivals);
    return NULL;
}
