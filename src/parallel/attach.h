/* A worker that stays with a team from one loop to the next.
 *
 * It does not count as searching meanwhile, so a loop writes no line that all its helpers share,
 * and needs no wake-up. It leaves when it has had nothing to do for about two wake-ups' time, or
 * sees other work. The last stays for as long as loops keep coming.
 *
 * Most loops that are over within a microsecond are best left to their leader. So a worker whose
 * last help was of no use looks less often, and joins only a loop that it has seen twice. That
 * delays its help by a few microseconds at most.
 *
 * A worker for which there is no CPU can help only if the others block. It naps between looks. */
#ifndef BOBBIN_PARALLEL_ATTACH_H
#define BOBBIN_PARALLEL_ATTACH_H

#include "engine/pool.h"

/* For a worker that is searching. It is free when this returns. */
INTERNAL void serve_team(struct worker *worker, struct team *team);

#endif
