#include "task/header.h"

#include "memory/large.h"

#include <string.h>

_Static_assert(sizeof(bobbin_future) <= HEADER_BYTES && sizeof(struct details) <= DETAILS_BYTES &&
                   sizeof(struct membership) <= MEMBERSHIP_BYTES &&
                   MEMBERSHIP_BYTES % _Alignof(max_align_t) == 0,
               "the parts do not overlap, and a copy after them is aligned");

/* Ending and dropping a handle are acq_rel, so that whoever sees the end sees what the task did,
 * and whoever disposes of the header comes after every other use of it. */
enum {
    HEADER_STATUS = 0x1F,
    HEADER_ENDED = 1 << 5,
    HEADER_STOP = 1 << 6,
    HEADER_WATCHED = 1 << 7,
    HEADER_ONE_HANDLE = 1 << 8,
    HEADER_HANDLES = 0xFF * HEADER_ONE_HANDLE,
    /* The rest are kept for those who cannot do without. */
    HEADER_HANDLES_TO_SPARE = 0xF0 * HEADER_ONE_HANDLE,
    HEADER_DEPENDENTS = 1 << 16,
    HEADER_DEPENDENTS_LOCKED = 1 << 17,
    HEADER_OWNERS = HEADER_HANDLES | HEADER_DEPENDENTS,
    HEADER_ONE_SIGNAL = 1 << 18 /* they count up, and wrap around */
};

#ifndef NDEBUG
static bool move_is_allowed(enum place from, enum place to)
{
    switch (to) {
    case PLACE_SCHEDULED:
        return from == PLACE_NEW || from == PLACE_DECIDED || from == PLACE_TAKEN;
    case PLACE_ORPHANED:
        return from == PLACE_DROPPED;
    case PLACE_NEW:
    case PLACE_ADOPTED:
        return false;
    default:
        return from < to;
    }
}
#endif

/* Whoever may take the task from these places with no lock sees how it was left there. The acquires
 * are in header_decide, queue_claim and header_adopt. */
ALWAYS_INLINE void header_move(bobbin_future *header, enum place place)
{
    assert(move_is_allowed(header_place(header), place));
    if (place == PLACE_WAITING || place == PLACE_QUEUED || place == PLACE_ORPHANED)
        store_release(&header->place, (uint8_t)place);
    else
        store_relaxed(&header->place, (uint8_t)place);
}

ALWAYS_INLINE bool header_decide(bobbin_future *header)
{
    uint8_t waiting = PLACE_WAITING;
    return cas_seq_cst(&header->place, &waiting, PLACE_DECIDED);
}

enum place header_await_move(bobbin_future *header)
{
    for (unsigned turns = 0;; spin_or_nap(&turns)) {
        enum place place = header_place(header);
        if (place != PLACE_DECIDED)
            return place;
    }
}

bool header_adopt(bobbin_future *header)
{
    uint8_t orphaned = PLACE_ORPHANED;
    return header_place(header) == PLACE_ORPHANED &&
           cas_acquire(&header->place, &orphaned, PLACE_ADOPTED);
}

ALWAYS_INLINE unsigned task_parts(const bobbin_task *task)
{
    unsigned parts = (task->delay > 0 ? HAS_DELAY : 0) | (task->period != 0 ? HAS_PERIOD : 0) |
                     (task->timeout != 0 ? HAS_TIMEOUT : 0);
    if (parts != 0 || task->name || task->arg_size != 0)
        parts |= HAS_DETAILS;
    return task->group ? parts | HAS_MEMBERSHIP : parts;
}

static ALWAYS_INLINE void header_fill(bobbin_future *header, const bobbin_task *task,
                                      unsigned parts, int64_t now)
{
    header->priority = task->priority;
    header->run = task->run;
    header->arg = task->arg;
    header->done = task->done;
    header->release = task->release;
    store_relaxed(&header->place, PLACE_NEW);
    header->parts = (uint16_t)(parts | (task->blocks ? RUN_BLOCKS : 0) |
                               (unsigned)task->repeat << PARTS_REPEAT_SHIFT);
    header->has_turn = header->timer_is_delay = header->timer_is_spent = false;
    if (parts & HAS_DETAILS)
        *header_details(header) =
            (struct details){.delay = task->delay,
                             .interval = task->period != 0 ? task->period : task->timeout,
                             .ready_at = now,
                             .name = task->name,
                             .arg_size = task->arg_size};
    if (parts & HAS_MEMBERSHIP)
        *header_membership(header) = (struct membership){.group = task->group, .header = header};
}

static ALWAYS_INLINE bobbin_future *header_make(struct heap *heap, unsigned stripe,
                                                const bobbin_task *task, int64_t now,
                                                bool has_handle, bool is_dependent,
                                                size_t sources_size)
{
    unsigned parts = task_parts(task) | (now != 0 ? HAS_DETAILS : 0) |
                     (has_handle && task->group ? HAS_GROUP_REFERENCE : 0);
    if (is_dependent)
        parts |= HAS_SOURCES | (unsigned)task->after_mode << PARTS_AFTER_MODE_SHIFT;
    size_t size = header_size(parts) + sources_size;
    void *outside_copy = NULL;
    if (UNLIKELY(task->arg_size > LARGEST_OBJECT - size)) {
        outside_copy = large_allocate(&heap->pages, task->arg_size);
        if (!outside_copy)
            return NULL;
        parts |= HAS_OUTSIDE_COPY;
    }
    size_t whole = size + (outside_copy ? 0 : task->arg_size);
    bobbin_future *header = is_dependent ? heap_allocate_tracked(heap, stripe, whole)
                                         : heap_allocate(heap, stripe, whole);
    if (UNLIKELY(!header)) {
        if (outside_copy)
            large_free(outside_copy, task->arg_size);
        return NULL;
    }
    store_relaxed(&header->state, has_handle ? HEADER_ONE_HANDLE : 0);
    header_fill(header, task, parts, now);
    if (task->arg_size != 0)
        header->arg =
            memcpy(outside_copy ? outside_copy : (char *)header + size, task->arg, task->arg_size);
    return header;
}

ALWAYS_INLINE bobbin_future *header_new(struct heap *heap, unsigned stripe, const bobbin_task *task,
                                        int64_t now, bool has_handle)
{
    return header_make(heap, stripe, task, now, has_handle, false, 0);
}

ALWAYS_INLINE bobbin_future *header_new_dependent(struct heap *heap, unsigned stripe,
                                                  const bobbin_task *task, int64_t now,
                                                  bool has_handle, size_t sources_size)
{
    assert(sources_size % _Alignof(max_align_t) == 0);
    return header_make(heap, stripe, task, now, has_handle, true, sources_size);
}

void header_init_promise(bobbin_future *header)
{
    store_relaxed(&header->state, HEADER_ONE_HANDLE);
    store_relaxed(&header->place, PLACE_WAITING);
    header->parts = IS_PROMISE;
}

void header_name(bobbin_future *header, const char *kept_name)
{
    if (!kept_name)
        return;
    header_details(header)->name = kept_name;
    header->parts |= HAS_KEPT_NAME;
}

void header_free(bobbin_future *header)
{
    size_t size = header_size(header->parts);
    if (UNLIKELY(header->parts & HAS_OUTSIDE_COPY))
        large_free(header->arg, header_details(header)->arg_size);
    else if (header->parts & HAS_DETAILS)
        size += header_details(header)->arg_size;
    if (UNLIKELY(header->parts & HAS_SOURCES))
        heap_free_tracked(header);
    else
        heap_free(header, size);
}

bobbin_task header_task(const bobbin_future *header)
{
    bobbin_task task = {.run = header->run,
                        .arg = header->arg,
                        .done = header->done,
                        .release = header->release,
                        .group = header_group(header),
                        .priority = header->priority,
                        .repeat = header_repeat(header),
                        .blocks = header->parts & RUN_BLOCKS,
                        .after_mode = header_after_mode(header)};
    if (header->parts & HAS_DETAILS) {
        const struct details *details = header_details(header);
        task.arg_size = details->arg_size;
        task.name = details->name;
        task.delay = details->delay;
        *(header->parts & HAS_PERIOD ? &task.period : &task.timeout) = details->interval;
    }
    return task;
}

ALWAYS_INLINE enum remains header_end(bobbin_future *header, bobbin_status status, int result)
{
    os_word *state = &header->state;
    /* Nobody can be waiting, and no handle can appear. */
    if (!(load_acquire(state) & HEADER_OWNERS))
        return REMAINS_HEADER;
    header->result = result;
    uint32_t old = add_acq_rel(state, HEADER_ENDED + (uint32_t)status);
    if (old & HEADER_WATCHED)
        wake_sleepers(state);
    if (UNLIKELY(old & HEADER_DEPENDENTS))
        return REMAINS_DEPENDENTS;
    return old & HEADER_HANDLES ? REMAINS_NOTHING : REMAINS_HEADER;
}

static bool is_last_owner_after_end(uint32_t state, uint32_t owner)
{
    return (state & (HEADER_OWNERS | HEADER_ENDED)) == (owner | HEADER_ENDED);
}

static ALWAYS_INLINE bool header_drop_owner(bobbin_future *header, uint32_t owner)
{
    /* The sole owner has nobody to tell. */
    return is_last_owner_after_end(load_acquire(&header->state), owner) ||
           is_last_owner_after_end(sub_acq_rel(&header->state, owner), owner);
}

bool header_drop_handle(bobbin_future *header)
{
    return header_drop_owner(header, HEADER_ONE_HANDLE);
}

ALWAYS_INLINE bool header_drop_dependents(bobbin_future *header)
{
    return header_drop_owner(header, HEADER_DEPENDENTS);
}

/* The acquires in this and the next two pair with the unlock's release, and with the end. */
ALWAYS_INLINE bool header_lock_dependents(bobbin_future *header)
{
    for (unsigned turns = 0;;) {
        uint32_t state = load_acquire(&header->state);
        if (state & HEADER_ENDED)
            return false;
        if (UNLIKELY(state & HEADER_DEPENDENTS_LOCKED)) {
            spin_or_nap(&turns);
        } else if (cas_acquire(&header->state, &state,
                               state | HEADER_DEPENDENTS | HEADER_DEPENDENTS_LOCKED)) {
            if (!(state & HEADER_DEPENDENTS))
                store_relaxed(&header->dependents, NULL);
            return true;
        }
    }
}

ALWAYS_INLINE void header_unlock_dependents(bobbin_future *header)
{
    sub_release(&header->state, HEADER_DEPENDENTS_LOCKED);
}

ALWAYS_INLINE struct dependency *header_take_dependents(bobbin_future *header)
{
    for (unsigned turns = 0; UNLIKELY(load_acquire(&header->state) & HEADER_DEPENDENTS_LOCKED);)
        spin_or_nap(&turns);
    return load_relaxed(&header->dependents);
}

bool header_has_dependents(bobbin_future *header)
{
    return load_relaxed(&header->state) & HEADER_DEPENDENTS;
}

void header_add_handle(bobbin_future *header)
{
    add_relaxed(&header->state, HEADER_ONE_HANDLE);
}

bool header_try_to_add_handle(bobbin_future *header)
{
    uint32_t state = load_relaxed(&header->state);
    while (!(state & HEADER_ENDED) && (state & HEADER_HANDLES) < HEADER_HANDLES_TO_SPARE) {
        if (cas_relaxed(&header->state, &state, state + HEADER_ONE_HANDLE))
            return true;
    }
    return false;
}

bool header_has_handle(bobbin_future *header)
{
    return load_relaxed(&header->state) & HEADER_HANDLES;
}

bool header_has_ended(bobbin_future *header)
{
    return load_acquire(&header->state) & HEADER_ENDED;
}

bobbin_status header_outcome(bobbin_future *header, int *result)
{
    if (result)
        *result = header->result;
    return (bobbin_status)(load_relaxed(&header->state) & HEADER_STATUS);
}

/* Pairs with the acquire below: the task sees what was done before it was asked. */
void header_ask_to_stop(bobbin_future *header)
{
    or_release(&header->state, HEADER_STOP);
}

bool header_asked_to_stop(bobbin_future *header)
{
    return load_acquire(&header->state) & HEADER_STOP;
}

/* Pairs with the release in header_signal: a watch that comes after a signal sees its cause. */
uint32_t header_watch(bobbin_future *header)
{
    uint32_t old = load_relaxed(&header->state);
    while (!cas_acquire(&header->state, &old, old | HEADER_WATCHED))
        continue;
    return old | HEADER_WATCHED;
}

bool header_sleep(bobbin_future *header, uint32_t watched, int64_t deadline)
{
    assert(!holds_a_lock());
    return (watched & HEADER_ENDED) || os_wait(&header->state, watched, deadline);
}

void header_signal(bobbin_future *header)
{
    if (add_release(&header->state, HEADER_ONE_SIGNAL) & HEADER_WATCHED)
        wake_sleepers(&header->state);
}
