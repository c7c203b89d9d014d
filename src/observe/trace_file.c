#include "observe/trace_file.h"

#include "observe/text.h"

enum {
    TRACE_VERSION = 1,
    MICROSECOND_DECIMALS = 3
};

static void add_key(struct text *text, const char *key)
{
    text_add(text, ",\"");
    text_add(text, key);
    text_add(text, "\":");
}

static void add_number(struct text *text, const char *key, int64_t number)
{
    add_key(text, key);
    text_add_fixed(text, number, 0);
}

static void add_time(struct text *text, const char *key, int64_t nanoseconds)
{
    add_key(text, key);
    text_add_fixed(text, nanoseconds, MICROSECOND_DECIMALS);
}

static void add_string(struct text *text, const char *key, const char *string)
{
    add_key(text, key);
    text_add(text, "\"");
    text_add_escaped(text, string, true);
    text_add(text, "\"");
}

static void write_header(struct text *text, const struct trace_buffer *trace)
{
    static const char *const orders[] = {"fifo", "lifo", "priority", "any"};
    static const char *const policies[] = {"block", "abort", "caller-runs", "discard",
                                           "discard-oldest"};
    static const char *const growths[] = {"queue-first", "threads-first"};
    const bobbin_config *config = &trace->config;

    text_add(text, "{\"otherData\":{\"format\":\"bobbin-trace\"");
    add_number(text, "version", TRACE_VERSION);
    add_string(text, "pool", trace->pool_name);
    add_number(text, "cpus", trace->cpus);
    add_number(text, "threads", (int64_t)trace->threads);
    add_number(text, "core_threads", config->core_threads);
    add_number(text, "max_threads", config->max_threads);
    add_number(text, "queue_capacity",
               config->queue_capacity > PTRDIFF_MAX ? -1 : (int64_t)config->queue_capacity);
    add_time(text, "keep_alive", config->keep_alive);
    add_key(text, "core_timeout");
    text_add(text, config->core_timeout ? "true" : "false");
    add_string(text, "order", orders[config->order]);
    add_string(text, "policy", policies[config->policy]);
    add_string(text, "growth", growths[config->growth]);
    add_time(text, "duration", trace->ended - trace->began);
    add_number(text, "lost_events", (int64_t)trace->lost);
    text_add(text, "},\n\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\","
                   "\"args\":{\"name\":\"");
    text_add_escaped(text, trace->pool_name, true);
    text_add(text, "\"}}");
}

static void event_begin(struct text *text, const char *phase, uint32_t track, const char *name)
{
    text_add(text, ",\n{\"pid\":1");
    add_number(text, "tid", track);
    add_string(text, "ph", phase);
    add_string(text, "name", name);
}

static void write_track_names(struct text *text, const struct trace_buffer *trace)
{
    uint32_t last = TRACK_OF_SUBMITS;
    for (size_t i = 0; i < trace->length; i++) {
        if (trace->events[i].track > last && trace->events[i].track < FIRST_TRACK_OF_CALLERS)
            last = trace->events[i].track;
    }
    for (uint32_t track = TRACK_OF_SUBMITS; track <= last; track++) {
        event_begin(text, "M", track, "thread_name");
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

static void write_submit(struct text *text, const struct trace_buffer *trace,
                         const struct trace_event *event, size_t id)
{
    if (event->ready_at < trace->began || event->ready_at > event->at)
        return;
    event_begin(text, "i", TRACK_OF_SUBMITS, "submit");
    add_time(text, "ts", event->ready_at - trace->began);
    args_begin(text, id);
    text_add(text, "}}");
}

static void write_task_args(struct text *text, const struct trace_event *event, size_t id)
{
    args_begin(text, id);
    if (event->ready_at != 0 && event->ready_at <= event->at)
        add_time(text, "wait", event->at - event->ready_at);
    if (event->status != BOBBIN_OK)
        add_string(text, "status", status_word(event->status));
    if (event->priority != 0)
        add_number(text, "priority", event->priority);
}

static void write_span(struct text *text, const struct trace_buffer *trace,
                       const struct trace_event *event, size_t id)
{
    bool is_task = event->kind == TRACE_RUN;
    event_begin(text, "X", event->track, !is_task ? "steal" : event->name ? event->name : "task");
    add_string(text, "cat", is_task ? "task" : "steal");
    add_time(text, "ts", event->at - trace->began);
    add_time(text, "dur", event->duration);
    add_time(text, "tdur",
             event->usage.cpu_time < event->duration ? event->usage.cpu_time : event->duration);
    write_task_args(text, event, id);
    if (event->usage.sleeps != 0)
        add_number(text, "sleeps", event->usage.sleeps);
    if (event->usage.stalled_us != 0)
        add_number(text, "stalled", event->usage.stalled_us);
    text_add(text, event->nested ? ",\"nested\":true}}" : "}}");
}

static void write_instant(struct text *text, const struct trace_buffer *trace,
                          const struct trace_event *event, size_t id)
{
    static const char *const names[] = {[TRACE_DROP] = "drop",
                                        [TRACE_REFUSAL] = "refuse",
                                        [TRACE_EDGE] = "edge",
                                        [TRACE_BLOCK_BEGIN] = "block begin",
                                        [TRACE_BLOCK_END] = "block end",
                                        [TRACE_THREAD_START] = "thread start",
                                        [TRACE_THREAD_EXIT] = "thread exit"};
    event_begin(text, "i", event->track, names[event->kind]);
    add_time(text, "ts", event->at - trace->began);
    write_task_args(text, event, id);
    if (event->name)
        add_string(text, "task", event->name);
    text_add(text, "}}");
}

int trace_file_write(struct trace_buffer *trace)
{
    struct text text = {
        .bytes = trace->buffer, .capacity = sizeof trace->buffer, .file = trace->file};
    write_header(&text, trace);
    write_track_names(&text, trace);
    for (size_t i = 0; i < trace->length && text.error == 0; i++) {
        const struct trace_event *event = &trace->events[i];
        write_submit(&text, trace, event, i + 1);
        if (event->kind == TRACE_RUN || event->kind == TRACE_STEAL)
            write_span(&text, trace, event, i + 1);
        else
            write_instant(&text, trace, event, i + 1);
    }
    text_add(&text, "\n]}\n");
    text_flush(&text);
    return text.error;
}
