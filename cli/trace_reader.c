#include "cli/trace_reader.h"

#include "cli/json_file.h"
#include "cli/ring_reader.h"
#include "cli/trace_fields.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 64
};

typedef enum {
    IN_UNKNOWN,
    IN_FILE,
    IN_TRACE,
    IN_HEADER,
    IN_EVENTS,
    IN_EVENT,
    IN_ARGS
} place;

typedef struct {
    const char *text;
    uint32_t index;
} known_name;

typedef struct {
    recording *past;
    sentence *error;
    /* The first bad event. It waits for the header, which may come last and explain it. */
    sentence damage;
    uint64_t tokens, events, runs; /* or loops */
    place path[DEEPEST];
    size_t depth;
    /* What the last key announced, for a container or for a plain value. */
    place next_place;
    field_id next_field;
    trace_fields fields;
    void *names; /* a tsearch tree of known_name */
} reader;

static bool out_of_memory(const reader *input)
{
    return fail(input->error, "there is no memory for it");
}

static int by_text(const void *one, const void *other)
{
    return strcmp(((const known_name *)one)->text, ((const known_name *)other)->text);
}

static bool index_name(reader *input, const char *text, uint32_t *index)
{
    recording *past = input->past;
    known_name *const *found = tfind(&(known_name){.text = text}, &input->names, by_text);
    *index = found ? (*found)->index : (uint32_t)past->name_count;
    if (found)
        return true;
    known_name *name = recording_add_name(past, text) ? malloc(sizeof *name) : NULL;
    if (!name)
        return false;
    *name = (known_name){past->names[*index], *index};
    if (tsearch(name, &input->names, by_text))
        return true;
    free(name);
    return false;
}

/* Each node of the tree, and so its root, starts with a pointer to its element. */
static void forget_names(reader *input)
{
    while (input->names) {
        known_name *name = *(known_name **)input->names;
        tdelete(name, &input->names, by_text);
        free(name);
    }
}

static bool add_entry(void *context, recorded *entry, const char *name)
{
    reader *input = context;
    if (input->past->count == MOST_RECORDED)
        return fail(input->error, "it has more than the limit of %s; record a shorter trace",
                    format_amount(MOST_RECORDED, "task").text);
    input->runs += entry->kind == RECORDED_RUN || entry->kind == RECORDED_LOOP;
    return (index_name(input, name, &entry->name) && recording_add(input->past, entry)) ||
           out_of_memory(input);
}

static bool end_event(reader *input)
{
    input->events++;
    if (input->damage.text[0] || !fields_are_entry(&input->fields))
        return true;
    recorded entry;
    sentence cause;
    if (!fields_to_entry(&input->fields, &entry, &cause)) {
        input->damage =
            sentence_of("in event %s, %s", format_count(input->events).text, cause.text);
        return true;
    }
    return add_entry(input, &entry, fields_get(&input->fields, FIELD_NAME));
}

static bool spells(const char *key, const unsigned char *text, size_t length)
{
    return length > 0 && key[0] == (char)text[0] && strlen(key) == length &&
           memcmp(key, text, length) == 0;
}

static field_id field_among(field_id first, field_id end, const unsigned char *key, size_t length)
{
    for (field_id id = first; id < end; id++) {
        if (spells(field_keys[id], key, length))
            return id;
    }
    return FIELD_COUNT;
}

/* Every token ends what the key before it announced. Returns where the token is. */
static place take_token(reader *input)
{
    input->tokens++;
    input->next_place = IN_UNKNOWN;
    input->next_field = FIELD_COUNT;
    return input->path[input->depth];
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    reader *input = context;
    place here = take_token(input);
    if (here == IN_TRACE && spells("otherData", key, length))
        input->next_place = IN_HEADER;
    else if (here == IN_TRACE && spells("traceEvents", key, length))
        input->next_place = IN_EVENTS;
    else if (here == IN_EVENT && spells("args", key, length))
        input->next_place = IN_ARGS;
    else if (here == IN_EVENT)
        input->next_field = field_among(FIELD_PH, FIELD_WAIT, key, length);
    else if (here == IN_ARGS)
        input->next_field = field_among(FIELD_WAIT, FIELD_FORMAT, key, length);
    else if (here == IN_HEADER)
        input->next_field = field_among(FIELD_FORMAT, FIELD_COUNT, key, length);
    return true;
}

static int on_value(void *context, const char *text, size_t length)
{
    reader *input = context;
    field_id id = input->next_field;
    take_token(input);
    return id == FIELD_COUNT || fields_set(&input->fields, id, text, length) ||
           out_of_memory(input);
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    return on_value(context, (const char *)text, length);
}

static int on_boolean(void *context, int value)
{
    const char *text = value ? "true" : "false";
    return on_value(context, text, strlen(text));
}

static int on_null(void *context)
{
    take_token(context);
    return true;
}

static bool enter(reader *input, place inner)
{
    if (input->depth + 1 == DEEPEST)
        return fail(input->error, "it is nested too deeply to be a Bobbin trace");
    input->path[++input->depth] = inner;
    return true;
}

static int on_object(void *context)
{
    reader *input = context;
    place announced = input->next_place;
    place here = take_token(input);
    if (here != IN_EVENTS)
        return enter(input, here == IN_FILE ? IN_TRACE : announced);
    input->fields.present &= ~UINT64_C(0) << FIELD_FORMAT;
    return enter(input, IN_EVENT);
}

static int on_array(void *context)
{
    reader *input = context;
    place announced = input->next_place;
    if (take_token(input) == IN_FILE)
        return fields_check_format(&input->fields, input->error);
    return enter(input, announced == IN_EVENTS ? IN_EVENTS : IN_UNKNOWN);
}

static int on_end(void *context)
{
    reader *input = context;
    place ended = take_token(input);
    input->depth--;
    if (ended != IN_HEADER)
        return ended != IN_EVENT || end_event(input);
    if (!fields_check_format(&input->fields, input->error))
        return false;
    /* What follows is not JSON, so this stops the parser, with no error. */
    input->past->is_unfinished = fields_are_of_ring(&input->fields);
    return !input->past->is_unfinished;
}

static bool read_ring(reader *input, const char *path)
{
    ring_request request = {.path = path, .add = add_entry, .context = input};
    if (!fields_to_ring(&input->fields, &request.events, &request.epoch, &input->damage))
        return fail(input->error, "it is damaged: %s", input->damage.text);
    return ring_read(&request, input->error);
}

/* Times count from the start, or from the first entry if the start was lost. */
static void move_origin(recording *past, int64_t start)
{
    bool lost_start = past->lost_earliest && (past->lost_events > 0 || past->is_cut_short);
    int64_t origin = lost_start ? past->entries[0].at : start;
    for (size_t i = 0; i < past->count; i++)
        past->entries[i].at -= origin;
}

static bool end_trace(reader *input)
{
    recording *past = input->past;
    int64_t start = 0;
    if (!fields_check_format(&input->fields, input->error))
        return false;
    if (input->damage.text[0] || !fields_to_header(&input->fields, past, &start, &input->damage))
        return fail(input->error, "it is damaged: %s", input->damage.text);
    if (input->runs == 0)
        return fail(input->error, "it has no tasks: none ran to its end while the pool was traced");
    recording_sort(past);
    move_origin(past, start);
    past->pool_name = strdup(fields_get(&input->fields, FIELD_POOL));
    return past->pool_name || out_of_memory(input);
}

bool trace_read(const char *path, recording *past, sentence *error)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_value,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    sentence cause = {""};
    reader input = {.past = past, .error = &cause, .path = {IN_FILE}, .next_field = FIELD_COUNT};
    *past = (recording){0};
    bool whole = json_file_read(path, (json_listener){&callbacks, &input, &input.tokens},
                                &past->is_cut_short, &cause);
    if (past->is_unfinished)
        whole = read_ring(&input, path);
    /* From version 2 on, the latest events come first. */
    else if (past->is_cut_short)
        whole = input.runs > 0 && fields_keep_latest(&input.fields);
    whole = whole && end_trace(&input);
    forget_names(&input);
    fields_free(&input.fields);
    return whole || fail(error, "cannot read %s: %s", format_path(path).text, cause.text);
}
