/* Pipelines: a stream of items, each of which goes through the same stages.
 *
 * Stages follow the rules that parallel.h gives for a loop's ranges. They bypass the queue, its
 * policy and a pause, and must not exit their thread. In a stage, bobbin_cancelled() answers for
 * the task that runs the pipeline. */
#ifndef BOBBIN_PIPELINE_H
#define BOBBIN_PIPELINE_H

#include <bobbin/base.h>

/** What a stage returns to drop its item and end the stream, with no error. The first stage returns
 * it when it has nothing more to give. */
#define BOBBIN_PIPELINE_END (-0x7fffffff - 1)

/** One step of the work on each item. */
typedef struct bobbin_stage {
    /** Returns 0, BOBBIN_PIPELINE_END, or an error code of its own. It sees all that earlier stages
     * wrote for this item. */
    int (*run)(void *arg, void *item);
    /** If true, it may run for several items at once, in any order. Otherwise it is serial: it gets
     * one item at a time, in order, and each call sees what the last one wrote. */
    bool parallel;
    void *reserved_[3] BOBBIN_ZEROED_;
} bobbin_stage;

/** What bobbin_pipeline_run runs. Zero is the default for every field after `stage_count`. */
typedef struct bobbin_pipeline {
    /** The first is the source, which fills in each item. It must be serial. */
    const bobbin_stage *stages;
    /** At least 1. */
    size_t stage_count;
    /** Passed to each stage, and to `clean_up`. */
    void *arg;
    /** The bytes in an item. The pipeline owns them: they are zeroed for the source, are aligned as
     * malloc does, and stay at one address until the item ends. */
    size_t item_size;
    /** How far the source may run ahead of the oldest unfinished item. 0 means four items for each
     * thread of bobbin_parallelism. */
    size_t max_in_flight;
    /** Called last for every item that the source made, with the number of stages that returned 0
     * for it. It may run for several items at once. */
    void (*clean_up)(void *arg, void *item, size_t stages_passed);
    void *reserved_[4] BOBBIN_ZEROED_;
} bobbin_pipeline;

/** Takes items through the stages until the stream ends, and returns when every item has ended. The
 * caller takes part, as one of at most bobbin_parallelism threads. With a NULL pool, or from
 * outside a pool that is shut down, it does it all.
 *
 * A stage that does not return 0 ends the stream at its item. Earlier items go on to the last
 * stage, and later ones start no further stage. If that happens to several items, the earliest
 * counts, as it would in a serial program.
 *
 * BOBBIN_OK if the stream ended with BOBBIN_PIPELINE_END, or BOBBIN_FAILED with the error code in
 * `*result`, which may be NULL and is otherwise set to 0. BOBBIN_INVALID and BOBBIN_NO_RESOURCES
 * mean that nothing was called. */
BOBBIN_API bobbin_status bobbin_pipeline_run(bobbin_pool *pool, const bobbin_pipeline *pipeline,
                                             int *result);

#endif
