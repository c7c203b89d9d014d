#include "core/event.h"

#include "core/deadline.h"

enum {
    EVENT_HAS_SLEEPER = 1,
    EVENT_ONE_SIGNAL = 2
};

/* The acquire pairs with the release in event_signal. */
uint32_t event_epoch(struct event *event)
{
    return load_acquire(&event->word) & ~(uint32_t)EVENT_HAS_SLEEPER;
}

void event_signal(struct event *event)
{
    os_word *word = &event->word;
    uint32_t old = load_relaxed(word);
    while (!cas_release(word, &old, (old & ~(uint32_t)EVENT_HAS_SLEEPER) + EVENT_ONE_SIGNAL))
        continue;
    if (old & EVENT_HAS_SLEEPER)
        wake_sleepers(word);
}

struct event_watch {
    struct event *event;
    uint32_t epoch;
};

static bool event_was_signalled(void *subject)
{
    const struct event_watch *watch = subject;
    return event_epoch(watch->event) != watch->epoch;
}

bool event_wait(struct event *event, uint32_t epoch, int64_t deadline, struct spin_state *spin)
{
    assert(!holds_a_lock());
    struct event_watch watch = {event, epoch};
    if (deadline == DEADLINE_PASSED)
        return event_was_signalled(&watch);
    spin_until(spin, event_was_signalled, &watch);
    while (!event_was_signalled(&watch)) {
        uint32_t expected = epoch;
        cas_relaxed(&event->word, &expected, epoch | EVENT_HAS_SLEEPER);
        if (!os_wait(&event->word, epoch | EVENT_HAS_SLEEPER, deadline))
            return event_was_signalled(&watch);
    }
    return true;
}

bool event_wait_unlocking(struct event *event, struct lock *lock, int64_t deadline,
                          struct spin_state *spin)
{
    uint32_t epoch = event_epoch(event);
    lock_release(lock);
    bool signalled = event_wait(event, epoch, deadline, spin);
    lock_acquire(lock);
    return signalled;
}
