#include "model/breakdown.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* How many times longer a slow task is than a quick one, at least. */
    SLOW_FACTOR = 4
};

/* Less is what it can take to wake a thread. */
#define NOTABLE_WAIT_S 0.001

double name_mean_wait_s(const name_totals *tasks)
{
    return tasks->timed > 0 ? seconds_of(tasks->wait / (double)tasks->timed) : 0;
}

double name_mean_duration_s(const name_totals *tasks)
{
    return seconds_of(tasks->duration / (double)tasks->ran);
}

double name_blocked_share(const name_totals *tasks)
{
    return tasks->duration > 0 ? tasks->blocked / tasks->duration : 0;
}

static void add_to(name_totals *sum, name_totals part)
{
    sum->ran += part.ran;
    sum->timed += part.timed;
    sum->wait += part.wait;
    sum->duration += part.duration;
    sum->blocked += part.blocked;
}

static name_totals totals_of(const recorded *entry)
{
    bool is_timed = entry->wait != UNKNOWN_WAIT;
    return (name_totals){.ran = 1,
                         .timed = is_timed,
                         .wait = is_timed ? (double)entry->wait : 0,
                         .duration = (double)entry->duration,
                         .blocked = (double)recorded_blocked(entry)};
}

typedef struct {
    name_totals totals;
    const char *text;
} candidate;

/* Ties go by the text, so that the order of a trace's events does not matter. */
static int by_most_time(const void *first, const void *second)
{
    const candidate *one = first, *other = second;
    double lead =
        one->totals.wait + one->totals.duration - other->totals.wait - other->totals.duration;
    return lead != 0 ? (lead < 0) - (lead > 0) : strcmp(one->text, other->text);
}

static bool add_up_names(const recording *past, breakdown *result)
{
    candidate *all = malloc(past->name_count * sizeof *all);
    if (!all)
        return false;
    for (uint32_t name = 0; name < past->name_count; name++)
        all[name] = (candidate){{.name = name}, past->names[name]};
    for (const recorded *entry = past->entries; entry < past->entries + past->count; entry++) {
        if (entry->kind == RECORDED_RUN)
            add_to(&all[entry->name].totals, totals_of(entry));
    }
    qsort(all, past->name_count, sizeof *all, by_most_time);
    name_totals others = {.name = OTHER_NAMES};
    for (size_t i = 0; i < past->name_count; i++) {
        if (result->count == MOST_NAMES)
            add_to(&others, all[i].totals);
        else if (all[i].totals.ran > 0)
            result->names[result->count++] = all[i].totals;
    }
    if (others.ran > 0)
        result->names[result->count++] = others;
    free(all);
    return true;
}

/* A stretch of time in which some task of one name was waiting. */
typedef struct {
    int64_t start, end;
    int64_t later; /* the lengths of all later stretches */
} stretch;

/* The latest first. Returns how many. */
static size_t list_stretches(const recording *past, uint32_t name, stretch *list)
{
    size_t count = 0;
    for (size_t i = past->count; i-- > 0;) {
        const recorded *entry = &past->entries[i];
        if (entry->kind != RECORDED_RUN || entry->name != name || entry->wait <= 0)
            continue;
        stretch *last = count > 0 ? &list[count - 1] : NULL;
        int64_t start = recorded_arrival(entry);
        if (!last || entry->at < last->start)
            list[count++] =
                (stretch){start, entry->at, last ? last->later + last->end - last->start : 0};
        else if (start < last->start)
            last->start = start;
    }
    return count;
}

/* How much of the stretches lies after `time`. */
static int64_t length_after(const stretch *list, size_t count, int64_t time)
{
    size_t ending_later = 0;
    while (ending_later < count) {
        size_t middle = ending_later + (count - ending_later) / 2;
        if (list[middle].end > time)
            ending_later = middle + 1;
        else
            count = middle;
    }
    if (ending_later == 0)
        return 0;
    const stretch *first = &list[ending_later - 1];
    return first->later + first->end - (time > first->start ? time : first->start);
}

static size_t place_of(const breakdown *result, uint32_t name)
{
    size_t place = 0;
    while (place + 1 < result->count && result->names[place].name != name)
        place++;
    return place;
}

static bool is_slower(const name_totals *one, const name_totals *other)
{
    return one->name != OTHER_NAMES &&
           name_mean_duration_s(one) > SLOW_FACTOR * name_mean_duration_s(other);
}

/* Whether slower tasks had most of the threads' time while those of `names[quick]` waited. */
static bool find_slow(const recording *past, breakdown *result, size_t quick, stretch *list)
{
    size_t count = list_stretches(past, result->names[quick].name, list);
    double held[MOST_NAMES + 1] = {0}, by_all = 0, by_slower = 0, most = 0;
    for (const recorded *entry = past->entries; entry < past->entries + past->count; entry++) {
        if (entry->kind == RECORDED_RUN && !entry->nested)
            held[place_of(result, entry->name)] +=
                (double)(length_after(list, count, entry->at) -
                         length_after(list, count, entry->at + entry->duration));
    }
    for (size_t i = 0; i < result->count; i++) {
        by_all += held[i];
        if (!is_slower(&result->names[i], &result->names[quick]))
            continue;
        by_slower += held[i];
        result->slow = held[i] > most ? i : result->slow;
        most = held[i] > most ? held[i] : most;
    }
    result->quick = quick;
    return by_slower > by_all / 2;
}

static bool may_be_held_up(const breakdown *result, const name_totals *tasks)
{
    bool has_slower = false;
    for (size_t i = 0; i < result->count; i++)
        has_slower |= is_slower(&result->names[i], tasks);
    return has_slower && tasks->name != OTHER_NAMES &&
           name_mean_wait_s(tasks) > name_mean_duration_s(tasks) + NOTABLE_WAIT_S;
}

bool breakdown_of(const recording *past, breakdown *result)
{
    *result = (breakdown){0};
    if (!add_up_names(past, result))
        return false;
    for (size_t i = 0; i < result->count && !result->has_hold_up; i++) {
        if (!may_be_held_up(result, &result->names[i]))
            continue;
        stretch *list = malloc((size_t)result->names[i].ran * sizeof *list);
        if (!list)
            return false;
        result->has_hold_up = find_slow(past, result, i, list);
        free(list);
    }
    return true;
}
