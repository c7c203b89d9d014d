/* Running a pipeline: each thread of its crew carries one item after another.
 *
 * To pass an item or a stage from one CPU to another costs more than tiny stages do. So a thread
 * that is looking takes nothing while items begin in quick succession, and looks less often. One
 * such thread stays, so that the first stage to be slow is overlapped within microseconds.
 *
 * If quick items stop coming just while it looks, it may be on the CPU that their carrier needs.
 * Were it to leave, it would be called straight back, at two switches for every few items. So it
 * naps.
 *
 * A stream may never end. So while a task has no other worker, a helper begins no more items. */
#ifndef BOBBIN_PIPELINE_CARRY_H
#define BOBBIN_PIPELINE_CARRY_H

#include "os/internal.h"

#include <bobbin/pipeline.h>

/* bobbin_pipeline_run, for valid arguments. `*result` is what ended the stream. False if out of
 * memory. */
INTERNAL bool pipeline_run(bobbin_pool *pool, const bobbin_pipeline *pipeline, int *result);

#endif
