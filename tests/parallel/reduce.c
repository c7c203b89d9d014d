/* Reductions. */
#include "work.h"

#include <stdalign.h>
#include <string.h>

/* The terms differ so much in size that any other grouping rounds differently. With a meeting, the
 * first folds wait for each other, so that every thread takes part. */
static void add_terms(void *everyone, size_t begin, size_t end, void *sum)
{
    if (everyone)
        task_meet(everyone);
    for (size_t i = begin; i < end; i++) {
        rng random = {i};
        double term = (double)(rng_next(&random) >> rng_below(&random, 60)) / 3;
        *(double *)sum += i % 2 ? term : -term;
    }
}

static void add_sums(void *unused, void *left, const void *right)
{
    (void)unused;
    *(double *)left += *(const double *)right;
}

static uint64_t bits_of_sum(bobbin_pool *pool, size_t length, size_t grain, meeting *everyone)
{
    bobbin_reduction sum = {add_terms, add_sums, everyone, NULL, sizeof(double), .grain = grain};
    union {
        double value;
        uint64_t bits;
    } result = {.value = 99};
    EXPECT_OK(bobbin_reduce(pool, 3, 3 + length, &sum, &result.value));
    return result.bits;
}

TEST_EACH(a_floating_point_sum_has_the_same_bits_on_any_number_of_threads, 3)
{
    const unsigned thread_counts[] = {1, 2, 7};
    const size_t grains[] = {0, 1, 7, 1000};
    unsigned threads = thread_counts[variant];
    bobbin_pool *pool = pool_of(bobbin_config_fixed(threads));
    for (size_t i = 0; i < COUNT_OF(grains); i++) {
        for (size_t length = 1; length < 50000; length = length * 3 + 1)
            EXPECT_EQ(bits_of_sum(pool, length, grains[i], NULL),
                      bits_of_sum(NULL, length, grains[i], NULL));
        EXPECT_EQ(bits_of_sum(pool, 50000, grains[i], &(meeting){.size = threads}),
                  bits_of_sum(NULL, 50000, grains[i], NULL));
    }
    /* Or else the comparisons above would show nothing. */
    EXPECT(bits_of_sum(NULL, 50000, 1000, NULL) != bits_of_sum(NULL, 50000, SIZE_MAX, NULL));
    pool_finish(pool);
}

/* A value that only neighbours in order can combine into. Every byte of its tail is FILLER. */
typedef struct {
    size_t begin, end;
    unsigned char tail[];
} span;

enum {
    FILLER = 0xA5,
    LARGEST_VALUE = 256 * 1024
};

static alignas(max_align_t) unsigned char identity[LARGEST_VALUE];

static void expect_tail(const bobbin_reduction *reduction, const span *value)
{
    EXPECT_EQ((uintptr_t)value % alignof(max_align_t), 0);
    EXPECT_EQ(memcmp(value->tail, identity, reduction->value_size - sizeof *value), 0);
}

static bool is_identity(const span *value)
{
    return memcmp(value, identity, sizeof *value) == 0;
}

static void extend_span(void *reduction, size_t begin, size_t end, void *value)
{
    span *whole = value;
    expect_tail(reduction, whole);
    EXPECT(begin < end);
    if (is_identity(whole))
        whole->begin = whole->end = begin;
    EXPECT_EQ(begin, whole->end);
    whole->end = end;
}

static void fold_span(void *arg, size_t begin, size_t end, void *value)
{
    const bobbin_reduction *reduction = arg;
    EXPECT(end - begin >= reduction->grain);
    extend_span(arg, begin, end, value);
    spin_for(BOBBIN_US(2));
}

static void join_spans(void *reduction, void *left, const void *right)
{
    const span *next = right;
    expect_tail(reduction, next);
    extend_span(reduction, next->begin, next->end, left);
}

static void expect_span(bobbin_pool *pool, size_t begin, size_t end, size_t grain, size_t size)
{
    static alignas(max_align_t) unsigned char result[LARGEST_VALUE + 1];
    memset(identity, FILLER, size);
    memset(result, 0, size + 1);
    bobbin_reduction spans = {fold_span, join_spans, &spans, identity, size, .grain = grain};
    EXPECT_OK(bobbin_reduce(pool, begin, end, &spans, result));
    const span *whole = (void *)result;
    expect_tail(&spans, whole);
    EXPECT_EQ(result[size], 0);
    EXPECT(begin < end ? whole->begin == begin && whole->end == end : is_identity(whole));
}

TEST_EACH(values_of_any_size_combine_in_order, 5)
{
    const size_t sizes[] = {sizeof(span), sizeof(span) + 1, 100, 5000, LARGEST_VALUE};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(4));
    for (size_t length = 3; length < 500; length += 1 + length / 2)
        expect_span(pool, 10, 10 + length, length % 4, sizes[variant]);
    expect_span(pool, 10, 10, 0, sizes[variant]);
    expect_span(pool, 10, 9, 1, sizes[variant]);
    pool_finish(pool);
}

TEST(a_reduction_may_reach_size_max)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    expect_span(pool, SIZE_MAX - 1000, SIZE_MAX, 3, sizeof(span));
    const size_t grains[] = {0, SIZE_MAX / 1000, SIZE_MAX / 2 + 1, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(grains); i++)
        expect_span(pool, 0, SIZE_MAX, grains[i], sizeof(span));
    pool_finish(pool);
}

TEST(a_null_identity_is_zero_bytes)
{
    EXPECT_EQ(bits_of_sum(NULL, 0, 0, NULL), 0);
}

TEST(an_incomplete_reduction_is_invalid)
{
    const bobbin_reduction incomplete[] = {{.combine = add_sums, .value_size = sizeof(double)},
                                           {.fold = add_terms, .value_size = sizeof(double)},
                                           {.fold = add_terms, .combine = add_sums}};
    bobbin_reduction complete = {add_terms, add_sums, .value_size = sizeof(double)};
    double result = 99;
    for (size_t i = 0; i < COUNT_OF(incomplete); i++)
        EXPECT_STATUS(bobbin_reduce(NULL, 0, 9, &incomplete[i], &result), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_reduce(NULL, 0, 9, NULL, &result), BOBBIN_INVALID);
    EXPECT_STATUS(bobbin_reduce(NULL, 0, 9, &complete, NULL), BOBBIN_INVALID);
    EXPECT(result == 99);
}
