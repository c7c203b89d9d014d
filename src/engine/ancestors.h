/* Running what a waiter's task comes after, and nothing else.
 *
 * The waiter may be the only worker. So it walks back from its task, or from its group's members,
 * through other pools' tasks and groups' futures too. On the way forward again it runs each task of
 * its own pool that has become ready. One walk is linear, and runs all that depends on nobody else.
 *
 * When it must sleep, any of those tasks may become ready meanwhile, and none of them knows of it.
 * So a prepared waiter sets the pool's `has_helper` before it walks. Whoever moves an accepted task
 * on reads that flag, and if it is set, wakes every stall (stall.h). The move is either under a
 * lock that the walk also takes, or after header_decide, which like the flag is sequentially
 * consistent. So the walk finds the task moved, or the mover finds the flag. A group whose future
 * the walk has visited gets a flag of its own, for the sake of members that join later. */
#ifndef BOBBIN_ENGINE_ANCESTORS_H
#define BOBBIN_ENGINE_ANCESTORS_H

#include "engine/wait.h"

/* Whether the caller is a pool's code, and waits with no timeout. */
INTERNAL bool ancestors_need_help(const struct waiting *wait);

/* Walks once, from a waiting task or promise, or else from a group's waiting members. BOBBIN_BUSY
 * if it ran or ended any task, and BOBBIN_EMPTY if not. Or why the wait must fail: BOBBIN_DEADLOCK,
 * BOBBIN_NO_RESOURCES or BOBBIN_WRONG_PROCESS. */
INTERNAL bobbin_status ancestors_help(struct waiting *wait, bobbin_future *task,
                                      bobbin_group *group);

#endif
