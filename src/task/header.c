#include "task/header.h"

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
    HEADER_HANDLES = 0xF * HEADER_ONE_HANDLE,
    HEADER_ONE_SIGNAL = 1 << 12 /* they count up, and wrap around */
};

#ifndef NDEBUG
static bool move_is_allowed(enum place from, enum place to)
{
    switch (to) {
    case PLACE_SCHEDULED:
        return from == PLACE_NEW || from == PLACE_TAKEN;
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

/* Pairs with the acquire below, for an orphan: its adopter sees why it was dropped. */
ALWAYS_INLINE void header_move(bobbin_future *header, enum place place)
{
    assert(move_is_allowed(header_place(header), place));
    if (place == PLACE_ORPHANED)
        store_release(&header->place, PLACE_ORPHANED);
    else
        store_relaxed(&header->place, (uint8_t)place);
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

static ALWAYS_INLINE size_t size_of_parts(unsigned parts)
{
    return HEADER_BYTES + (parts & HAS_DETAILS ? (size_t)DETAILS_BYTES : 0) +
           (parts & HAS_MEMBERSHIP ? (size_t)MEMBERSHIP_BYTES : 0);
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
    header->parts = (uint8_t)parts;
    header->repeat = task->repeat & 3U;
    header->blocks = task->blocks;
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

ALWAYS_INLINE bobbin_future *header_new(struct heap *heap, unsigned stripe, const bobbin_task *task,
                                        int64_t now, bool has_handle)
{
    unsigned parts = task_parts(task) | (now != 0 ? HAS_DETAILS : 0) |
                     (has_handle && task->group ? HAS_GROUP_REFERENCE : 0);
    size_t size = size_of_parts(parts);
    void *outside_copy = NULL;
    if (UNLIKELY(task->arg_size > LARGEST_OBJECT - size)) {
        outside_copy = task->arg_size <= PTRDIFF_MAX ? os_allocate(task->arg_size) : NULL;
        if (!outside_copy)
            return NULL;
        parts |= HAS_OUTSIDE_COPY;
    }
    bobbin_future *header = heap_allocate(heap, stripe, size + (outside_copy ? 0 : task->arg_size));
    if (UNLIKELY(!header)) {
        os_free(outside_copy);
        return NULL;
    }
    store_relaxed(&header->state, has_handle ? HEADER_ONE_HANDLE : 0);
    header_fill(header, task, parts, now);
    if (task->arg_size != 0)
        header->arg =
            memcpy(outside_copy ? outside_copy : (char *)header + size, task->arg, task->arg_size);
    return header;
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
    size_t size = size_of_parts(header->parts);
    if (UNLIKELY(header->parts & HAS_OUTSIDE_COPY))
        os_free(header->arg);
    else if (header->parts & HAS_DETAILS)
        size += header_details(header)->arg_size;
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
                        .repeat = (bobbin_repeat)header->repeat,
                        .blocks = header->blocks};
    if (header->parts & HAS_DETAILS) {
        const struct details *details = header_details(header);
        task.arg_size = details->arg_size;
        task.name = details->name;
        task.delay = details->delay;
        *(header->parts & HAS_PERIOD ? &task.period : &task.timeout) = details->interval;
    }
    return task;
}

ALWAYS_INLINE bool header_end(bobbin_future *header, bobbin_status status, int result)
{
    os_word *state = &header->state;
    /* Nobody can be waiting, and no handle can appear. */
    if (!(load_acquire(state) & HEADER_HANDLES))
        return true;
    header->result = result;
    uint32_t old = add_acq_rel(state, HEADER_ENDED + (uint32_t)status);
    if (old & HEADER_WATCHED)
        wake_sleepers(state);
    return !(old & HEADER_HANDLES);
}

static bool is_last_handle_after_end(uint32_t state)
{
    return (state & (HEADER_HANDLES | HEADER_ENDED)) == (HEADER_ONE_HANDLE | HEADER_ENDED);
}

bool header_drop_handle(bobbin_future *header)
{
    /* The sole owner has nobody to tell. */
    return is_last_handle_after_end(load_acquire(&header->state)) ||
           is_last_handle_after_end(sub_acq_rel(&header->state, HEADER_ONE_HANDLE));
}

void header_add_handle(bobbin_future *header)
{
    add_relaxed(&header->state, HEADER_ONE_HANDLE);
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
