#include "engine/blocking.h"

#include "engine/settle.h"

#include <errno.h>

static OUT_OF_LINE void worker_set_blocked_frames(struct worker *worker, unsigned count)
{
    bobbin_pool *pool = worker->pool;
    bool is_blocked = count != 0;
    bool has_changed = is_blocked != (worker->blocked_frames != 0);
    worker->blocked_frames = count;
    if (!has_changed || !pool_is_usable(pool))
        return;
    int error = errno;
    probe_block(&pool->probes, &worker->probe, is_blocked);
    pool_lock(pool);
    roster_count_blocked(&pool->roster, is_blocked);
    settle_and_unlock(pool);
    errno = error;
}

void frame_begin_block(struct frame *frame)
{
    struct worker *worker = this_thread()->worker;
    /* In its thread_exit hook it does not count as it is. */
    if (worker && !worker->is_retired && frame->blocks++ == 0)
        worker_set_blocked_frames(worker, worker->blocked_frames + 1);
}

ALWAYS_INLINE void frame_end_blocks(struct frame *frame, unsigned most)
{
    if (LIKELY(frame->blocks == 0))
        return;
    struct worker *worker = this_thread()->worker;
    frame->blocks -= most < frame->blocks ? most : frame->blocks;
    if (frame->blocks == 0)
        worker_set_blocked_frames(worker, worker->blocked_frames - 1);
}

ALWAYS_INLINE unsigned blocks_suspend(void)
{
    struct worker *worker = this_thread()->worker;
    unsigned blocked_frames = worker ? worker->blocked_frames : 0;
    if (UNLIKELY(blocked_frames != 0))
        worker_set_blocked_frames(worker, 0);
    return blocked_frames;
}

ALWAYS_INLINE void blocks_resume(unsigned blocked_frames)
{
    if (UNLIKELY(blocked_frames != 0))
        worker_set_blocked_frames(this_thread()->worker, blocked_frames);
}
