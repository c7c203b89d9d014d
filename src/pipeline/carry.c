#include "pipeline/carry.h"

#include "core/deadline.h"
#include "engine/settle.h"
#include "parallel/branch.h"
#include "pipeline/crew.h"

#include <string.h>

/* About what it costs to move an item and the cursors between CPUs. */
#define QUICK_ITEM INT64_C(300)
#define SHORTEST_LOOK INT64_C(500)
#define LONGEST_LOOK BOBBIN_US(8)
#define LOOK_WITHOUT_CPU BOBBIN_US(50)

enum {
    ITEMS_PER_THREAD = 4
};

struct stream {
    bobbin_pipeline pipeline; /* constant */
    struct ring ring;
    struct crew crew;
};

/* False if the stream ends at this item, or before it. */
static ALWAYS_INLINE bool call_stage(struct stream *stream, const struct item *item)
{
    if (UNLIKELY(!ring_includes(&stream->ring, item->number)))
        return false;
    const bobbin_pipeline *pipeline = &stream->pipeline;
    if (item->stage == 0)
        memset(item->cell->item, 0, pipeline->item_size);
    int result = pipeline->stages[item->stage].run(pipeline->arg, item->cell->item);
    if (LIKELY(result == 0))
        item->cell->stages_passed = item->stage + 1;
    else
        ring_end_at(&stream->ring, item->number, result);
    return result == 0;
}

/* True if the item has ended. False if it has to wait, or the source made none. */
static ALWAYS_INLINE bool carry(struct stream *stream, struct item item)
{
    const bobbin_pipeline *pipeline = &stream->pipeline;
    for (;;) {
        if (!call_stage(stream, &item) && item.stage == 0)
            return false;
        if (!pipeline->stages[item.stage].parallel) {
            ring_leave(&stream->ring, &item);
            crew_call_if_needed(&stream->crew);
        }
        if (++item.stage == pipeline->stage_count)
            break;
        if (!pipeline->stages[item.stage].parallel && !ring_enter(&stream->ring, &item))
            return false;
    }
    if (pipeline->clean_up)
        pipeline->clean_up(pipeline->arg, item.cell->item, item.cell->stages_passed);
    return true;
}

static bool pool_wants_helper_back(bobbin_pool *pool)
{
    return !pool_takes_shared_work(pool) ||
           (idle_parked(&pool->idle) == 0 && idle_searching(&pool->idle) == 0 &&
            queue_has_work(&pool->queue));
}

static ALWAYS_INLINE bool must_go_back(const struct stream *stream, bool is_helper)
{
    return is_helper && pool_wants_helper_back(stream->crew.pool);
}

/* It is looking when this returns. */
static void carry_while_ready(struct stream *stream, struct item item, bool is_helper)
{
    for (;;) {
        bool has_ended = carry(stream, item);
        size_t first_stage = must_go_back(stream, is_helper) ? 1 : 0;
        if (!(has_ended ? ring_recycle_and_take(&stream->ring, first_stage, &item)
                        : ring_take(&stream->ring, first_stage, &item)))
            break;
        crew_call_if_needed(&stream->crew);
    }
    crew_start_looking(&stream->crew);
}

/* How far the source had got. */
struct progress {
    uint64_t begun;
    int64_t at;
};

static struct progress progress_now(struct ring *ring)
{
    return (struct progress){ring_begun(ring), os_stopwatch()};
}

/* Since `*progress`, which it brings up to date. */
static bool items_are_quick(struct ring *ring, struct progress *progress)
{
    struct progress before = *progress;
    *progress = progress_now(ring);
    return (int64_t)(progress->begun - before.begun) * QUICK_ITEM > progress->at - before.at;
}

static bool is_last_to_look(struct stream *stream)
{
    return load_relaxed(&stream->crew.looking) == 1;
}

static bool spin_for_item(struct stream *stream, bool is_helper, struct item *item)
{
    struct ring *ring = &stream->ring;
    struct progress seen = progress_now(ring);
    int64_t limit = seen.at + SPIN_LIMIT;
    for (int64_t pause = SHORTEST_LOOK; seen.at < limit && !ring_is_ending(ring);) {
        spin_quietly(pause);
        bool are_quick = items_are_quick(ring, &seen);
        if (!are_quick && ring_take(ring, 0, item))
            return true;
        if (must_go_back(stream, is_helper))
            return false;
        if (are_quick && is_last_to_look(stream))
            limit = seen.at + SPIN_LIMIT;
        pause = are_quick ? time_earlier(2 * pause, LONGEST_LOOK) : SHORTEST_LOOK;
    }
    return ring_is_ending(ring) && ring_take(ring, 0, item);
}

static bool nap_for_item(struct stream *stream, bool is_helper, struct item *item)
{
    struct progress seen = progress_now(&stream->ring);
    while (!must_go_back(stream, is_helper) && !ring_is_ending(&stream->ring)) {
        os_nap(LOOK_WITHOUT_CPU);
        if (!items_are_quick(&stream->ring, &seen))
            return ring_take(&stream->ring, 0, item);
    }
    return false;
}

static bool look_for_item(struct stream *stream, bool is_helper, bool were_quick, struct item *item)
{
    bool has_others = stream->crew.most_helpers != 0;
    if (has_others && pool_may_spin(stream->crew.pool) ? spin_for_item(stream, is_helper, item)
                                                       : ring_take(&stream->ring, 0, item))
        return true;
    return OS_NAPS_ARE_BRIEF && has_others && were_quick && is_last_to_look(stream) &&
           nap_for_item(stream, is_helper, item);
}

/* It is looking, before and after. */
static void carry_what_turns_up(struct stream *stream, bool is_helper)
{
    bool were_quick = false;
    for (struct item item; look_for_item(stream, is_helper, were_quick, &item);) {
        crew_stop_looking(&stream->crew);
        struct progress start = progress_now(&stream->ring);
        carry_while_ready(stream, item, is_helper);
        if (must_go_back(stream, is_helper))
            return;
        were_quick = items_are_quick(&stream->ring, &start);
    }
}

static int stream_help(void *subject)
{
    struct stream *stream = subject;
    carry_what_turns_up(stream, true);
    crew_leave(&stream->crew);
    return 0;
}

static void stream_lead(struct stream *stream)
{
    struct item first;
    if (ring_take(&stream->ring, 0, &first))
        carry_while_ready(stream, first, false);
    do
        carry_what_turns_up(stream, false);
    while (crew_await_call(&stream->crew));
}

static void stream_run_alone(struct stream *stream)
{
    crew_begin(&stream->crew, &stream->ring, NULL, 0, NULL, NULL);
    stream_lead(stream);
}

static void stream_run_in_pool(struct stream *stream, bobbin_pool *pool, unsigned threads)
{
    struct frame frame;
    crew_begin(&stream->crew, &stream->ring, pool, threads - 1, stream_help, stream);
    branch_begin_here(&frame, pool);
    stream_lead(stream);
    branch_end(&frame);
    crew_end(&stream->crew);
}

bool pipeline_run(bobbin_pool *pool, const bobbin_pipeline *pipeline, int *result)
{
    struct stream stream;
    unsigned threads = pool_parallelism(pool);
    size_t cell_count = pipeline->max_in_flight;
    if (cell_count == 0 && product_overflows(threads, ITEMS_PER_THREAD, &cell_count))
        return false;
    stream.pipeline = *pipeline;
    if (!ring_init(&stream.ring, pipeline, cell_count))
        return false;
    enum sharer sharer = sharer_enter(pool);
    if (sharer == SHARER_NONE)
        stream_run_alone(&stream);
    else
        stream_run_in_pool(&stream, pool, threads < cell_count ? threads : (unsigned)cell_count);
    sharer_leave(pool, sharer);
    *result = stream.ring.end_result;
    ring_free(&stream.ring);
    return true;
}
