/* Copies of task names. A name that is observed is read long after its submit, and the caller's own
 * string may be gone by then.
 *
 * They lie one after another in one block, which holds no pointer and so can be saved as it is. The
 * hash table only grows, so finding a name needs no lock. */
#ifndef BOBBIN_PROBE_NAMES_H
#define BOBBIN_PROBE_NAMES_H

#include "core/lock.h"
#include "probe/trace_event.h"

/* A model checker asks for fewer. */
#ifndef NAME_BYTES
#define NAME_BYTES ((size_t)RING_FILE_EVENTS - RING_FILE_NAMES)
#endif

enum {
    NAME_BUCKETS = 1024,
    /* Timing keeps a row of figures for tasks with no name, for each of the first names, and for
     * all the rest together. */
    MOST_TIMED_NAMES = 64,
    ROW_OF_UNNAMED = 0,
    ROW_OF_OTHERS = 1,
    NAME_ROWS = 2 + MOST_TIMED_NAMES
};

/* Start from zero. */
struct names {
    ATOMIC(uint32_t) buckets[NAME_BUCKETS];
    ATOMIC(uint32_t) used; /* bytes of `block`, which do not change again */
    char *block;           /* made for the first name */
    struct lock lock;      /* for adding */
    uint32_t count;
    ATOMIC(const char *) of_row[NAME_ROWS];
};

/* A copy that lasts until names_free: "other" when there is no more room, and NULL if out of
 * memory. */
INTERNAL const char *names_intern(struct names *names, const char *text);
INTERNAL void names_free(struct names *names);

/* How much of `block` may be read. */
INTERNAL uint32_t names_size(struct names *names);
/* NULL for a row that no name has yet. */
INTERNAL const char *names_of_row(struct names *names, unsigned row);

/* These take a copy, or NULL. The offset is in `block`, and 0 for NULL. */
INTERNAL uint32_t name_offset(const char *copy);
INTERNAL unsigned name_row(const char *copy);

#endif
