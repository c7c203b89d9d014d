/* Taking a submitted task in, or turning it away.
 *
 * admit_once holds every rule. It is first tried without the pool's lock, where it either finishes
 * or says that it needs that lock. Under the lock it may instead ask for something that cannot be
 * done with the task's own locks held, such as starting a thread or waiting. It is then tried
 * again, since anything may have changed meanwhile. */
#ifndef BOBBIN_ENGINE_ADMIT_H
#define BOBBIN_ENGINE_ADMIT_H

#include "engine/pool.h"

/* In place of a deadline: at saturation, do as the pool's policy says. */
#define FOLLOW_POLICY INT64_C(-1)

/* The common case, and all that bobbin_execute needs in a stream: queues a task with no header and
 * no group, if one ticket does it. Once that `has_missed`, it opens the next window first. */
INTERNAL bool admit_by_ticket(bobbin_pool *pool, struct caller caller, const struct entry *task,
                              bool has_missed);

/* The same for a plain member (group/plain.h). If it returns false, the member needs a header. */
INTERNAL bool admit_plain_member(bobbin_pool *pool, struct caller caller, const struct entry *task,
                                 int64_t deadline);

/* For any task but a plain member or a dependent. One that is not accepted is still the caller's,
 * and its header must be freed. */
INTERNAL bobbin_status admit(bobbin_pool *pool, struct caller caller, struct entry *task,
                             int64_t deadline);

/* The same for a task that has sources. */
INTERNAL bobbin_status admit_dependent(bobbin_pool *pool, struct caller caller, struct entry *task,
                                       int64_t deadline);

#endif
