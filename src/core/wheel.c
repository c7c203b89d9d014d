#include "core/wheel.h"

#include <string.h>

/* A model checker asks for fewer. */
#ifndef WHEEL_FALLS_PER_CALL
#define WHEEL_FALLS_PER_CALL 1024
#endif

void wheel_init(struct wheel *wheel, int64_t now)
{
    wheel->time = now;
    wheel->count = 0;
    list_init(&wheel->falling);
    memset(wheel->occupied, 0, sizeof wheel->occupied);
}

static uint64_t bucket_bit(size_t index)
{
    return UINT64_C(1) << (index % WHEEL_BUCKETS);
}

static bool bucket_is_occupied(const struct wheel *wheel, size_t index)
{
    return wheel->occupied[index / WHEEL_BUCKETS] & bucket_bit(index);
}

static void bucket_vacate(struct wheel *wheel, size_t index)
{
    wheel->occupied[index / WHEEL_BUCKETS] &= ~bucket_bit(index);
}

static void wheel_place(struct wheel *wheel, struct timer *timer)
{
    int64_t at = timer->at > wheel->time ? timer->at : wheel->time;
    uint64_t difference = (uint64_t)(at ^ wheel->time) | 1;
    size_t level = highest_bit(difference) / WHEEL_DIGIT_BITS;
    size_t digit = (size_t)(at >> (level * WHEEL_DIGIT_BITS)) % WHEEL_BUCKETS;
    size_t index = level * WHEEL_BUCKETS + digit;

    struct bucket *bucket = &wheel->buckets[index];
    if (!bucket_is_occupied(wheel, index)) {
        wheel->occupied[level] |= bucket_bit(index);
        list_init(&bucket->timers);
        bucket->earliest = at;
    }
    if (at < bucket->earliest)
        bucket->earliest = at;
    list_append(&bucket->timers, &timer->link);
}

void wheel_add(struct wheel *wheel, struct timer *timer)
{
    if (list_is_empty(&wheel->falling))
        wheel_place(wheel, timer);
    else
        list_append(&wheel->falling, &timer->link);
    wheel->count++;
}

void wheel_remove(struct wheel *wheel, struct timer *timer)
{
    /* The last timer of a bucket has the bucket on both sides. */
    if (timer->link.next == timer->link.prev && timer->link.next != &wheel->falling)
        bucket_vacate(wheel, (size_t)(CONTAINER_OF(timer->link.next, struct bucket, timers) -
                                      wheel->buckets));
    list_remove(&timer->link);
    timer->link.next = NULL;
    wheel->count--;
}

/* The wheel is not empty. */
static size_t wheel_first(const struct wheel *wheel)
{
    size_t level = 0;
    while (wheel->occupied[level] == 0)
        level++;
    return level * WHEEL_BUCKETS + lowest_bit(wheel->occupied[level]);
}

int64_t wheel_next(const struct wheel *wheel)
{
    if (!list_is_empty(&wheel->falling))
        return wheel->time;
    return wheel->count == 0 ? INT64_MAX : wheel->buckets[wheel_first(wheel)].earliest;
}

/* False if some have yet to fall. */
static bool wheel_let_fall(struct wheel *wheel)
{
    for (unsigned count = 0; !list_is_empty(&wheel->falling); count++) {
        if (count == WHEEL_FALLS_PER_CALL)
            return false;
        struct timer *timer = CONTAINER_OF(wheel->falling.next, struct timer, link);
        list_remove(&timer->link);
        wheel_place(wheel, timer);
    }
    return true;
}

struct timer *wheel_pop(struct wheel *wheel, int64_t now)
{
    while (wheel_let_fall(wheel) && wheel->count != 0 && wheel_next(wheel) <= now) {
        size_t index = wheel_first(wheel);
        struct link *timers = &wheel->buckets[index].timers;
        wheel->time = wheel->buckets[index].earliest;
        if (index < WHEEL_BUCKETS) {
            struct timer *timer = CONTAINER_OF(timers->next, struct timer, link);
            wheel_remove(wheel, timer);
            return timer;
        }
        list_insert_before(timers, &wheel->falling);
        list_remove(timers);
        bucket_vacate(wheel, index);
    }
    return NULL;
}

static void visit_timers(struct link *timers, void (*visit)(void *, struct timer *), void *context)
{
    for (struct link *link = timers->next; link != timers;) {
        struct timer *timer = CONTAINER_OF(link, struct timer, link);
        link = link->next;
        visit(context, timer);
    }
}

void wheel_each(struct wheel *wheel, void (*visit)(void *context, struct timer *timer),
                void *context)
{
    for (size_t index = 0; index < (size_t)WHEEL_LEVELS * WHEEL_BUCKETS; index++) {
        if (bucket_is_occupied(wheel, index))
            visit_timers(&wheel->buckets[index].timers, visit, context);
    }
    visit_timers(&wheel->falling, visit, context);
}
