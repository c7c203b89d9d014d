/* An event sleeps through a spurious wake-up, so its waiters are listed, to be signalled. The
 * linker's --wrap puts these around the library's own waits. */
#include "sleepers.h"

#include "core/event.h"
#include "core/list.h"
#include "machine/machine.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef struct {
    struct link link;
    struct event *event;
} event_sleeper;

static struct link event_sleepers = {&event_sleepers, &event_sleepers};

__typeof__(event_wait) __real_event_wait;
__typeof__(event_wait_unlocking) __real_event_wait_unlocking;

bool __wrap_event_wait(struct event *event, uint32_t epoch, int64_t deadline,
                       struct spin_state *spin)
{
    event_sleeper sleeper = {.event = event};
    list_append(&event_sleepers, &sleeper.link);
    bool signalled = __real_event_wait(event, epoch, deadline, spin);
    list_remove(&sleeper.link);
    return signalled;
}

bool __wrap_event_wait_unlocking(struct event *event, struct lock *lock, int64_t deadline,
                                 struct spin_state *spin)
{
    event_sleeper sleeper = {.event = event};
    list_append(&event_sleepers, &sleeper.link);
    bool signalled = __real_event_wait_unlocking(event, lock, deadline, spin);
    list_remove(&sleeper.link);
    return signalled;
}

void sleepers_wake_all(void)
{
    LIST_FOR_EACH (link, &event_sleepers)
        event_signal(CONTAINER_OF(link, event_sleeper, link)->event);
    futex_wake_everyone();
}
