#include "cli/trace_fields.h"

#include "model/parse.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MICROSECOND ((double)BOBBIN_US(1))
/* Three years. */
#define LATEST_MICROSECOND 1e14

enum {
    NEWEST_VERSION = 2
};

const char *const field_keys[FIELD_COUNT] = {
    [FIELD_PH] = "ph",
    [FIELD_NAME] = "name",
    [FIELD_TS] = "ts",
    [FIELD_TID] = "tid",
    [FIELD_CAT] = "cat",
    [FIELD_DUR] = "dur",
    [FIELD_TDUR] = "tdur",
    [FIELD_WAIT] = "wait",
    [FIELD_SLEEPS] = "sleeps",
    [FIELD_STALLED] = "stalled",
    [FIELD_STATUS] = "status",
    [FIELD_PRIORITY] = "priority",
    [FIELD_NESTED] = "nested",
    [FIELD_FORKED] = "forked",
    [FIELD_GROUP] = "group",
    [FIELD_LIMIT] = "limit",
    [FIELD_FORMAT] = "format",
    [FIELD_VERSION] = "version",
    [FIELD_POOL] = "pool",
    [FIELD_CPUS] = "cpus",
    [FIELD_CORE_THREADS] = "core_threads",
    [FIELD_MAX_THREADS] = "max_threads",
    [FIELD_QUEUE_CAPACITY] = "queue_capacity",
    [FIELD_KEEP_ALIVE] = "keep_alive",
    [FIELD_CORE_TIMEOUT] = "core_timeout",
    [FIELD_ORDER] = "order",
    [FIELD_POLICY] = "policy",
    [FIELD_GROWTH] = "growth",
    [FIELD_DURATION] = "duration",
    [FIELD_LOST_EVENTS] = "lost_events",
    [FIELD_START] = "start",
    [FIELD_RING_EVENTS] = "ring_events",
    [FIELD_RING_EPOCH] = "ring_epoch",
};

bool fields_set(trace_fields *fields, field_id id, const char *text, size_t length)
{
    if (length >= fields->values[id].capacity) {
        char *larger = realloc(fields->values[id].text, length + 1);
        if (!larger)
            return false;
        fields->values[id].text = larger;
        fields->values[id].capacity = length + 1;
    }
    memcpy(fields->values[id].text, text, length);
    fields->values[id].text[length] = '\0';
    fields->present |= UINT64_C(1) << id;
    return true;
}

static bool has(const trace_fields *fields, field_id id)
{
    return fields->present >> id & 1;
}

const char *fields_get(const trace_fields *fields, field_id id)
{
    return has(fields, id) ? fields->values[id].text : "";
}

void fields_free(trace_fields *fields)
{
    for (field_id id = 0; id < FIELD_COUNT; id++)
        free(fields->values[id].text);
}

static bool is(const trace_fields *fields, field_id id, const char *text)
{
    return strcmp(fields_get(fields, id), text) == 0;
}

/* Reads values one after another, and remembers the first that was wrong. */
typedef struct {
    const trace_fields *fields;
    sentence *error;
    bool sound;
} reading;

static bool require(reading *from, field_id id)
{
    from->sound = from->sound &&
                  (has(from->fields, id) || fail(from->error, "%s is missing", field_keys[id]));
    return from->sound;
}

static double number(reading *from, field_id id, double least, double most)
{
    double value = 0;
    from->sound = require(from, id) && parse_number(field_keys[id], fields_get(from->fields, id),
                                                    least, most, &value, from->error);
    return value;
}

static double optional_number(reading *from, field_id id, double least, double most)
{
    return has(from->fields, id) ? number(from, id, least, most) : 0;
}

static int64_t instant(reading *from, field_id id)
{
    return llround(number(from, id, -LATEST_MICROSECOND, LATEST_MICROSECOND) * MICROSECOND);
}

static int64_t span(reading *from, field_id id)
{
    return llround(number(from, id, 0, LATEST_MICROSECOND) * MICROSECOND);
}

static unsigned choice(reading *from, field_id id)
{
    const char *key = field_keys[id];
    unsigned index = 0;
    from->sound =
        require(from, id) && parse_choice(key, fields_get(from->fields, id),
                                          parameter_named(key)->choices, &index, from->error);
    return index;
}

bool fields_check_format(const trace_fields *fields, sentence *error)
{
    if (!is(fields, FIELD_FORMAT, "bobbin-trace"))
        return fail(error, "it is JSON, but not a Bobbin trace; record one with BOBBIN_TRACE=file");
    reading from = {fields, error, true};
    double version = number(&from, FIELD_VERSION, 1, INFINITY);
    if (version > NEWEST_VERSION)
        return fail(error, "it is a version %g trace, and this bobbin reads up to %d; upgrade it",
                    version, NEWEST_VERSION);
    return from.sound;
}

bool fields_keep_latest(const trace_fields *fields)
{
    return strtod(fields_get(fields, FIELD_VERSION), NULL) >= 2;
}

static void read_pool(reading *from, bobbin_config *pool)
{
    double capacity = number(from, FIELD_QUEUE_CAPACITY, -1, 0x1p63);
    double keep_alive = number(from, FIELD_KEEP_ALIVE, 0, INFINITY) * MICROSECOND;
    pool->queue_capacity =
        capacity < 0 || capacity >= (double)SIZE_MAX ? BOBBIN_UNBOUNDED : (size_t)capacity;
    pool->keep_alive = keep_alive > (double)LONGEST_DURATION ? BOBBIN_FOREVER : llround(keep_alive);
    pool->core_threads = (unsigned)number(from, FIELD_CORE_THREADS, 0, UINT_MAX);
    pool->max_threads = (unsigned)number(from, FIELD_MAX_THREADS, 1, UINT_MAX);
    pool->core_timeout = is(from->fields, FIELD_CORE_TIMEOUT, "true");
    pool->order = (bobbin_order)choice(from, FIELD_ORDER);
    pool->policy = (bobbin_policy)choice(from, FIELD_POLICY);
    pool->growth = (bobbin_growth)choice(from, FIELD_GROWTH);
}

bool fields_to_header(const trace_fields *fields, recording *past, int64_t *start, sentence *error)
{
    reading from = {fields, error, true};
    past->lost_earliest = fields_keep_latest(fields);
    *start = has(fields, FIELD_START) ? instant(&from, FIELD_START) : 0;
    past->settings = settings_default();
    past->settings.style = IN_UNITS;
    read_pool(&from, &past->settings.pool);
    past->cpus = (unsigned)number(&from, FIELD_CPUS, 1, MOST_THREADS);
    past->duration = span(&from, FIELD_DURATION);
    past->lost_events = (uint64_t)number(&from, FIELD_LOST_EVENTS, 0, 0x1p62);
    return from.sound && settings_check(&past->settings, error);
}

bool fields_are_of_ring(const trace_fields *fields)
{
    return has(fields, FIELD_RING_EVENTS);
}

bool fields_to_ring(const trace_fields *fields, uint64_t *events, int64_t *epoch, sentence *error)
{
    reading from = {fields, error, true};
    *events = (uint64_t)number(&from, FIELD_RING_EVENTS, 0, 0x1p62);
    *epoch = (int64_t)number(&from, FIELD_RING_EPOCH, 0, 0x1p62);
    return from.sound;
}

bool fields_are_entry(const trace_fields *fields)
{
    if (is(fields, FIELD_PH, "X"))
        return is(fields, FIELD_CAT, "task") || is(fields, FIELD_CAT, "steal") ||
               is(fields, FIELD_CAT, "loop");
    return is(fields, FIELD_PH, "i") &&
           (is(fields, FIELD_NAME, "drop") || is(fields, FIELD_NAME, "refuse"));
}

static recorded_kind kind_of(const trace_fields *fields)
{
    if (is(fields, FIELD_PH, "X"))
        return is(fields, FIELD_CAT, "task")   ? RECORDED_RUN
               : is(fields, FIELD_CAT, "loop") ? RECORDED_LOOP
                                               : RECORDED_STEAL;
    if (is(fields, FIELD_STATUS, "cancelled") || is(fields, FIELD_STATUS, "shutdown") ||
        is(fields, FIELD_STATUS, "skipped") || is(fields, FIELD_STATUS, "invalid"))
        return RECORDED_UNWANTED;
    return is(fields, FIELD_NAME, "refuse") ? RECORDED_REFUSAL : RECORDED_LOSS;
}

/* The clocks are read one after another, so a part can come out longer than the whole. */
static int64_t part_of(int64_t whole, int64_t part)
{
    return part < whole ? part : whole;
}

bool fields_to_entry(const trace_fields *fields, recorded *entry, sentence *error)
{
    reading from = {fields, error, true};
    *entry = (recorded){.kind = (uint8_t)kind_of(fields), .at = instant(&from, FIELD_TS)};
    entry->wait = has(fields, FIELD_WAIT) ? span(&from, FIELD_WAIT) : UNKNOWN_WAIT;
    entry->priority = (int)optional_number(&from, FIELD_PRIORITY, INT_MIN, INT_MAX);
    if (!is(fields, FIELD_PH, "X"))
        return from.sound;
    entry->lane = (uint32_t)number(&from, FIELD_TID, 1, UINT32_MAX);
    entry->duration = span(&from, FIELD_DUR);
    entry->cpu_time = part_of(entry->duration, span(&from, FIELD_TDUR));
    if (has(fields, FIELD_STALLED))
        entry->stalled = part_of(entry->duration - entry->cpu_time, span(&from, FIELD_STALLED));
    entry->slept = optional_number(&from, FIELD_SLEEPS, 0, INFINITY) > 0;
    entry->nested = is(fields, FIELD_NESTED, "true");
    entry->forked = is(fields, FIELD_FORKED, "true");
    entry->group = (uint32_t)optional_number(&from, FIELD_GROUP, 0, UINT32_MAX);
    entry->limit = (uint16_t)optional_number(&from, FIELD_LIMIT, 0, UINT16_MAX);
    return from.sound;
}
