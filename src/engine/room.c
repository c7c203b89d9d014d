#include "engine/room.h"

#include "core/deadline.h"

enum {
    ROOM_WATCHED = 1,
    ROOM_FULL = 2,
    ROOM_AWAITED = 4,
    ROOM_IN_BATCHES = 8
};

enum {
    /* Workers count towards a large batch in steps, so that they seldom write the line. */
    LARGE_BATCH = 512,
    LARGE_BATCH_STEP = 16
};

ALWAYS_INLINE bool room_is_known_full(bobbin_pool *pool)
{
    return load_relaxed(&pool->room.state) & ROOM_FULL;
}

static OUT_OF_LINE void room_clear(bobbin_pool *pool)
{
    if (!(exchange_relaxed(&pool->room.state, 0) & ROOM_AWAITED))
        return;
    pool_lock(pool);
    wait_queue_wake_first(&pool->room.waiters);
    pool_unlock(pool);
}

ALWAYS_INLINE void room_note_change(bobbin_pool *pool)
{
    if (UNLIKELY(load_seq_cst(&pool->room.state) != 0))
        room_clear(pool);
}

ALWAYS_INLINE void room_note_progress(bobbin_pool *pool, unsigned streak)
{
    struct room *room = &pool->room;
    unsigned state = load_seq_cst(&room->state);
    if (LIKELY(state == 0))
        return;
    if (state & ROOM_IN_BATCHES) {
        ptrdiff_t step = (ptrdiff_t)load_relaxed(&room->batch_step);
        if ((streak & (unsigned)(step - 1)) != 0 || sub_relaxed(&room->batch_left, step) > step)
            return;
    }
    room_clear(pool);
}

struct load room_count(bobbin_pool *pool, const struct waiter *waiter)
{
    struct room *room = &pool->room;
    store_seq_cst(&room->state, ROOM_WATCHED | (room->waiters.length != 0 ? ROOM_AWAITED : 0));
    struct load load = load_exact(pool);
    load.queued += wait_queue_ahead_of(&room->waiters, waiter);
    return load;
}

/* False if the mark has been cleared. */
static bool room_add_to_mark(struct room *room, unsigned flags)
{
    unsigned state = load_relaxed(&room->state);
    return state != 0 && cas_relaxed(&room->state, &state, state | flags);
}

void room_note_full(bobbin_pool *pool)
{
    room_add_to_mark(&pool->room, ROOM_FULL);
}

static void room_begin_batch(struct room *room, size_t places)
{
    store_relaxed(&room->batch_step, places >= LARGE_BATCH ? LARGE_BATCH_STEP : 1);
    store_relaxed(&room->batch_left, (ptrdiff_t)(places < PTRDIFF_MAX ? places : PTRDIFF_MAX));
}

int64_t room_await(bobbin_pool *pool, struct waiter *waiter, int64_t deadline)
{
    struct room *room = &pool->room;
    size_t places = pool->config.queue_capacity / 2 + 1;
    bool has_joined = wait_queue_join(&room->waiters, waiter);
    if (has_joined)
        pool_update_queue_rules(pool);
    if (wait_queue_ahead_of(&room->waiters, waiter) == 0) {
        room->first_waits_for_batch = has_joined && places > 1;
        if (room->first_waits_for_batch) {
            room_begin_batch(room, places);
            deadline = time_earlier(deadline, deadline_in(BATCH_TIMEOUT));
        }
    }
    unsigned flags = ROOM_AWAITED | (room->first_waits_for_batch ? ROOM_IN_BATCHES : 0);
    return room_add_to_mark(room, flags) ? deadline : DEADLINE_PASSED;
}

void room_leave(bobbin_pool *pool, struct waiter *waiter)
{
    struct room *room = &pool->room;
    if (wait_queue_ahead_of(&room->waiters, waiter) == 0)
        room->first_waits_for_batch = false;
    if (!wait_queue_leave(&room->waiters, waiter))
        return;
    pool_update_queue_rules(pool);
    if (room->waiters.length == 0) {
        store_relaxed(&room->state, 0);
        return;
    }
    queue_lock(&pool->queue);
    struct load load =
        room_count(pool, CONTAINER_OF(room->waiters.waiters.next, struct waiter, link));
    queue_unlock(&pool->queue);
    if (policy_admit(&pool->config, load) != ADMIT_SATURATED)
        wait_queue_wake_first(&room->waiters);
}

void room_forget(bobbin_pool *pool)
{
    if (room_is_known_full(pool))
        and_relaxed(&pool->room.state, ~(unsigned)ROOM_FULL);
}

void room_wake_first(bobbin_pool *pool)
{
    room_forget(pool);
    wait_queue_wake_first(&pool->room.waiters);
}

void room_wake_all(bobbin_pool *pool)
{
    room_forget(pool);
    wait_queue_wake_all(&pool->room.waiters);
}
