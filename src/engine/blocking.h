/* Workers that say that they are blocked. All is called with no lock.
 *
 * A block belongs to a frame that is running a task, or part of one, and ends with it. A worker is
 * blocked while any of its frames is. That only changes how many threads the pool counts
 * (workers/roster.h). Settling does the rest, as after a change of the pool's size: it starts a
 * worker if there is work, and afterwards has the first that is between tasks stand down.
 *
 * So the end of a block never waits. If it waited for a worker to stand down, that one could be
 * waiting in turn for a lock that the blocked task has just taken. */
#ifndef BOBBIN_ENGINE_BLOCKING_H
#define BOBBIN_ENGINE_BLOCKING_H

#include "engine/frame.h"

/* These are for the innermost frame, and leave errno alone. */

INTERNAL void frame_begin_block(struct frame *frame);
/* Ends up to `most` blocks. */
INTERNAL void frame_end_blocks(struct frame *frame, unsigned most);

/* A task that runs on top of a blocked one is not blocked. The second takes what the first
 * returned. */
INTERNAL unsigned blocks_suspend(void);
INTERNAL void blocks_resume(unsigned blocked_frames);

#endif
