#include "observe/trace_file.h"

#include "observe/edges.h"

#include <string.h>

enum {
    TRACE_VERSION = 2,
    MICROSECOND_DECIMALS = 3,
    /* Each byte can take six, and the header of an unfinished file has only so much room. */
    LONGEST_RING_NAME = 500
};

struct trace_writer {
    struct text text;
    const struct recorder *recorder;
    uint64_t arrows;
};

static struct trace_writer trace_writer_for(struct recorder *recorder)
{
    return (struct trace_writer){.text = {.bytes = recorder->buffer,
                                          .capacity = sizeof recorder->buffer,
                                          .file = recorder->file},
                                 .recorder = recorder};
}

static void add_time(struct text *text, const char *key, int64_t nanoseconds)
{
    text_add_key(text, key);
    text_add_fixed(text, nanoseconds, MICROSECOND_DECIMALS);
}

static void add_flag(struct text *text, const char *key, bool value)
{
    text_add_key(text, key);
    text_add(text, value ? "true" : "false");
}

void trace_file_add_opening(struct text *text, uint64_t run)
{
    text_add(text, "{\"otherData\":{\"format\":\"bobbin-trace\"");
    text_add_number(text, "version", TRACE_VERSION);
    text_add(text, ",\"run\":\"");
    text_add_count(text, run);
    text_add(text, "\"");
}

/* Leaves the object open. */
static void write_header(struct trace_writer *writer, const char *pool_name, int64_t ended,
                         uint64_t added)
{
    static const char *const orders[] = {"fifo", "lifo", "priority", "any"};
    static const char *const policies[] = {"block", "abort", "caller-runs", "discard",
                                           "discard-oldest"};
    static const char *const growths[] = {"queue-first", "threads-first"};
    struct text *text = &writer->text;
    const struct recorder *recorder = writer->recorder;
    const bobbin_config *config = &recorder->config;
    const struct trace_ring *ring = recorder->ring;

    trace_file_add_opening(text, recorder->run);
    text_add_string(text, "pool", pool_name);
    text_add_number(text, "cpus", recorder->cpus);
    text_add_number(text, "threads", (int64_t)recorder->threads);
    text_add_number(text, "core_threads", config->core_threads);
    text_add_number(text, "max_threads", config->max_threads);
    text_add_number(text, "queue_capacity",
                    config->queue_capacity > PTRDIFF_MAX ? -1 : (int64_t)config->queue_capacity);
    add_time(text, "keep_alive", config->keep_alive);
    add_flag(text, "core_timeout", config->core_timeout);
    text_add_string(text, "order", orders[config->order]);
    text_add_string(text, "policy", policies[config->policy]);
    text_add_string(text, "growth", growths[config->growth]);
    add_time(text, "start", ring->began - recorder->epoch);
    add_time(text, "duration", ended - ring->began);
    text_add_number(text, "lost_events",
                    added > ring->capacity ? (int64_t)(added - ring->capacity) : 0);
}

void trace_file_write_ring_header(struct recorder *recorder)
{
    struct trace_writer writer = trace_writer_for(recorder);
    struct text *text = &writer.text;
    char name[LONGEST_RING_NAME + 1] = "";
    memcpy(name, recorder->pool_name, strnlen(recorder->pool_name, LONGEST_RING_NAME));
    uint64_t saved = recorder->events_saved;
    size_t capacity = recorder->ring->capacity;

    write_header(&writer, name, os_now(), saved);
    text_add_number(text, "ring_events", (int64_t)(saved < capacity ? saved : capacity));
    text_add(text, ",\"ring_epoch\":");
    text_add_count(text, (uint64_t)recorder->epoch);
    text_add(text, "}}");
    assert(text->length < RING_FILE_NAMES);
    while (text->length < RING_FILE_NAMES)
        text_add(text, "\n");
    text_flush(text);
}

static void event_begin(struct trace_writer *writer, const char *phase, uint32_t track,
                        const char *name)
{
    struct text *text = &writer->text;
    text_add(text, ",\n{\"pid\":");
    text_add_count(text, writer->recorder->pool_number);
    text_add_number(text, "tid", track);
    text_add_string(text, "ph", phase);
    text_add_string(text, "name", name);
}

static void add_instant(struct trace_writer *writer, int64_t at)
{
    add_time(&writer->text, "ts", at - writer->recorder->epoch);
}

static void write_labels(struct trace_writer *writer)
{
    struct text *text = &writer->text;
    const struct trace_ring *ring = writer->recorder->ring;
    text_add(text, "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":");
    text_add_count(text, writer->recorder->pool_number);
    text_add(text, ",\"args\":{\"name\":\"");
    text_add_escaped(text, writer->recorder->pool_name, true);
    text_add(text, "\"}}");

    uint32_t last = TRACK_OF_SUBMITS;
    for (size_t i = 0; i < trace_ring_length(ring); i++) {
        if (ring->events[i].track > last && ring->events[i].track < FIRST_TRACK_OF_CALLERS)
            last = ring->events[i].track;
    }
    for (uint32_t track = TRACK_OF_SUBMITS; track <= last; track++) {
        event_begin(writer, "M", track, "thread_name");
        text_add(text, track == TRACK_OF_SUBMITS ? ",\"args\":{\"name\":\"submits"
                                                 : ",\"args\":{\"name\":\"worker ");
        if (track != TRACK_OF_SUBMITS)
            text_add_count(text, track - 1);
        text_add(text, "\"}}");
    }
}

static void args_begin(struct text *text, size_t id)
{
    text_add(text, ",\"args\":{\"id\":");
    text_add_count(text, id);
}

static void write_submit(struct trace_writer *writer, const struct trace_event *event, size_t id)
{
    if (event->ready_at < writer->recorder->ring->began || event->ready_at > event->at)
        return;
    event_begin(writer, "i", TRACK_OF_SUBMITS, "submit");
    add_instant(writer, event->ready_at);
    args_begin(&writer->text, id);
    text_add(&writer->text, "}}");
}

static void add_unless_zero(struct text *text, const char *key, int64_t number)
{
    if (number != 0)
        text_add_number(text, key, number);
}

static void write_args(struct text *text, const struct trace_event *event, size_t id)
{
    args_begin(text, id);
    if (event->ready_at != 0 && event->ready_at <= event->at)
        add_time(text, "wait", event->at - event->ready_at);
    if (event->status != BOBBIN_OK)
        text_add_string(text, "status", status_word(event->status));
    add_unless_zero(text, "priority", event->priority);
    add_unless_zero(text, "sleeps", event->sleeps);
    add_unless_zero(text, "stalled", event->stalled_us);
    add_unless_zero(text, "group", event->group);
    add_unless_zero(text, "limit", event->limit);
    if (event->flags & TRACE_NESTED)
        add_flag(text, "nested", true);
    if (event->flags & TRACE_FORKED)
        add_flag(text, "forked", true);
}

static const char *kind_word(const struct trace_event *event)
{
    static const char *const words[] = {[TRACE_RUN] = UNNAMED_TASK,
                                        [TRACE_DROP] = "drop",
                                        [TRACE_REFUSAL] = "refuse",
                                        [TRACE_STEAL] = "steal",
                                        [TRACE_LOOP] = "loop",
                                        [TRACE_EDGE] = "dependency",
                                        [TRACE_BLOCK] = "blocked",
                                        [TRACE_THREAD_START] = "thread start",
                                        [TRACE_THREAD_EXIT] = "thread exit"};
    return words[event->kind];
}

/* NULL if it has none. */
static const char *task_name(const struct trace_writer *writer, const struct trace_event *event)
{
    return event->name != 0 ? writer->recorder->names->block + event->name : NULL;
}

static void write_span(struct trace_writer *writer, const struct trace_event *event, size_t id)
{
    struct text *text = &writer->text;
    const char *name = task_name(writer, event);
    event_begin(writer, "X", event->track, name ? name : kind_word(event));
    text_add_string(text, "cat", kind_word(event));
    add_instant(writer, event->at);
    add_time(text, "dur", event->duration);
    add_time(text, "tdur", event->cpu_time);
    write_args(text, event, id);
    text_add(text, "}}");
}

static void write_instant(struct trace_writer *writer, const struct trace_event *event, size_t id)
{
    const char *name = task_name(writer, event);
    event_begin(writer, "i", event->track, kind_word(event));
    add_instant(writer, event->at);
    write_args(&writer->text, event, id);
    if (name)
        text_add_string(&writer->text, "task", name);
    text_add(&writer->text, "}}");
}

/* One of two events that a viewer pairs by their `id`. It leaves the object open. */
static void write_half(struct trace_writer *writer, const char *phase,
                       const struct trace_event *pair, uint32_t track, int64_t at, uint64_t id)
{
    event_begin(writer, phase, track, kind_word(pair));
    text_add_string(&writer->text, "cat", kind_word(pair));
    add_instant(writer, at);
    text_add_number(&writer->text, "id", (int64_t)id);
}

/* A block may outlast the run that began it, so it is not a span of the same track. */
static void write_block(struct trace_writer *writer, const struct trace_event *block)
{
    write_half(writer, "b", block, block->track, block->at, block->track);
    text_add(&writer->text, "}");
    write_half(writer, "e", block, block->track, block->at + block->duration, block->track);
    text_add(&writer->text, "}");
}

static void write_arrow(void *subject, const struct trace_event *edge,
                        const struct trace_event *run)
{
    struct trace_writer *writer = subject;
    write_half(writer, "s", edge, edge->track, edge->at, ++writer->arrows);
    text_add(&writer->text, "}");
    write_half(writer, "f", edge, run->track, run->at, writer->arrows);
    text_add(&writer->text, ",\"bp\":\"e\"}");
}

static void write_event(struct trace_writer *writer, const struct trace_event *event, size_t id)
{
    write_submit(writer, event, id);
    switch (event->kind) {
    case TRACE_RUN:
    case TRACE_STEAL:
    case TRACE_LOOP:
    case TRACE_EDGE:
        write_span(writer, event, id);
        break;
    case TRACE_BLOCK:
        write_block(writer, event);
        break;
    default:
        write_instant(writer, event, id);
    }
}

int trace_file_write(struct recorder *recorder, int64_t ended)
{
    struct trace_writer writer = trace_writer_for(recorder);
    const struct trace_ring *ring = recorder->ring;
    write_header(&writer, recorder->pool_name, ended, ring->added);
    text_add(&writer.text, "},\n\"traceEvents\":[\n");
    write_labels(&writer);
    /* Latest first, as those matter most if a kill or a full disk cuts this short. */
    for (size_t id = trace_ring_length(ring); id > 0 && writer.text.error == 0; id--)
        write_event(&writer, trace_ring_at(ring, id - 1), id);
    edges_each(ring, write_arrow, &writer);
    text_add(&writer.text, "\n]}\n");
    text_flush(&writer.text);
    return writer.text.error;
}
