/* The forks, loops and pipelines of a race, which must do all their work whatever befalls the pool.
 */
#include "race.h"

enum {
    DEEPEST_TREE = 5,
    LONGEST_LOOP = 64,
    OUTER_LOOP = 3,
    REPEATS = 4,
    REPEATED_LOOP = 8,
    LONGEST_REDUCTION = 12,
    LONGEST_STREAM = 10
};

static int count_leaves(void *arg)
{
    unsigned depth = *(unsigned *)arg;
    if (depth-- == 0) {
        spin_for(BOBBIN_US(2));
        return 1;
    }
    if (depth == 1 && !bobbin_should_fork())
        return count_leaves(&depth) + count_leaves(&depth);
    bobbin_subtask left;
    bobbin_fork(&left, count_leaves, &depth);
    int right = count_leaves(&depth);
    bool taken_back = depth % 2 == 0 && bobbin_unfork(&left);
    return right + (taken_back ? count_leaves(&depth) : bobbin_join(&left));
}

void fork_a_tree(actor *self)
{
    unsigned depth = 1 + rng_below(&self->random, DEEPEST_TREE);
    EXPECT_EQ(count_leaves(&depth), 1 << depth);
}

typedef struct {
    bobbin_loop_limits limits;
    unsigned visits[LONGEST_LOOP];
    unsigned calls_in_slot[MOST_THREADS];
} tour;

static int visit_range(void *arg, size_t begin, size_t end, unsigned slot)
{
    tour *loop = arg;
    EXPECT(slot < (loop->limits.max_threads ? loop->limits.max_threads : MOST_THREADS));
    EXPECT(loop->limits.max_range == 0 || end - begin <= loop->limits.max_range);
    EXPECT_EQ(loop->calls_in_slot[slot]++, 0);
    for (size_t i = begin; i < end; i++) {
        spin_for(BOBBIN_US(1));
        loop->visits[i]++;
    }
    loop->calls_in_slot[slot]--;
    return 0;
}

void run_a_loop(actor *self)
{
    rng *random = &self->random;
    size_t length = rng_below(random, LONGEST_LOOP);
    tour loop = {.limits = {.grain = rng_below(random, 3)}};
    if (one_in(random, 2)) {
        loop.limits.max_range = rng_below(random, 4);
        loop.limits.max_threads = rng_below(random, MOST_THREADS);
    }
    EXPECT_EQ(bobbin_for_with(self->round->pool, 0, length, &loop.limits, visit_range, &loop), 0);
    for (size_t i = 0; i < LONGEST_LOOP; i++)
        EXPECT_EQ(loop.visits[i], i < length);
}

typedef struct {
    bool is_slow;
    size_t fails_at;
    unsigned visits[REPEATED_LOOP];
} pass;

static int visit_in_pass(void *arg, size_t begin, size_t end, unsigned slot)
{
    pass *now = arg;
    (void)slot;
    for (size_t i = begin; i < end; i++) {
        if (now->is_slow)
            spin_for(BOBBIN_US(40));
        EXPECT_EQ(now->visits[i]++, 0);
        if (i == now->fails_at)
            return 1;
    }
    return 0;
}

/* The pool learns that the loop is brief, and may then be proved wrong. */
void repeat_a_loop(actor *self)
{
    for (unsigned left = REPEATS; left > 0; left--) {
        pass now = {.is_slow = left == 1, .fails_at = rng_below(&self->random, 8 * REPEATED_LOOP)};
        int error = bobbin_for(self->round->pool, 0, REPEATED_LOOP, 1, visit_in_pass, &now);
        EXPECT_EQ(error, now.fails_at < REPEATED_LOOP);
        for (size_t i = 0; error == 0 && i < REPEATED_LOOP; i++)
            EXPECT_EQ(now.visits[i], 1);
    }
}

static int split_again(void *arg, size_t begin, size_t end, unsigned slot)
{
    const actor *outer = arg;
    (void)slot;
    for (size_t i = begin; i < end; i++) {
        actor inner = *outer;
        inner.random.state += i;
        if (one_in(&inner.random, 2))
            run_a_loop(&inner);
        else
            fork_a_tree(&inner);
    }
    return 0;
}

void run_nested_loops(actor *self)
{
    rng_next(&self->random);
    EXPECT_EQ(bobbin_for(self->round->pool, 0, OUTER_LOOP, 1, split_again, self), 0);
}

/* Large enough that more than a few of them do not fit on the library's stack. */
typedef struct {
    size_t begin, end;
    char ballast[800];
} span;

static void fold_span(void *unused, size_t begin, size_t end, void *value)
{
    (void)unused;
    spin_for(BOBBIN_US(1));
    *(span *)value = (span){.begin = begin, .end = end};
}

static void join_spans(void *unused, void *left, const void *right)
{
    (void)unused;
    EXPECT_EQ(((span *)left)->end, ((const span *)right)->begin);
    ((span *)left)->end = ((const span *)right)->end;
}

void reduce_a_range(actor *self)
{
    size_t length = 1 + rng_below(&self->random, LONGEST_REDUCTION);
    bobbin_reduction reduction = {fold_span, join_spans, .value_size = sizeof(span), .grain = 1};
    span whole = {0};
    bool granted =
        round_grants(self->round, bobbin_reduce(self->round->pool, 0, length, &reduction, &whole));
    EXPECT_EQ(whole.begin, 0);
    EXPECT_EQ(whole.end, granted ? length : 0);
}

typedef struct {
    unsigned length, begun, ended;
} stream;

static int begin_item(void *arg, void *item)
{
    stream *items = arg;
    if (items->begun == items->length)
        return BOBBIN_PIPELINE_END;
    *(unsigned *)item = items->begun++;
    return 0;
}

static int double_item(void *unused, void *item)
{
    (void)unused;
    spin_for(BOBBIN_US(2));
    *(unsigned *)item *= 2;
    return 0;
}

static int end_item(void *arg, void *item)
{
    EXPECT_EQ(*(unsigned *)item, 2 * ((stream *)arg)->ended++);
    return 0;
}

void run_a_pipeline(actor *self)
{
    static const bobbin_stage stages[] = {
        {.run = begin_item}, {.run = double_item, .parallel = true}, {.run = end_item}};
    stream items = {.length = rng_below(&self->random, LONGEST_STREAM)};
    bobbin_pipeline pipeline = {stages, COUNT_OF(stages), &items, sizeof(unsigned),
                                .max_in_flight = rng_below(&self->random, 4)};
    bool granted =
        round_grants(self->round, bobbin_pipeline_run(self->round->pool, &pipeline, NULL));
    EXPECT_EQ(items.ended, granted ? items.length : 0);
}
