/* Members that have no header, in a group that has no limit or window and collects nothing.
 *
 * Such a member is a queue entry that names its group. It joins with one atomic addition, and a
 * worker subtracts a whole run of them at once, before it does anything else.
 *
 * A cancel and a waiter that helps must find them without searching the queue. So the group pins
 * each block that it has entries in, and searches only those. The race to fear is a member that
 * joins during the search. The searcher sets a flag and then reads the pins and the tail; the
 * submitter draws its ticket, pins its block, and then reads the flags. All of that is sequentially
 * consistent, so either the search finds the entry, or the submitter backs out and takes the lock.
 */
#ifndef BOBBIN_GROUP_PLAIN_H
#define BOBBIN_GROUP_PLAIN_H

#include "group/group.h"

/* With no lock. */

/* Call before reserving. It keeps the pins of a group that never empties from piling up. */
INTERNAL void plain_prepare(bobbin_group *group);

/* Counts a member whose entry is reserved. If it returns false, the caller must abandon the entry
 * and call plain_leave. */
INTERNAL bool plain_join(bobbin_group *group, struct entry *entry, unsigned stripe);

/* Members have ended with nothing to report. False if they may be the last, or it is time to prune
 * the pins: the caller must then take the lock, and call plain_leave. */
INTERNAL bool plain_try_to_leave(bobbin_group *group, size_t count);

/* With the lock. */

INTERNAL void plain_leave(bobbin_group *group, size_t count);

/* Takes the oldest plain member that is still queued. False if there is none, or if it is `to_run`
 * and may not start now. */
INTERNAL bool plain_claim(bobbin_group *group, bool to_run, struct entry *task);

/* Whether workers may owe it anything. */
INTERNAL bool plain_has_members(bobbin_group *group);

#endif
