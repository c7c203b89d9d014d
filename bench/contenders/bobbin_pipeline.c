/* Bobbin's pipelines. */
#include "bobbin_contender.h"

static int call_source(void *stages, void *item)
{
    return ((const struct stages *)stages)->source(item) ? 0 : BOBBIN_PIPELINE_END;
}

static int call_transform(void *stages, void *item)
{
    *(uint64_t *)item = ((const struct stages *)stages)->transform(*(uint64_t *)item);
    return 0;
}

static int call_sink(void *stages, void *item)
{
    ((const struct stages *)stages)->sink(*(uint64_t *)item);
    return 0;
}

void pool_pipeline(struct stages *stages)
{
    const bobbin_stage calls[] = {
        {.run = call_source}, {.run = call_transform, .parallel = true}, {.run = call_sink}};
    const bobbin_pipeline pipeline = {.stages = calls,
                                      .stage_count = sizeof calls / sizeof *calls,
                                      .arg = stages,
                                      .item_size = sizeof(uint64_t),
                                      .max_in_flight = stages->in_flight};
    check(bobbin_pipeline_run(pool, &pipeline, NULL));
}
