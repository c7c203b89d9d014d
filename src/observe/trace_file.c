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

static void write_header(struct text *text, const struct tape *tape)
{
    static const char *const orders[] = {"fifo", "lifo", "priority", "any"};
    static const char *const policies[] = {"block", "abort", "caller-runs", "discard",
                                           "discard-oldest"};
    static const char *const growths[] = {"queue-first", "threads-first"};
    const bobbin_config *config = &tape->config;

    text_add(text, "{\"otherData\":{\"format\":\"bobbin-trace\"");
    add_number(text, "version", TRACE_VERSION);
    add_string(text, "pool", tape->pool_name);
    add_number(text, "cpus", tape->cpus);
    add_number(text, "threads", (int64_t)tape->threads);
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
    add_time(text, "duration", tape->ended - tape->began);
    add_number(text, "lost_events", (int64_t)tape->lost);
    text_add(text, "},\n\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\","
                   "\"args\":{\"name\":\"");
    text_add_escaped(text, tape->pool_name, true);
    text_add(text, "\"}}");
}

static void event_begin(struct text *text, const char *phase, uint32_t lane, const char *name)
{
    text_add(text, ",\n{\"pid\":1");
    add_number(text, "tid", lane);
    add_string(text, "ph", phase);
    add_string(text, "name", name);
}

static void write_lane_names(struct text *text, const struct tape *tape)
{
    uint32_t last = LANE_OF_SUBMITS;
    for (size_t i = 0; i < tape->length; i++) {
        if (tape->entries[i].lane > last && tape->entries[i].lane < FIRST_LANE_OF_CALLERS)
            last = tape->entries[i].lane;
    }
    for (uint32_t lane = LANE_OF_SUBMITS; lane <= last; lane++) {
        event_begin(text, "M", lane, "thread_name");
        text_add(text, lane == LANE_OF_SUBMITS ? ",\"args\":{\"name\":\"submits"
                                               : ",\"args\":{\"name\":\"worker ");
        if (lane != LANE_OF_SUBMITS)
            text_add_count(text, lane - 1);
        text_add(text, "\"}}");
    }
}

static void args_begin(struct text *text, size_t id)
{
    text_add(text, ",\"args\":{\"id\":");
    text_add_count(text, id);
}

static void write_submit(struct text *text, const struct tape *tape, const struct entry *entry,
                         size_t id)
{
    if (entry->ready_at < tape->began || entry->ready_at > entry->at)
        return;
    event_begin(text, "i", LANE_OF_SUBMITS, "submit");
    add_time(text, "ts", entry->ready_at - tape->began);
    args_begin(text, id);
    text_add(text, "}}");
}

static void write_task_args(struct text *text, const struct entry *entry, size_t id)
{
    args_begin(text, id);
    if (entry->ready_at != 0 && entry->ready_at <= entry->at)
        add_time(text, "wait", entry->at - entry->ready_at);
    if (entry->status != BOBBIN_OK)
        add_string(text, "status", status_word(entry->status));
    if (entry->priority != 0)
        add_number(text, "priority", entry->priority);
}

static void write_span(struct text *text, const struct tape *tape, const struct entry *entry,
                       size_t id)
{
    bool is_task = entry->kind == ENTRY_RUN;
    event_begin(text, "X", entry->lane, !is_task ? "steal" : entry->name ? entry->name : "task");
    add_string(text, "cat", is_task ? "task" : "steal");
    add_time(text, "ts", entry->at - tape->began);
    add_time(text, "dur", entry->duration);
    add_time(text, "tdur",
             entry->usage.cpu_time < entry->duration ? entry->usage.cpu_time : entry->duration);
    write_task_args(text, entry, id);
    if (entry->usage.sleeps != 0)
        add_number(text, "sleeps", entry->usage.sleeps);
    if (entry->usage.stalled_us != 0)
        add_number(text, "stalled", entry->usage.stalled_us);
    text_add(text, entry->nested ? ",\"nested\":true}}" : "}}");
}

static void write_instant(struct text *text, const struct tape *tape, const struct entry *entry,
                          size_t id)
{
    static const char *const names[] = {[ENTRY_DROP] = "drop",
                                        [ENTRY_REFUSAL] = "refuse",
                                        [ENTRY_THREAD_START] = "thread start",
                                        [ENTRY_THREAD_EXIT] = "thread exit"};
    event_begin(text, "i", entry->lane, names[entry->kind]);
    add_time(text, "ts", entry->at - tape->began);
    write_task_args(text, entry, id);
    if (entry->name)
        add_string(text, "task", entry->name);
    text_add(text, "}}");
}

int trace_file_write(struct tape *tape)
{
    struct text text = {.bytes = tape->buffer, .capacity = sizeof tape->buffer, .file = tape->file};
    write_header(&text, tape);
    write_lane_names(&text, tape);
    for (size_t i = 0; i < tape->length && text.error == 0; i++) {
        const struct entry *entry = &tape->entries[i];
        write_submit(&text, tape, entry, i + 1);
        if (entry->kind == ENTRY_RUN || entry->kind == ENTRY_STEAL)
            write_span(&text, tape, entry, i + 1);
        else
            write_instant(&text, tape, entry, i + 1);
    }
    text_add(&text, "\n]}\n");
    text_flush(&text);
    return text.error;
}
