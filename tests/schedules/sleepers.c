/* An event sleeps through a spurious wake-up, so its waiters are listed, to be signalled. The
 * linker's --wrap puts these around the library's own waits. */
#include "sleepers.h"

#include "core/event.h"
#include "core/list.h"
#include "engine/room.h"
#include "machine/machine.h"
#include "property/race.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

typedef struct {
    struct link link;
    struct event *event;
    bool may_lag;
} event_sleeper;

static struct link event_sleepers = {&event_sleepers, &event_sleepers};

static _Thread_local struct event *for_room;

__typeof__(room_await) __real_room_await;
__typeof__(event_wait) __real_event_wait;
__typeof__(event_wait_unlocking) __real_event_wait_unlocking;

int64_t __wrap_room_await(bobbin_pool *pool, struct waiter *waiter, int64_t deadline)
{
    for_room = &waiter->wake;
    return __real_room_await(pool, waiter, deadline);
}

/* A submit goes on waiting for room when its group's limit fills meanwhile, although a new one
 * would be held at once. */
static bool may_lag(const struct event *event)
{
    const ticket *task = event == for_room ? this_situation()->being_submitted : NULL;
    for_room = NULL;
    return task && task->team && task->team->config.limit != 0;
}

bool __wrap_event_wait(struct event *event, uint32_t epoch, int64_t deadline,
                       struct spin_state *spin)
{
    event_sleeper sleeper = {.event = event, .may_lag = may_lag(event)};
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

bool sleepers_may_lag(void)
{
    LIST_FOR_EACH (link, &event_sleepers) {
        if (CONTAINER_OF(link, event_sleeper, link)->may_lag)
            return true;
    }
    return false;
}
