/* The header of a task that needs more than a queue entry. A future is a handle to one.
 *
 * One word holds all that threads race on: whether and how the task ended, whether it has been
 * asked to stop, whether anyone sleeps on it, and how many handles there are. The pool owns the
 * header until it ends, and the handles own it after that. Ending and dropping a handle are each
 * one atomic step on that word, so exactly one of them finds the header unowned and disposes of it.
 * Whoever ends a task must therefore read all that it needs first.
 *
 * The word also says whether any task comes after this one, and is the lock of the list of those.
 * Nobody can take that lock after the end. The list counts as a handle, which passes to the ender.
 *
 * The common header is one cache line. Details, membership, sources (graph/edges.h) and a copied
 * argument follow it, in that order, for the tasks that have them. */
#ifndef BOBBIN_TASK_HEADER_H
#define BOBBIN_TASK_HEADER_H

#include "core/spin.h"
#include "core/wheel.h"
#include "memory/heap.h"
#include "os/cpu.h"

#include <bobbin/task.h>

/* Where a task is, and so who may move it.
 *
 *     NEW -> WAITING -> DECIDED -> SCHEDULED -> HELD -> QUEUED -> TAKEN
 *         -> its end, or if it is periodic, SCHEDULED
 *
 * A task skips the places that do not apply to it, and can be DROPPED from any. A member of a group
 * enters and leaves SCHEDULED and HELD under the group's lock, and any other task under the timers'
 * lock. It leaves WAITING with whoever wins header_decide, and QUEUED with whoever claims its
 * entry. */
enum place {
    PLACE_NEW,
    PLACE_WAITING, /* for the futures that it comes after; or it is a promise */
    PLACE_DECIDED, /* a thread has it, and will move it on before it calls or waits for anything */
    PLACE_SCHEDULED,
    PLACE_HELD,
    PLACE_QUEUED,
    PLACE_TAKEN,    /* a thread has it, to run it */
    PLACE_DROPPED,  /* a thread has it, to end it without running it */
    PLACE_ORPHANED, /* that thread is blocked, and whoever waits for the task may end it */
    PLACE_ADOPTED   /* one has */
};

enum header_part {
    HAS_DETAILS = 1,
    HAS_MEMBERSHIP = 2,
    HAS_OUTSIDE_COPY = 4,
    HAS_DELAY = 8,
    HAS_PERIOD = 16,
    HAS_TIMEOUT = 32,
    HAS_TIMER = HAS_DELAY | HAS_PERIOD | HAS_TIMEOUT,
    HAS_GROUP_REFERENCE = 64, /* so that a cancel through its future can lock the group */
    HAS_KEPT_NAME = 128,
    HAS_SOURCES = 256,
    IS_PROMISE = 512, /* it has no task and no pool: see graph/promise.h */
    RUN_BLOCKS = 1024,
    /* Two bits for each. */
    PARTS_REPEAT_SHIFT = 12,
    PARTS_AFTER_MODE_SHIFT = 14
};

struct bobbin_future {
    os_word state;
    union {
        int priority;
        int result; /* from its end on */
    };
    bobbin_fn *run;
    void *arg; /* the copy, if there is one */
    void (*done)(void *arg, bobbin_status status, int result);
    void (*release)(void *arg);
    /* Its entry while it is queued, or the next header while it is on a task_list. */
    ATOMIC(void *) link;
    ATOMIC(struct dependency *) dependents; /* once `state` says that it has any */
    uint16_t parts;                         /* constant */
    ATOMIC(uint8_t) place;
    uint8_t lane;        /* while it is queued */
    uint8_t drop_status; /* once it is decided, or dropped */
    bool has_turn;       /* of its group's limit; under the group's lock */
    bool timer_is_delay; /* and not a timeout; under the timers' lock */
    bool timer_is_spent; /* it is on no wheel, and never will be again */
};

struct details {
    struct timer timer; /* when it is due, and after that its timeout */
    int64_t delay;
    int64_t interval; /* its period or its timeout */
    int64_t ready_at; /* when it was submitted or due, if it is timed or observed; else 0 */
    const char *name;
    size_t arg_size;
};

struct membership {
    bobbin_group *group;
    struct link link;
    bobbin_future *header;
    bobbin_future *next_to_collect;
    const struct link *follower; /* only to prefetch: who was next for a turn when it got its own */
};

enum {
    HEADER_BYTES = 64,
    DETAILS_BYTES = 64,
    MEMBERSHIP_BYTES = 48
};

static inline struct details *header_details(const bobbin_future *header)
{
    assert(header->parts & HAS_DETAILS);
    return (struct details *)((uintptr_t)header + HEADER_BYTES);
}

static inline bobbin_future *header_of_timer(struct timer *timer)
{
    return (bobbin_future *)((uintptr_t)CONTAINER_OF(timer, struct details, timer) - HEADER_BYTES);
}

static inline bobbin_repeat header_repeat(const bobbin_future *header)
{
    return (bobbin_repeat)(header->parts >> PARTS_REPEAT_SHIFT & 3);
}

static inline bobbin_after header_after_mode(const bobbin_future *header)
{
    return (bobbin_after)(header->parts >> PARTS_AFTER_MODE_SHIFT);
}

/* Up to its sources. */
static inline size_t header_size(unsigned parts)
{
    return HEADER_BYTES + (parts & HAS_DETAILS ? (size_t)DETAILS_BYTES : 0) +
           (parts & HAS_MEMBERSHIP ? (size_t)MEMBERSHIP_BYTES : 0);
}

static inline struct membership *header_membership(const bobbin_future *header)
{
    assert(header->parts & HAS_MEMBERSHIP);
    size_t details = header->parts & HAS_DETAILS ? DETAILS_BYTES : 0;
    return (struct membership *)((uintptr_t)header + HEADER_BYTES + details);
}

/* NULL if it has none. */
static inline bobbin_group *header_group(const bobbin_future *header)
{
    return header->parts & HAS_MEMBERSHIP ? header_membership(header)->group : NULL;
}

static inline enum place header_place(bobbin_future *header)
{
    return (enum place)load_relaxed(&header->place);
}

/* Sequentially consistent for engine/ancestors.h. */
static inline bool header_is_waiting(bobbin_future *header)
{
    return load_seq_cst(&header->place) == PLACE_WAITING;
}

/* Tasks submitted together lie together, and are often collected or cancelled together. */
static inline void header_prefetch_successor(const bobbin_future *header)
{
    size_t size = header->parts & (HAS_DETAILS | HAS_MEMBERSHIP) ? 2 * HEADER_BYTES : HEADER_BYTES;
    for (size_t offset = 0; offset < size; offset += HEADER_BYTES)
        cpu_prefetch_for_write((const void *)((uintptr_t)header + 8 * size + offset));
}

INTERNAL void header_move(bobbin_future *header, enum place place);

/* Moves it from PLACE_WAITING to PLACE_DECIDED. False if it was not there. */
INTERNAL bool header_decide(bobbin_future *header);
/* Returns its place, once that is not PLACE_DECIDED. */
INTERNAL enum place header_await_move(bobbin_future *header);

/* Moves an orphan to PLACE_ADOPTED. False if another thread has, or it is no orphan. */
INTERNAL bool header_adopt(bobbin_future *header);

/* The parts that a header for the task would have, if it were not observed. */
INTERNAL unsigned task_parts(const bobbin_task *task);

/* `now` is 0 unless the task is timed or observed. NULL if out of memory. */
INTERNAL bobbin_future *header_new(struct heap *heap, unsigned stripe, const bobbin_task *task,
                                   int64_t now, bool has_handle);
/* The same, as a tracked object with that much room for its sources. */
INTERNAL bobbin_future *header_new_dependent(struct heap *heap, unsigned stripe,
                                             const bobbin_task *task, int64_t now, bool has_handle,
                                             size_t sources_size);
/* On zeroed memory. It is waiting, and has one handle. */
INTERNAL void header_init_promise(bobbin_future *header);
/* Gives it a copy of its name that is safe to observe. NULL does nothing. */
INTERNAL void header_name(bobbin_future *header, const char *kept_name);
/* It does not call `release`. */
INTERNAL void header_free(bobbin_future *header);

/* The task as it was submitted. */
INTERNAL bobbin_task header_task(const bobbin_future *header);

/* What is left to whoever has ended a task. */
enum remains {
    REMAINS_NOTHING,
    REMAINS_HEADER,    /* to dispose of */
    REMAINS_DEPENDENTS /* to tell, and then header_drop_dependents */
};

INTERNAL enum remains header_end(bobbin_future *header, bobbin_status status, int result);

/* These two return true if the caller must dispose of the header. */
INTERNAL bool header_drop_handle(bobbin_future *header);
INTERNAL bool header_drop_dependents(bobbin_future *header);

/* The lock of `dependents`. False if the task has ended. */
INTERNAL bool header_lock_dependents(bobbin_future *header);
INTERNAL void header_unlock_dependents(bobbin_future *header);
/* For the ender, when it has REMAINS_DEPENDENTS. */
INTERNAL struct dependency *header_take_dependents(bobbin_future *header);
INTERNAL bool header_has_dependents(bobbin_future *header);

/* For a thread that knows that the task cannot end meanwhile. */
INTERNAL void header_add_handle(bobbin_future *header);
/* For one that knows only that the header is there. False if it has ended, or has no handle to
 * spare. */
INTERNAL bool header_try_to_add_handle(bobbin_future *header);
INTERNAL bool header_has_handle(bobbin_future *header);

INTERNAL bool header_has_ended(bobbin_future *header);
/* Once it has ended. */
INTERNAL bobbin_status header_outcome(bobbin_future *header, int *result);

INTERNAL void header_ask_to_stop(bobbin_future *header);
INTERNAL bool header_asked_to_stop(bobbin_future *header);

/* A waiter calls header_watch, looks for something to do, and sleeps on what that returned. The
 * sleep ends when the task does, or on a signal since the watch. False if the deadline came first.
 */
INTERNAL uint32_t header_watch(bobbin_future *header);
INTERNAL bool header_sleep(bobbin_future *header, uint32_t watched, int64_t deadline);
INTERNAL void header_signal(bobbin_future *header);

/* Headers in order. Start from zero. */
struct task_list {
    bobbin_future *first, *last;
};

static inline bobbin_future *task_list_next(bobbin_future *header)
{
    return load_relaxed(&header->link);
}

/* The releases here pair with the acquire in queue_remove_header. */
static inline void task_list_append(struct task_list *list, bobbin_future *header)
{
    store_release(&header->link, NULL);
    if (list->first)
        store_release(&list->last->link, header);
    else
        list->first = header;
    list->last = header;
}

static inline void task_list_prepend(struct task_list *list, bobbin_future *header)
{
    store_release(&header->link, list->first);
    if (!list->first)
        list->last = header;
    list->first = header;
}

/* NULL if it is empty. */
static inline bobbin_future *task_list_pop(struct task_list *list)
{
    bobbin_future *first = list->first;
    if (first)
        list->first = task_list_next(first);
    return first;
}

#endif
