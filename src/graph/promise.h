/* A future that has no task: a user's promise, or the future of a group.
 *
 * It is a header that stays in PLACE_WAITING until whoever ends or cancels it wins header_decide.
 * The promise is one handle to it, and the future another. It is in no pool's heap. */
#ifndef BOBBIN_GRAPH_PROMISE_H
#define BOBBIN_GRAPH_PROMISE_H

#include "group/group.h"

struct bobbin_promise {
    bobbin_future header;
    unsigned generation;        /* constant */
    bobbin_group *group;        /* constant; NULL for a user's */
    struct group_result answer; /* under that group's lock */
};

static inline bobbin_promise *promise_of(bobbin_future *header)
{
    assert(header->parts & IS_PROMISE);
    return CONTAINER_OF(header, bobbin_promise, header);
}

/* False if it was inherited through fork(), as its dependents then were. */
static inline bool promise_is_usable(const bobbin_promise *promise)
{
    return promise->generation == os_process_generation();
}

/* It keeps a reference to `group`, which may be NULL. NULL if out of memory. */
INTERNAL bobbin_promise *promise_new(bobbin_group *group);
/* With no lock. */
INTERNAL void promise_free(bobbin_promise *promise);

#endif
