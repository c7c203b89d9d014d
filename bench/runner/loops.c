/* Parallel loops. A request's tasks are calls of the loop. Bodies add to their outputs, so an item
 * that is skipped or run twice shows, and floats hold small whole numbers, so checks are exact. */
#include "workload.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALL_LOOP = 1 << 10,
    LARGE_LOOP = 1 << 16,
    NESTED_ROWS = 256,
    NESTED_COLUMNS = 256,
    SIDE = 256,
    MATRIX_TILE = 4,
    SUM_ITEMS = 1 << 20,
    LARGEST_INPUT = 7,
    MAX_EXACT_CALLS = (1 << 24) / LARGEST_INPUT,

    SKEWED_ITEMS = 4000,
    SKEWED_TILE = 16,
    SKEWED_STEPS = 3000,
    LONG_ITEMS = 4,
    LONG_STEPS = 600000,
    TINY_LOOPS = 8,
    TINY_STEPS = 4,

    QUIET_PERIOD_NS = 20000000,
    QUIET_CPU_NS = QUIET_PERIOD_NS / 20,
    MAX_QUIET_PERIODS = 500
};

static alignas(ISOLATED) float inputs[SUM_ITEMS], outputs[LARGE_LOOP];
static alignas(ISOLATED) uint64_t hashes[SKEWED_ITEMS];

static void reset(size_t input_count)
{
    for (size_t i = 0; i < input_count; i++)
        inputs[i] = (float)(scramble(i, 2) % LARGEST_INPUT + 1);
    memset(outputs, 0, sizeof outputs);
    memset(hashes, 0, sizeof hashes);
}

static int64_t time_calls(const struct loop *loop, size_t calls)
{
    require(contender.parallelism && contender.parallelism->loop, "this contender has no loops");
    const int64_t start = now();
    for (size_t call = 0; call < calls; call++)
        contender.parallelism->loop(loop);
    return now() - start;
}

/* `arg` is the number of the item that the range counts from. */
static int add_range(void *arg, size_t begin, size_t end, unsigned unused)
{
    (void)unused;
    const size_t offset = (uintptr_t)arg;
    for (size_t i = offset + begin; i < offset + end; i++)
        outputs[i] += inputs[i];
    return 0;
}

static void add_vectors(const struct request *request, struct loop loop, size_t length)
{
    require(request->tasks <= MAX_EXACT_CALLS, "too many calls for an exact check");
    reset(length);
    const int64_t elapsed = time_calls(&loop, request->tasks);
    for (size_t i = 0; i < length; i++)
        require(outputs[i] == inputs[i] * (float)request->tasks, "an element is wrong");
    report_each(request, elapsed);
}

void run_loop(const struct request *request)
{
    add_vectors(request, (struct loop){.body = add_range, .count = SMALL_LOOP}, SMALL_LOOP);
}

void run_loop64k(const struct request *request)
{
    add_vectors(request, (struct loop){.body = add_range, .count = LARGE_LOOP}, LARGE_LOOP);
}

static int add_rows(void *arg, size_t begin, size_t end, unsigned unused)
{
    (void)arg;
    (void)unused;
    for (uintptr_t row = begin; row < end; row++)
        contender.parallelism->loop(&(struct loop){
            .body = add_range, .arg = (void *)(row * NESTED_COLUMNS), .count = NESTED_COLUMNS});
    return 0;
}

void run_nested(const struct request *request)
{
    add_vectors(request, (struct loop){.body = add_rows, .count = NESTED_ROWS},
                NESTED_ROWS * NESTED_COLUMNS);
}

/* The two factors lie one after the other in `inputs`. */
static int multiply_rows(void *arg, size_t begin, size_t end, unsigned unused)
{
    (void)arg;
    (void)unused;
    for (size_t row = begin; row < end; row++)
        for (size_t inner = 0; inner < SIDE; inner++)
            for (size_t column = 0; column < SIDE; column++)
                outputs[row * SIDE + column] +=
                    inputs[row * SIDE + inner] * inputs[(SIDE + inner) * SIDE + column];
    return 0;
}

/* A row of the product sums to that row of the left factor times the right factor's row sums. */
static void check_product(void)
{
    double right_sums[SIDE] = {0};
    for (size_t i = 0; i < SIDE * SIDE; i++)
        right_sums[i / SIDE] += inputs[SIDE * SIDE + i];
    for (size_t row = 0; row < SIDE; row++) {
        double error = 0;
        for (size_t i = 0; i < SIDE; i++)
            error += outputs[row * SIDE + i] - inputs[row * SIDE + i] * right_sums[i];
        require(error == 0, "a row of the product is wrong");
    }
}

void run_matmul(const struct request *request)
{
    const struct loop loop = {.body = multiply_rows, .count = SIDE, .tile = MATRIX_TILE};
    reset(2 * SIDE * SIDE);
    int64_t elapsed = 0;
    for (size_t call = 0; call < request->tasks; call++) {
        memset(outputs, 0, sizeof outputs);
        elapsed += time_calls(&loop, 1);
        check_product();
    }
    report_each(request, elapsed);
}

/* Items before `first_costly` take one step. */
struct costs {
    size_t first_costly, steps;
};

static uint64_t hash_item(const struct costs *costs, size_t item)
{
    return scramble(item, item < costs->first_costly ? 1 : costs->steps);
}

static int hash_range(void *costs, size_t begin, size_t end, unsigned unused)
{
    (void)unused;
    for (size_t item = begin; item < end; item++)
        hashes[item] += hash_item(costs, item);
    return 0;
}

static void check_hashes(const struct loop *loop, size_t calls)
{
    for (size_t item = 0; item < loop->count; item++)
        require(hashes[item] == hash_item(loop->arg, item) * calls, "an item's result is wrong");
}

/* Pools spin for different times before they sleep, so no fixed pause is fair to all. */
static void let_pool_cool(void)
{
    for (int period = 0; period < MAX_QUIET_PERIODS; period++) {
        const int64_t before = read_clock(CLOCK_PROCESS_CPUTIME_ID);
        sleep_until(now() + QUIET_PERIOD_NS);
        if (read_clock(CLOCK_PROCESS_CPUTIME_ID) - before < QUIET_CPU_NS)
            return;
    }
    fail("the pool never rests");
}

void run_skewed(const struct request *request)
{
    struct costs costs = {.first_costly = SKEWED_ITEMS / 4 * 3, .steps = SKEWED_STEPS};
    const struct loop loop = {hash_range, &costs, SKEWED_ITEMS, SKEWED_TILE};
    reset(0);
    int64_t elapsed = 0;
    for (size_t call = 0; call < request->tasks; call++) {
        let_pool_cool();
        elapsed += time_calls(&loop, 1);
    }
    check_hashes(&loop, request->tasks);
    report_each(request, elapsed);
}

void run_few_long(const struct request *request)
{
    struct costs costs = {.steps = LONG_STEPS};
    const struct loop loop = {.body = hash_range, .arg = &costs, .count = LONG_ITEMS, .tile = 1};
    reset(0);
    const int64_t elapsed = time_calls(&loop, request->tasks);
    check_hashes(&loop, request->tasks);
    report_each(request, elapsed);
}

/* Each total has a line to itself, so that threads share nothing but the loop. */
struct total {
    alignas(ISOLATED) uint64_t value;
};

struct chore {
    struct total *totals;
    size_t steps;
};

static int churn_range(void *arg, size_t begin, size_t end, unsigned unused)
{
    (void)unused;
    const struct chore *chore = arg;
    for (size_t item = begin; item < end; item++)
        chore->totals[item].value += churn(item + 1, chore->steps);
    return 0;
}

/* Loops of very different costs through one body, as an adapter for another library sends them.
 * Each has an item for each thread. */
void run_mixed(const struct request *request)
{
    const size_t items = request->threads;
    struct total *totals = aligned_alloc(alignof(struct total), items * sizeof *totals);
    require(totals != NULL, "out of memory");
    memset(totals, 0, items * sizeof *totals);
    const struct loop tiny = {churn_range, &(struct chore){totals, TINY_STEPS}, items, 1};
    const struct loop heavy = {churn_range, &(struct chore){totals, request->steps}, items, 1};
    int64_t elapsed = 0;
    for (size_t pass = 0; pass < request->tasks; pass++) {
        elapsed += time_calls(&tiny, TINY_LOOPS);
        elapsed += time_calls(&heavy, 1);
    }
    for (size_t item = 0; item < items; item++) {
        const uint64_t each =
            TINY_LOOPS * churn(item + 1, TINY_STEPS) + churn(item + 1, request->steps);
        require(totals[item].value == each * request->tasks, "an item's result is wrong");
    }
    free(totals);
    report_each(request, elapsed);
}

static void add_squares(void *arg, size_t begin, size_t end, void *sum)
{
    (void)arg;
    double total = *(double *)sum;
    for (size_t i = begin; i < end; i++)
        total += inputs[i] * inputs[i];
    *(double *)sum = total;
}

void run_reduce(const struct request *request)
{
    require(contender.parallelism && contender.parallelism->sum, "this contender cannot reduce");
    reset(SUM_ITEMS);
    double expected = 0;
    add_squares(NULL, 0, SUM_ITEMS, &expected);
    int64_t elapsed = 0;
    for (size_t call = 0; call < request->tasks; call++) {
        const int64_t start = now();
        const double sum = contender.parallelism->sum(add_squares, SUM_ITEMS);
        elapsed += now() - start;
        require(sum == expected, "the sum is wrong");
    }
    report_each(request, elapsed);
}
