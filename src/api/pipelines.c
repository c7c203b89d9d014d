/* The call on pipelines. */
#include "pipeline/carry.h"

static bool pipeline_is_valid(const bobbin_pipeline *pipeline)
{
    if (!pipeline || !pipeline->stages || pipeline->stage_count == 0)
        return false;
    for (size_t stage = 0; stage < pipeline->stage_count; stage++) {
        if (!pipeline->stages[stage].run)
            return false;
    }
    return !pipeline->stages[0].parallel;
}

bobbin_status bobbin_pipeline_run(bobbin_pool *pool, const bobbin_pipeline *pipeline, int *result)
{
    int ending = BOBBIN_PIPELINE_END;
    bobbin_status status = BOBBIN_INVALID;
    if (pipeline_is_valid(pipeline))
        status = pipeline_run(pool, pipeline, &ending) ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
    if (result)
        *result = ending == BOBBIN_PIPELINE_END ? 0 : ending;
    return ending == BOBBIN_PIPELINE_END ? status : BOBBIN_FAILED;
}
