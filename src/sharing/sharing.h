/* Work that its owner is getting on with, but that others may share: forks, and loops. Each stripe
 * of threads has its own deques and teams, and there is no list of them all. To the idle protocol
 * (workers/idle.h) they are work as a queued task is.
 *
 * A worker that waits at a latch shares only in what is below that latch. Before it sleeps it
 * counts itself, and then looks. Whoever shares work looks at that count afterwards, and if it is
 * not 0 tells the latches above that work. */
#ifndef BOBBIN_SHARING_SHARING_H
#define BOBBIN_SHARING_SHARING_H

#include "sharing/deque.h"
#include "sharing/team.h"

struct sharing_stripe {
    struct fork_stripe forks;
    OWN_LINE team_list teams;
};

struct sharing {
    struct sharing_stripe *stripes; /* constant */
    unsigned stripe_count;          /* constant */
    ATOMIC(bool) is_used; /* so that a pool that never shares has nothing to look through */

    OWN_LINE ATOMIC(unsigned) sleeping_joiners;
};

/* Both are zeroed. */
INTERNAL void sharing_init(struct sharing *sharing, struct sharing_stripe *stripes,
                           unsigned stripe_count);
INTERNAL void sharing_free(struct sharing *sharing);

/* The caller's own, to share through. */
INTERNAL struct sharing_stripe *sharing_own_stripe(struct sharing *sharing, unsigned stripe);
/* How many stripes are worth looking through. */
INTERNAL unsigned sharing_stripes(struct sharing *sharing);

/* Whether there is anything for an idle worker, other than in `except`, which may be NULL. */
INTERNAL bool sharing_has_work(struct sharing *sharing, const struct team *except);
/* Whether some fork or loop has yet to finish, as far as can be seen. */
INTERNAL bool sharing_is_busy(struct sharing *sharing);

INTERNAL void sharing_count_sleeper(struct sharing *sharing, bool sleeps);
/* Call after sharing work that is below `within`, which may be NULL. */
INTERNAL void sharing_wake_joiners(struct sharing *sharing, struct latch *within);

#endif
