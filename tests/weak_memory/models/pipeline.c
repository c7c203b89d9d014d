/* A pipeline in a whole pool. */
#include "model.h"

#include <bobbin/pipeline.h>

enum {
    ITEMS = 4
};

struct stream {
    int begun, ended;
    os_word has_begun[ITEMS + 1];
};

static int begin(void *subject, void *item)
{
    struct stream *stream = subject;
    *(int *)item = stream->begun++;
    gate_open(&stream->has_begun[*(int *)item]);
    return *(int *)item == ITEMS ? BOBBIN_PIPELINE_END : 0;
}

static int take_a_while(void *stream, void *item)
{
    (void)stream, (void)item;
    dawdle();
    return 0;
}

static int wait_for_next_item(void *stream, void *item)
{
    return pass_gate(&((struct stream *)stream)->has_begun[*(int *)item + 1]);
}

static int end_in_order(void *stream, void *item)
{
    CHECK(*(int *)item == ((struct stream *)stream)->ended++);
    return 0;
}

static void run_through(bobbin_stage middle)
{
    bobbin_pool *pool = warm_pool(bobbin_config_fixed(2));
    struct stream stream = {0};
    const bobbin_stage stages[] = {{.run = begin}, middle, {.run = end_in_order}};
    const bobbin_pipeline pipeline = {.stages = stages,
                                      .stage_count = COUNT_OF(stages),
                                      .arg = &stream,
                                      .item_size = sizeof(int),
                                      .max_in_flight = 2 + either()};
    CHECK(bobbin_pipeline_run(pool, &pipeline, NULL) == BOBBIN_OK && stream.ended == ITEMS);
    bobbin_destroy(pool);
}

MODEL(item_that_is_put_down_is_picked_up, 800)
{
    run_through((bobbin_stage){.run = take_a_while, .parallel = true});
}

MODEL(ready_item_gets_a_carrier_while_another_is_stuck, 800)
{
    run_through((bobbin_stage){.run = wait_for_next_item, .parallel = either()});
}
