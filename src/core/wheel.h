/* A hierarchical timing wheel that resolves nanoseconds. Adding and removing take constant time.
 *
 * Read a time as digits of six bits. A timer is at the level of the highest digit in which it
 * differs from the wheel's own time, in the bucket that its digit there names. So the first bucket
 * of the lowest level holds the earliest timer. When that is due, the wheel's time jumps to it, and
 * the bucket's timers fall to lower levels: at most ten times in a timer's life.
 *
 * Equal times always share a bucket, and buckets keep their order, so ties come out as they went
 * in. A bucket falls a few timers at a time, so that no call takes long. Timers that are added
 * meanwhile fall after it, which keeps that order. */
#ifndef BOBBIN_CORE_WHEEL_H
#define BOBBIN_CORE_WHEEL_H

#include "core/list.h"
#include "os/internal.h"

#include <stdint.h>

struct timer {
    struct link link; /* `next` is NULL while it is on no wheel */
    int64_t at;
};

enum {
    WHEEL_DIGIT_BITS = 6,
    WHEEL_BUCKETS = 1 << WHEEL_DIGIT_BITS,
    WHEEL_LEVELS = 11
};

struct bucket {
    struct link timers;
    int64_t earliest; /* of those added since it was last empty */
};

struct wheel {
    int64_t time;
    size_t count;
    struct link falling;
    uint64_t occupied[WHEEL_LEVELS];
    struct bucket buckets[WHEEL_LEVELS * WHEEL_BUCKETS]; /* valid only where occupied */
};

INTERNAL void wheel_init(struct wheel *wheel, int64_t now);

INTERNAL void wheel_add(struct wheel *wheel, struct timer *timer);
INTERNAL void wheel_remove(struct wheel *wheel, struct timer *timer);

/* When wheel_pop should next be called: the earliest timer's time, or before if that one has been
 * removed. INT64_MAX if there is none. */
INTERNAL int64_t wheel_next(const struct wheel *wheel);

/* Removes the earliest timer if it is due by `now`. It may return NULL before it has found that
 * one, and wheel_next then says so. */
INTERNAL struct timer *wheel_pop(struct wheel *wheel, int64_t now);

/* Shows every timer to `visit`, which may remove that one. */
INTERNAL void wheel_each(struct wheel *wheel, void (*visit)(void *context, struct timer *timer),
                         void *context);

#endif
