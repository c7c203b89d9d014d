/* What comes out of a pipeline, and how a stream ends. */
#include "audit.h"

static const char *const shapes[] = {"s", "sp", "ss", "sps", "ssp", "spps", "spspsp", "ssssss"};

/* Uneven, so that items overtake each other and wait at serial stages. */
static int take_a_while(audit *self, unsigned stage, unsigned item)
{
    (void)self;
    if ((item + stage) % 3 == 0)
        spin_for(BOBBIN_US(item * 7 % 11));
    return 0;
}

TEST_EACH(every_item_passes_every_stage_in_order, COUNT_OF(shapes))
{
    static const unsigned bounds[] = {0, 1, 2, 3, 16};
    static const unsigned lengths[] = {0, 1, 2, 17, 500};
    for (unsigned threads = 1; threads <= 4; threads *= 2) {
        bobbin_pool *pool = pool_of(bobbin_config_fixed(threads));
        for (size_t bound = 0; bound < COUNT_OF(bounds); bound++) {
            for (size_t length = 0; length < COUNT_OF(lengths); length++)
                audit_run_whole(&(audit){.shape = shapes[variant],
                                         .items = lengths[length],
                                         .in_flight = bounds[bound],
                                         .visit = take_a_while,
                                         .pool = pool});
        }
        pool_finish(pool);
    }
}

/* With no audit, whose counters would slow the items and hide a race from a sanitizer. */
typedef struct {
    uint64_t length, made, seen;
} counting;

static int make_number(void *arg, void *item)
{
    counting *stream = arg;
    *(uint64_t *)item = stream->made;
    return stream->made++ < stream->length ? 0 : BOBBIN_PIPELINE_END;
}

static int double_number(void *arg, void *item)
{
    (void)arg;
    if (*(uint64_t *)item % 1000 == 0)
        spin_for(BOBBIN_US(20));
    *(uint64_t *)item *= 2;
    return 0;
}

static int check_number(void *arg, void *item)
{
    EXPECT_EQ(*(uint64_t *)item, 2 * ((counting *)arg)->seen++);
    return 0;
}

TEST(a_long_stream_of_tiny_items_stays_in_order)
{
    const bobbin_stage stages[] = {
        {.run = make_number}, {.run = double_number, .parallel = true}, {.run = check_number}};
    counting stream = {.length = UNDER_TOOL ? 50000 : 1000000};
    bobbin_pipeline pipeline = {.stages = stages,
                                .stage_count = COUNT_OF(stages),
                                .arg = &stream,
                                .item_size = sizeof(uint64_t)};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    EXPECT_OK(bobbin_pipeline_run(pool, &pipeline, NULL));
    EXPECT_EQ(stream.seen, stream.length);
    pool_finish(pool);
}

enum {
    LAST_ITEM = 40,
    ERROR = 7
};

typedef struct {
    unsigned stage;
    int result;
} stop;

static int stop_at_last_item(audit *self, unsigned stage, unsigned item)
{
    const stop *where = self->context;
    if (stage >= where->stage && self->shape[stage] == 's')
        EXPECT(item <= LAST_ITEM);
    take_a_while(self, stage, item);
    return stage == where->stage && item == LAST_ITEM ? where->result : 0;
}

TEST_EACH(any_stage_can_end_the_stream_and_earlier_items_finish, 5)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(4));
    for (int round = 0; round < 20; round++) {
        bool fails = round % 2 == 0;
        audit run = {.shape = "spsps",
                     .items = UINT32_MAX,
                     .visit = stop_at_last_item,
                     .context = &(stop){(unsigned)variant, fails ? ERROR : BOBBIN_PIPELINE_END},
                     .pool = pool};
        EXPECT_EQ(audit_run(&run), fails ? BOBBIN_FAILED : BOBBIN_OK);
        EXPECT_EQ(run.result, fails ? ERROR : 0);
        EXPECT_EQ(latch_count(&run.finished), LAST_ITEM);
    }
    pool_finish(pool);
}

typedef struct {
    latch arrivals;
    unsigned first; /* to fail */
} failures;

static int fail_in_turn(audit *self, unsigned stage, unsigned item)
{
    if (stage == 0)
        return 0;
    failures *both = self->context;
    latch_raise(&both->arrivals);
    latch_await(&both->arrivals, 2);
    if (item != both->first)
        latch_await(&self->cleaned_up, 1);
    return ERROR + (int)item;
}

TEST_EACH(the_error_of_the_earliest_item_counts, 2)
{
    failures both = {.first = (unsigned)variant};
    bobbin_pool *pool = pool_of(bobbin_config_fixed(2));
    audit run = {.shape = "sp", .items = 2, .visit = fail_in_turn, .context = &both, .pool = pool};
    EXPECT_EQ(audit_run(&run), BOBBIN_FAILED);
    EXPECT_EQ(run.result, ERROR);
    pool_finish(pool);
}

static int never_called(void *arg, void *item)
{
    FAIL("a stage was called with %p and %p", arg, item);
}

static void expect_refused(const bobbin_pipeline *pipeline, bobbin_status status)
{
    int result = ERROR;
    EXPECT_STATUS(bobbin_pipeline_run(NULL, pipeline, &result), status);
    EXPECT_EQ(result, 0);
    EXPECT_STATUS(bobbin_pipeline_run(NULL, pipeline, NULL), status);
}

TEST(a_bad_pipeline_calls_nothing)
{
    const bobbin_stage stages[] = {
        {.run = never_called, .parallel = true}, {.run = never_called}, {.run = NULL}};
    expect_refused(NULL, BOBBIN_INVALID);
    expect_refused(&(bobbin_pipeline){.stage_count = 1}, BOBBIN_INVALID);
    expect_refused(&(bobbin_pipeline){.stages = stages + 1}, BOBBIN_INVALID);
    expect_refused(&(bobbin_pipeline){.stages = stages, .stage_count = 2}, BOBBIN_INVALID);
    expect_refused(&(bobbin_pipeline){.stages = stages + 1, .stage_count = 2}, BOBBIN_INVALID);

    bobbin_pipeline huge = {.stages = stages + 1, .stage_count = 1, .item_size = SIZE_MAX};
    expect_refused(&huge, BOBBIN_NO_RESOURCES);
    huge.item_size = 1;
    huge.max_in_flight = SIZE_MAX / 2 + 1;
    expect_refused(&huge, BOBBIN_NO_RESOURCES);
}
