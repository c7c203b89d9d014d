/* Copies of task names. A name that is observed is read long after its submit, and the caller's own
 * string may be gone by then.
 *
 * It is a hash table that only grows, so it needs no lock. Two threads may both add a name. */
#ifndef BOBBIN_PROBE_NAMES_H
#define BOBBIN_PROBE_NAMES_H

#include "os/os.h"

enum {
    NAME_BUCKETS = 1024
};

/* Start from zero. */
struct names {
    ATOMIC(struct name *) buckets[NAME_BUCKETS];
    ATOMIC(size_t) bytes;
};

/* A copy that lasts until names_free, or "other" when there is no more room. */
INTERNAL const char *names_intern(struct names *names, const char *text);
INTERNAL void names_free(struct names *names);

#endif
