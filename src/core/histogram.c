#include "core/histogram.h"

enum {
    STEP_BITS = 4,
    STEPS = 1 << STEP_BITS /* to each doubling */
};

/* As a floating-point number is laid out: an exponent, and then the leading digits. */
static size_t histogram_bucket(uint64_t duration)
{
    unsigned shift = highest_bit(duration | STEPS) - STEP_BITS;
    size_t bucket = shift * STEPS + (size_t)(duration >> shift);
    return bucket < BOBBIN_HISTOGRAM_BUCKETS ? bucket : BOBBIN_HISTOGRAM_BUCKETS - 1;
}

int64_t histogram_bucket_floor(size_t bucket)
{
    size_t shift = bucket < STEPS ? 0 : bucket / STEPS - 1;
    return (int64_t)(bucket - shift * STEPS) << shift;
}

static void histogram_add_to_sum(struct histogram *histogram, uint64_t length)
{
    uint64_t low = load_relaxed(&histogram->sum_low);
    store_relaxed(&histogram->sum_low, low + length);
    bump_owned(&histogram->sum_high, ((uint32_t)low + length) >> 32);
}

static void histogram_add_sum_to(struct histogram *histogram, bobbin_histogram *total)
{
    const uint64_t second = (uint64_t)BOBBIN_SEC(1);
    uint64_t low = load_relaxed(&histogram->sum_low);
    uint64_t high = load_relaxed(&histogram->sum_high);
    high += (uint64_t)(int32_t)((uint32_t)(low >> 32) - (uint32_t)high);

    /* Long division, in digits of 32 bits. */
    uint64_t rest = ((high % second) << 32 | (uint32_t)low) + total->sum_nanoseconds;
    total->sum_seconds += ((high / second) << 32) + rest / second;
    total->sum_nanoseconds = rest % second;
    bool fits = total->sum_seconds <= (UINT64_MAX - total->sum_nanoseconds) / second;
    total->sum = fits ? total->sum_seconds * second + total->sum_nanoseconds : UINT64_MAX;
}

void histogram_add(struct histogram *histogram, int64_t duration)
{
    uint64_t length = duration > 0 ? (uint64_t)duration : 0;
    ATOMIC(uint64_t) *bucket = &histogram->buckets[histogram_bucket(length)];
    bump_owned(bucket, 1);
    histogram_add_to_sum(histogram, length);
    if (duration > load_relaxed(&histogram->longest))
        store_relaxed(&histogram->longest, duration);
}

void histogram_add_to(struct histogram *histogram, bobbin_histogram *total)
{
    for (size_t bucket = 0; bucket < BOBBIN_HISTOGRAM_BUCKETS; bucket++) {
        uint64_t count = load_relaxed(&histogram->buckets[bucket]);
        total->buckets[bucket] += count;
        total->count += count;
    }
    histogram_add_sum_to(histogram, total);
    int64_t longest = load_relaxed(&histogram->longest);
    if (longest > total->longest)
        total->longest = longest;
}

int64_t bobbin_percentile(const bobbin_histogram *histogram, double percent)
{
    if (!histogram || histogram->count == 0)
        return 0;
    double rank = percent * (double)histogram->count / 100;
    uint64_t seen = 0;
    for (size_t bucket = 0; bucket + 1 < BOBBIN_HISTOGRAM_BUCKETS && percent < 100; bucket++) {
        seen += histogram->buckets[bucket];
        if (seen == 0 || (double)seen < rank)
            continue;
        int64_t middle = (histogram_bucket_floor(bucket) + histogram_bucket_floor(bucket + 1)) / 2;
        return middle < histogram->longest ? middle : histogram->longest;
    }
    return histogram->longest;
}
