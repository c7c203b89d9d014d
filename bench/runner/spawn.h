/* A tree of tasks in which each submits two more and returns, with no join. */
#ifndef BENCH_SPAWN_H
#define BENCH_SPAWN_H

#include "contender.h"

/* Has `leaf` called with each number from 1 to `leaves`, which is below 2^31. Returns after the
 * pool's own wait, so for a pool that has none, before they have all run. One tree at a time. */
void spawn_tree(task_fn *leaf, size_t leaves);

#endif
