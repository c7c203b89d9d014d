/* Listed members: those that have a header, and join and leave under the group's lock, which the
 * caller holds. So a member joins in the same step that accepts it, and leaves in the same step
 * that makes its future ready. Each is on one of the group's three lists.
 *
 * Under a limit, a member needs a turn to be queued, and keeps it until it has ended. */
#ifndef BOBBIN_GROUP_MEMBERS_H
#define BOBBIN_GROUP_MEMBERS_H

#include "group/group.h"

/* Whether a new member can go to the queue, and need not be held. */
INTERNAL bool group_lets_through(bobbin_group *group);

/* Whether a new member that started at once would overtake one that must start before it. */
INTERNAL bool group_has_queued_predecessor(bobbin_group *group);

/* It joins with a turn if the caller is about to queue or run it, and otherwise aside. */
INTERNAL void member_join(bobbin_future *member, bool with_turn);
/* In place of that, if it is due but the group does not let it through. */
INTERNAL void member_join_held(bobbin_future *member, struct effects *effects);

/* For a member that is aside and due: queues it if it can, or else holds it. */
INTERNAL void member_make_ready(bobbin_future *member, struct effects *effects);

/* With no lock: it starts and stops running. */
INTERNAL void member_note_start(bobbin_future *member, struct effects *effects);
INTERNAL void member_note_stop(bobbin_future *member);

/* Sets a periodic member aside until its next run. */
INTERNAL void member_set_aside(bobbin_future *member, struct effects *effects);

/* Ends a member and makes its future ready. If `successor` is not NULL, it may be set to a member
 * that the caller must run next. */
INTERNAL enum remains member_end(bobbin_future *member, bobbin_status status, int result,
                                 bobbin_future **successor, struct effects *effects);

/* Ends a plain member, but for the count that plain_leave keeps. */
INTERNAL void group_note_plain_ending(bobbin_group *group, bobbin_status status, int result,
                                      struct effects *effects);

/* Drops a member that has not started and returns true, or else asks it to stop. */
INTERNAL bool member_cancel(bobbin_future *member, bobbin_status why, struct effects *effects);

INTERNAL void group_cancel(bobbin_group *group, struct effects *effects);
/* For a destroy or a detach. */
INTERNAL void group_close(bobbin_group *group, struct effects *effects);
/* For a shutdown. */
INTERNAL void group_drop_held(bobbin_group *group, bool only_periodic, struct effects *effects);

/* Takes the first queued member, for a waiter to run. It looks no further than `last`, if that is
 * not NULL. With `only_alone`, it takes none while a thread has another. */
INTERNAL bool group_claim(bobbin_group *group, const bobbin_future *last, bool only_alone,
                          struct entry *task);

/* Moves a dropped member to PLACE_ORPHANED. */
INTERNAL void member_orphan(bobbin_future *member);
INTERNAL bool group_has_orphan(bobbin_group *group);
/* An orphan that the caller must now end, or NULL. */
INTERNAL bobbin_future *group_adopt(bobbin_group *group);

#endif
