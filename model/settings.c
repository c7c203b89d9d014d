/* Setting parameters, within their limits. */
#include "model/parameters.h"
#include "policy/policy.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#define PRESET_KEEP_ALIVE BOBBIN_SEC(60)
#define STEALING_CAPACITY 65536
#define LEAST_RATE 1e-6
#define MOST_RATE 1e8
#define MOST_VARIATION 100
#define MOST_SEED UINT64_C(1000000000000000)

settings settings_default(void)
{
    return (settings){.pool = {.core_threads = 2,
                               .max_threads = 4,
                               .queue_capacity = 3,
                               .keep_alive = 3 * TICK,
                               .policy = BOBBIN_POLICY_ABORT},
                      .load = {.service = 4 * TICK, .variation = 1, .priorities = 3, .seed = 1}};
}

static void apply_preset(settings *all, preset_id preset)
{
    bobbin_config *pool = &all->pool;
    if (preset == PRESET_CACHED) {
        pool->core_threads = 0;
        pool->max_threads = UINT_MAX;
        pool->queue_capacity = 0;
    } else {
        if (preset == PRESET_SINGLE || pool->core_threads == 0)
            pool->core_threads = 1;
        pool->max_threads = pool->core_threads;
        pool->queue_capacity = preset == PRESET_STEALING ? STEALING_CAPACITY : BOBBIN_UNBOUNDED;
    }
    if (preset == PRESET_STEALING)
        pool->order = BOBBIN_ANY_ORDER;
    else if (!is_given(all, PARAMETER_ORDER))
        pool->order = BOBBIN_FIFO;
    pool->keep_alive = PRESET_KEEP_ALIVE;
    all->given &= ~(1U << PARAMETER_CORE | 1U << PARAMETER_MAX);
}

static void store_choice(settings *all, parameter_id id, unsigned index)
{
    switch (id) {
    case PARAMETER_PRESET:
        apply_preset(all, index);
        break;
    case PARAMETER_CORE_TIMEOUT:
        all->pool.core_timeout = index;
        break;
    case PARAMETER_POLICY:
        all->pool.policy = index;
        break;
    case PARAMETER_ORDER:
        all->pool.order = index;
        break;
    case PARAMETER_GROWTH:
        all->pool.growth = index;
        break;
    case PARAMETER_WAKE:
        all->wake = index;
        break;
    case PARAMETER_PRESTART:
        all->prestart = index;
        break;
    default:
        all->load.distribution = index;
    }
}

static bool parse_unsigned(const char *name, const char *text, unsigned least, unsigned most,
                           unsigned *value, sentence *error)
{
    uint64_t count = *value;
    bool valid = parse_count(name, text, least, most, &count, error);
    *value = (unsigned)count;
    return valid;
}

/* Leaves `*limit` as it is for "unbounded". */
static bool parse_limit(const char *name, const char *text, unsigned least, unsigned most,
                        uint64_t *limit, sentence *error)
{
    return strcmp(text, "unbounded") == 0 || parse_count(name, text, least, most, limit, error);
}

static bool set_core(settings *all, const char *name, const char *text, sentence *error)
{
    bobbin_config *pool = &all->pool;
    bool is_fixed = pool->core_threads == pool->max_threads;
    if (!parse_unsigned(name, text, 0, MOST_THREADS, &pool->core_threads, error))
        return false;
    bool max_follows = is_fixed ? pool->core_threads > 0 : pool->core_threads > pool->max_threads;
    if (max_follows && !is_given(all, PARAMETER_MAX))
        pool->max_threads = pool->core_threads;
    return true;
}

static bool set_max(settings *all, const char *name, const char *text, sentence *error)
{
    uint64_t max = UINT_MAX;
    if (!parse_limit(name, text, 1, MOST_THREADS, &max, error))
        return false;
    bobbin_config *pool = &all->pool;
    bool stays_fixed = pool->core_threads == pool->max_threads && max != UINT_MAX;
    pool->max_threads = (unsigned)max;
    if (!is_given(all, PARAMETER_CORE) && (stays_fixed || pool->core_threads > max))
        pool->core_threads = pool->max_threads;
    return true;
}

static bool set_queue(settings *all, const char *name, const char *text, sentence *error)
{
    uint64_t capacity = BOBBIN_UNBOUNDED;
    bool valid = parse_limit(name, text, 0, MOST_TASKS, &capacity, error);
    all->pool.queue_capacity = (size_t)capacity;
    return valid;
}

static bool set_length(settings *all, parameter_id id, const char *text, sentence *error)
{
    if (!is_given(all, PARAMETER_DISTRIBUTION))
        all->load.distribution = id == PARAMETER_SERVICE ? SERVICE_EXPONENTIAL : SERVICE_FIXED;
    return parse_ticks(parameter_at(id)->name, text, &all->load.service, &all->style, error);
}

/* It may spoil `all` if it fails. */
static bool set_quantity(settings *all, parameter_id id, const char *text, sentence *error)
{
    const char *name = parameter_at(id)->name;
    workload *load = &all->load;
    switch (id) {
    case PARAMETER_CORE:
        return set_core(all, name, text, error);
    case PARAMETER_MAX:
        return set_max(all, name, text, error);
    case PARAMETER_QUEUE:
        return set_queue(all, name, text, error);
    case PARAMETER_KEEP_ALIVE:
        all->pool.keep_alive = BOBBIN_FOREVER;
        return strcmp(text, "forever") == 0 ||
               parse_ticks(name, text, &all->pool.keep_alive, &all->style, error);
    case PARAMETER_BURST:
        return parse_count(name, text, 0, MOST_TASKS, &load->burst, error);
    case PARAMETER_EVERY:
        return parse_ticks(name, text, &load->every, &all->style, error);
    case PARAMETER_RATE:
        all->style = IN_UNITS;
        return parse_number(name, text, LEAST_RATE, MOST_RATE, &load->rate, error);
    case PARAMETER_TASKS:
        return parse_count(name, text, 1, MOST_TASKS, &load->tasks, error);
    case PARAMETER_VARIATION:
        return parse_number(name, text, 0, MOST_VARIATION, &load->variation, error);
    case PARAMETER_PRIORITIES:
        return parse_unsigned(name, text, 1, PRIORITY_LEVELS, &load->priorities, error);
    case PARAMETER_SEED:
        return parse_count(name, text, 0, MOST_SEED, &load->seed, error);
    default:
        return set_length(all, id, text, error);
    }
}

bool settings_set(settings *all, const char *name, const char *text, sentence *error)
{
    parameter_id id = parameter_id_of(name);
    const parameter *about = parameter_at(id);
    if (!about)
        return fail(error, "there is no parameter %s", format_quoted(name).text);
    settings changed = *all;
    unsigned index = 0;
    if (about->choices ? !parse_choice(name, text, about->choices, &index, error)
                       : !set_quantity(&changed, id, text, error))
        return false;
    if (about->choices)
        store_choice(&changed, id, index);
    changed.given |= 1U << id;
    *all = changed;
    return true;
}

static bool set_pair(settings *all, const char *start, size_t length, sentence *error)
{
    sentence pair = sentence_of("%.*s", (int)length, start);
    char *equals = strchr(pair.text, '=');
    if (!equals || length >= sizeof pair.text)
        return fail(error, "expected NAME=VALUE, not %s", format_quoted(pair.text).text);
    *equals = '\0';
    return settings_set(all, pair.text, equals + 1, error);
}

/* A comma before a digit is part of a number, as in "queue=1,000". */
static size_t length_of_pair(const char *list)
{
    size_t length = strcspn(list, ",");
    while (list[length] && isdigit((unsigned char)list[length + 1]))
        length += 1 + strcspn(&list[length + 1], ",");
    return length;
}

bool settings_set_list(settings *all, const char *list, sentence *error)
{
    settings changed = *all;
    while (*list) {
        size_t length = length_of_pair(list);
        if (!set_pair(&changed, list, length, error))
            return false;
        list += length + (list[length] == ',');
    }
    *all = changed;
    return true;
}

/* The library names its fields: "core_threads" is "core" here, and "keep_alive" is "keep-alive". */
static sentence with_parameter_names(const char *fault)
{
    sentence plain = {""};
    while (*fault) {
        bool is_suffix = strncmp(fault, "_threads", strlen("_threads")) == 0;
        if (!is_suffix)
            sentence_add(&plain, "%c", *fault == '_' ? '-' : *fault);
        fault += is_suffix ? strlen("_threads") : 1;
    }
    return plain;
}

bool settings_check(const settings *all, sentence *error)
{
    const bobbin_config *pool = &all->pool;
    const workload *load = &all->load;
    const char *fault = policy_config_error(pool);
    if (fault)
        return fail(error, "%s (core %u, max %s, keep-alive %s)", with_parameter_names(fault).text,
                    pool->core_threads, settings_get(all, "max").text,
                    settings_get(all, "keep-alive").text);
    if (load->rate > 0 && (load->burst > 0 || load->every > 0))
        return fail(error, "rate cannot go with %s: tasks arrive at random or in bursts, not both",
                    load->burst > 0 ? "burst" : "every");
    if (load->every > 0 && load->tasks == 0)
        return fail(error, "every needs tasks, to say when the bursts stop");
    return true;
}
