#include "watcher.h"

#include "machine/scheduler.h"
#include "sleepers.h"

#include <inttypes.h>

typedef struct {
    bobbin_stats stats;
    unsigned acts_done, acts_on_exit;
} sighting;

static sighting look(race *round)
{
    return (sighting){bobbin_get_stats(round->pool), round->acts_done, round->acts_on_exit};
}

/* Not the number of threads: which of two idle workers retires, and so when, is left open. */
static const char *what_changed(sighting before, sighting after)
{
#define COMPARE(field)               \
    if (before.field != after.field) \
    return #field
    COMPARE(stats.state);
    COMPARE(stats.accepted);
    COMPARE(stats.queued);
    COMPARE(stats.held);
    COMPARE(stats.scheduled);
    COMPARE(stats.waiting);
    COMPARE(stats.active);
    COMPARE(stats.completed);
    COMPARE(stats.dropped);
    COMPARE(stats.steals);
    COMPARE(acts_done);
    return NULL;
}

static bool await_rest(watcher *self, int64_t not_before)
{
    if (!self->dismissed)
        scheduler_await_rest(self, not_before);
    return !self->dismissed;
}

static void prod(watcher *self, int64_t rests_until)
{
    race *first = self->round;
    race *second = first->neighbour ? first->neighbour : first;
    uint64_t step = scheduler_steps();
    sighting before[] = {look(first), look(second)};
    scheduler_without_steps(sleepers_wake_all);
    bobbin_prestart(first->pool, 0);
    bobbin_prestart(second->pool, 0);
    await_rest(self, 0);
    sighting after[] = {look(first), look(second)};
    const char *change = NULL;
    for (size_t i = 0; i < COUNT_OF(before); i++) {
        /* A worker that has retired early may have done anything in its hook. */
        if (after[i].acts_on_exit != before[i].acts_on_exit)
            return;
        change = change ? change : what_changed(before[i], after[i]);
    }
    if (change && scheduler_now() < rests_until)
        FAIL("a wake-up was lost: waking every sleeper at BOBBIN_STEPS=%" PRIu64 " changed %s",
             step, change);
}

/* Tasks are told one after another, so the next sleeps on until this call has returned. */
static bool is_telling_of_cancel(race *round)
{
    return round && round->cancels_being_heard > 0;
}

static int watch(void *arg)
{
    watcher *self = arg;
    int64_t rests_until = 0;
    while (await_rest(self, rests_until)) {
        rests_until = scheduler_next_deadline();
        if (!sleepers_may_lag() && !is_telling_of_cancel(self->round) &&
            !is_telling_of_cancel(self->round->neighbour))
            prod(self, rests_until);
    }
    return 0;
}

void watcher_start(watcher *self, race *round)
{
    *self = (watcher){.round = round};
    outsider_start(&self->thread, watch, self);
}

void watcher_stop(watcher *self)
{
    self->dismissed = true;
    scheduler_wake_all(self);
    outsider_join(&self->thread);
}
