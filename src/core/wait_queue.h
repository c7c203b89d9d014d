/* Threads that wait for places of some kind, first come, first served. Its owner's lock guards it.
 *
 * A place is kept for each waiter, so a newcomer may take only what is left over. That is as fair
 * as making it queue, and forms no convoy when there are places for all. A new place wakes only the
 * first waiter, and whoever leaves the front wakes the next if there is a place for it too. */
#ifndef BOBBIN_CORE_WAIT_QUEUE_H
#define BOBBIN_CORE_WAIT_QUEUE_H

#include "core/event.h"
#include "core/list.h"

struct wait_queue {
    struct link waiters;
    unsigned length;
};

/* Start from zero. */
struct waiter {
    struct link link; /* `next` is NULL while it is in no queue */
    struct event wake;
};

static inline void wait_queue_init(struct wait_queue *queue)
{
    list_init(&queue->waiters);
    queue->length = 0;
}

/* How many places are kept for others. */
static inline unsigned wait_queue_ahead_of(const struct wait_queue *queue,
                                           const struct waiter *waiter)
{
    if (!waiter->link.next)
        return queue->length;
    return queue->waiters.next == &waiter->link ? 0 : queue->length - 1;
}

/* Joining and leaving may be repeated. Each returns whether it changed anything. */
static inline bool wait_queue_join(struct wait_queue *queue, struct waiter *waiter)
{
    if (waiter->link.next)
        return false;
    list_append(&queue->waiters, &waiter->link);
    queue->length++;
    return true;
}

static inline bool wait_queue_leave(struct wait_queue *queue, struct waiter *waiter)
{
    if (!waiter->link.next)
        return false;
    list_remove(&waiter->link);
    waiter->link.next = NULL;
    queue->length--;
    return true;
}

static inline void wait_queue_wake_first(struct wait_queue *queue)
{
    if (queue->length != 0)
        event_signal(&CONTAINER_OF(queue->waiters.next, struct waiter, link)->wake);
}

static inline void wait_queue_wake_all(struct wait_queue *queue)
{
    LIST_FOR_EACH (link, &queue->waiters)
        event_signal(&CONTAINER_OF(link, struct waiter, link)->wake);
}

#endif
