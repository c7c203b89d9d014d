#include "timer/timers.h"

#include "core/deadline.h"
#include "policy/policy.h"

/* Between batches, workers get to start on them and submitters get the lock. */
#ifndef TIMERS_PER_BATCH
#define TIMERS_PER_BATCH 64
#endif

bool timers_prepare(struct timers *timers)
{
    lock_acquire(&timers->lock);
    if (!timers->wheel) {
        timers->wheel = os_allocate(sizeof *timers->wheel);
        if (timers->wheel)
            wheel_init(timers->wheel, os_now());
    }
    bool prepared = timers->wheel != NULL;
    lock_release(&timers->lock);
    return prepared;
}

void timers_free(struct timers *timers)
{
    os_free(timers->wheel);
}

ALWAYS_INLINE void task_lock(struct timers *timers, unsigned parts, bobbin_group *group)
{
    if (parts & HAS_TIMER)
        lock_acquire(&timers->lock);
    if (group)
        group_lock(group);
}

ALWAYS_INLINE void task_unlock(struct timers *timers, unsigned parts, bobbin_group *group)
{
    if (group)
        group_unlock(group);
    if (parts & HAS_TIMER)
        lock_release(&timers->lock);
}

void timers_set_thread(struct timers *timers, bool has_thread)
{
    assert(lock_is_held(&timers->lock));
    timers->has_thread = has_thread;
    timers->wakes_at = DEADLINE_PASSED;
}

void timers_wake(struct timers *timers)
{
    assert(lock_is_held(&timers->lock));
    event_signal(&timers->alarm);
}

static void timers_arm(struct timers *timers, bobbin_future *header, bool is_delay)
{
    assert(lock_is_held(&timers->lock) && timers->has_thread);
    struct timer *timer = &header_details(header)->timer;
    header->timer_is_delay = is_delay;
    bump_owned(&timers->scheduled, is_delay);
    wheel_add(timers->wheel, timer);
    if (timer->at < timers->wakes_at) {
        timers->wakes_at = timer->at;
        timers_wake(timers);
    }
}

static void timers_note_removal(struct timers *timers, const bobbin_future *header)
{
    store_relaxed(&timers->scheduled, timers_scheduled(timers) - header->timer_is_delay);
}

static void timers_remove(struct timers *timers, bobbin_future *header)
{
    assert(lock_is_held(&timers->lock));
    struct timer *timer = &header_details(header)->timer;
    if (!timer->link.next)
        return;
    wheel_remove(timers->wheel, timer);
    timers_note_removal(timers, header);
}

void timers_disarm(struct timers *timers, bobbin_future *header)
{
    bool was_expected = header->parts & HAS_SOURCES;
    if (header->timer_is_spent && !was_expected)
        return;
    lock_acquire(&timers->lock);
    timers_remove(timers, header);
    timers->expected -= was_expected;
    lock_release(&timers->lock);
}

void timers_expect(struct timers *timers)
{
    assert(lock_is_held(&timers->lock) && timers->has_thread);
    timers->expected++;
}

bool timers_would_drop(const struct timers *timers, const bobbin_future *header)
{
    return timers->closed &&
           ((header->parts & HAS_PERIOD) || ((header->parts & HAS_DELAY) && timers->drops_delayed));
}

/* The timer holds the due time. */
static void timers_arm_timeout(struct timers *timers, bobbin_future *header)
{
    struct details *details = header_details(header);
    details->timer.at = time_after(details->timer.at, details->interval);
    timers_arm(timers, header, false);
}

void timers_start_timeout(struct timers *timers, bobbin_future *header)
{
    header_details(header)->timer.at = os_now();
    timers_arm_timeout(timers, header);
}

static void timers_come_due(struct timers *timers, bobbin_future *header, struct effects *effects)
{
    struct details *details = header_details(header);
    details->ready_at = probes_observing(timers->dispatcher.probes) ? details->timer.at : 0;
    if (header->parts & HAS_TIMEOUT)
        timers_arm_timeout(timers, header);
    else if (!(header->parts & HAS_PERIOD))
        header->timer_is_spent = true;
    /* A worker that waits for it can now run it. It will look under the lock that we hold. */
    if (header_has_handle(header))
        header_signal(header);
    if (header_group(header))
        member_make_ready(header, effects);
    else
        dispatch_accepted(&timers->dispatcher, header, effects);
}

static void timers_put_in_schedule(struct timers *timers, bobbin_future *header)
{
    header_move(header, PLACE_SCHEDULED);
    header_details(header)->ready_at = 0;
    timers_arm(timers, header, true);
}

void timers_schedule(struct timers *timers, bobbin_future *header, struct effects *effects)
{
    struct details *details = header_details(header);
    details->timer.at = time_after(details->ready_at, details->delay);
    if (header->parts & HAS_DELAY)
        timers_put_in_schedule(timers, header);
    else
        timers_come_due(timers, header, effects);
}

/* Under the locks that a cancel and a shutdown hold: either they find it scheduled, or it finds
 * their mark. */
bobbin_status timers_repeat(struct timers *timers, bobbin_future *header, int result,
                            struct effects *effects)
{
    if (header_asked_to_stop(header))
        return BOBBIN_CANCELLED;
    if (result != 0)
        return BOBBIN_FAILED;
    if (timers->closed)
        return BOBBIN_SHUTDOWN;
    struct details *details = header_details(header);
    details->timer.at =
        policy_next_due(header_repeat(header), details->interval, details->timer.at, os_now());
    timers_put_in_schedule(timers, header);
    /* The timer thread itself may be waiting for it, and must now give up. */
    if (header_has_handle(header))
        header_signal(header);
    dispatch_note_movement(&timers->dispatcher, effects);
    if (header_group(header))
        member_set_aside(header, effects);
    return BOBBIN_OK;
}

bool task_cancel(struct timers *timers, bobbin_future *header, bobbin_status why,
                 struct effects *effects)
{
    bool is_scheduled = header_place(header) == PLACE_SCHEDULED;
    if (is_scheduled) {
        timers_remove(timers, header);
        header->timer_is_spent = true;
    }
    if (header_group(header))
        return member_cancel(header, why, effects);
    if (!is_scheduled)
        return dispatch_cancel(&timers->dispatcher, header, why, effects);
    effects_drop(effects, header, why);
    return true;
}

bool timers_are_behind(struct timers *timers)
{
    assert(lock_is_held(&timers->lock));
    return timers_scheduled(timers) != 0 && wheel_next(timers->wheel) <= os_now();
}

bool timers_are_done(struct timers *timers)
{
    assert(lock_is_held(&timers->lock));
    return timers->closed && timers->wheel->count == 0 && timers->expected == 0;
}

bool timers_await_due(struct timers *timers)
{
    int64_t next = wheel_next(timers->wheel);
    int64_t now = os_now();
    if (next <= now)
        return true;
    timers->wakes_at = timers->wakes_at > now ? time_earlier(timers->wakes_at, next) : next;
    event_wait_unlocking(&timers->alarm, &timers->lock, timers->wakes_at, NULL);
    return false;
}

void timers_fire(struct timers *timers, struct effects *effects)
{
    int64_t now = os_now();
    for (unsigned count = 0; count < TIMERS_PER_BATCH; count++) {
        struct timer *timer = wheel_pop(timers->wheel, now);
        if (!timer)
            return;
        bobbin_future *header = header_of_timer(timer);
        bobbin_group *group = header_group(header);
        timers_note_removal(timers, header);
        task_lock(timers, 0, group);
        if (!header->timer_is_delay)
            task_cancel(timers, header, BOBBIN_EXPIRED, effects);
        else if (header_place(header) == PLACE_SCHEDULED)
            timers_come_due(timers, header, effects);
        task_unlock(timers, 0, group);
    }
}

struct sweep {
    struct timers *timers;
    int64_t due_by;
    struct effects *effects;
};

static void sweep_timer(void *context, struct timer *timer)
{
    const struct sweep *sweep = context;
    bobbin_future *header = header_of_timer(timer);
    bobbin_group *group = header_group(header);
    if (!header->timer_is_delay || (!(header->parts & HAS_PERIOD) && timer->at <= sweep->due_by))
        return;
    task_lock(sweep->timers, 0, group);
    if (header_place(header) == PLACE_SCHEDULED)
        task_cancel(sweep->timers, header, BOBBIN_SHUTDOWN, sweep->effects);
    task_unlock(sweep->timers, 0, group);
}

void timers_close(struct timers *timers, int64_t due_by, struct effects *effects)
{
    assert(lock_is_held(&timers->lock));
    timers->closed = true;
    timers->drops_delayed = due_by != BOBBIN_FOREVER;
    if (timers->wheel)
        wheel_each(timers->wheel, sweep_timer, &(struct sweep){timers, due_by, effects});
}
