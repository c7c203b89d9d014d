/* A pipeline in a whole pool, and then its ring alone. */
#include "model.h"
#include "pipeline/ring.h"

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

MODEL(items_end_in_order_and_each_stage_sees_the_last, 400)
{
    run_through((bobbin_stage){.run = take_a_while, .parallel = true});
}

MODEL(ready_item_gets_a_carrier_while_another_is_stuck, 800)
{
    run_through((bobbin_stage){.run = wait_for_next_item, .parallel = either()});
}

static struct ring ring;
static struct item first, second;
static int carriers;

static void *leave_with_first(void *unused)
{
    ring_leave(&ring, &first);
    struct item ready;
    if (ring_take(&ring, 1, &ready))
        carriers++;
    return unused;
}

MODEL(item_that_is_put_down_as_its_turn_comes_is_picked_up, 1000)
{
    const bobbin_stage stages[] = {{.run = begin}, {.run = end_in_order}};
    CHECK(ring_init(&ring, &(bobbin_pipeline){.stages = stages, .stage_count = 2}, 2));
    CHECK(ring_take(&ring, 0, &first));
    ring_leave(&ring, &first);
    CHECK(ring_take(&ring, 0, &second));
    first.stage = second.stage = 1;
    os_thread other = model_start(leave_with_first, NULL);
    if (ring_enter(&ring, &second) || ring_take(&ring, 1, &second))
        carriers++;
    os_thread_join(other);
    CHECK(carriers == 1);
    ring_free(&ring);
}
