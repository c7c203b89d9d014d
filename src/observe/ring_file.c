#include "observe/ring_file.h"

#include "core/deadline.h"
#include "observe/trace_file.h"

#define SAVE_PERIOD BOBBIN_MS(250)

static bool save_at(const struct recorder *recorder, uint64_t offset, const char *bytes,
                    size_t size)
{
    return os_file_seek(recorder->file, offset) == 0 &&
           os_file_write(recorder->file, bytes, size) == 0;
}

static void save_header(struct recorder *recorder)
{
    if (os_file_seek(recorder->file, 0) == 0)
        trace_file_write_ring_header(recorder);
}

static bool save_names(struct recorder *recorder)
{
    uint32_t saved = recorder->names_saved;
    uint32_t size = names_size(recorder->names);
    if (size > saved &&
        !save_at(recorder, RING_FILE_NAMES + saved, recorder->names->block + saved, size - saved))
        return false;
    recorder->names_saved = size;
    return true;
}

/* By the time that it is copied, a place may hold a later event, which does as well. */
static bool save_some_events(struct recorder *recorder, uint64_t until)
{
    const size_t size = sizeof(struct trace_event);
    struct trace_ring *ring = recorder->ring;
    uint64_t from = until - recorder->events_saved > ring->capacity ? until - ring->capacity
                                                                    : recorder->events_saved;
    size_t first = (size_t)(from % ring->capacity);
    size_t count = sizeof recorder->buffer / size;
    if (count > ring->capacity - first)
        count = ring->capacity - first;
    if (count > until - from)
        count = (size_t)(until - from);
    trace_ring_copy(ring, first, count, recorder->buffer);
    if (!save_names(recorder) ||
        !save_at(recorder, RING_FILE_EVENTS + first * size, recorder->buffer, count * size))
        return false;
    recorder->events_saved = from + count;
    return true;
}

/* What fails is tried again next time. */
static void save_news(struct recorder *recorder)
{
    trays_empty(recorder->trays);
    uint64_t before = recorder->events_saved;
    uint64_t until = trace_ring_added(recorder->ring);
    while (recorder->events_saved < until && save_some_events(recorder, until))
        continue;
    if (recorder->events_saved != before)
        save_header(recorder);
}

static void *saver_main(void *subject)
{
    struct recorder *recorder = subject;
    os_attributes_adopt(recorder->attributes, true);
    os_name_thread(recorder->pool_name, "trace");
    while (!event_wait(&recorder->stop, recorder->stop_epoch, deadline_in(SAVE_PERIOD), NULL))
        save_news(recorder);
    return NULL;
}

bool ring_file_start(struct recorder *recorder)
{
    if (!os_file_is_regular(recorder->file))
        return true;
    save_header(recorder);
    recorder->stop_epoch = event_epoch(&recorder->stop);
    recorder->has_saver =
        os_thread_start(&recorder->saver, recorder->attributes, saver_main, recorder);
    return recorder->has_saver;
}

int ring_file_stop(struct recorder *recorder)
{
    if (!recorder->has_saver)
        return 0;
    event_signal(&recorder->stop);
    os_thread_join(recorder->saver);
    return os_file_empty(recorder->file);
}
