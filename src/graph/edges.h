/* The edges between a task and the futures that it comes after, which are its sources.
 *
 * An edge lies in its dependent's memory, and is on its source's list (task/header.h has that
 * list's lock). The dependent's own lock guards the rest, and is taken first.
 *
 * Whoever ends a source owns its list from then on. It visits each dependent, under that one's
 * lock, and cuts the edge. If that settles the dependent's fate it tries header_decide, as a cancel
 * and a shutdown also may, and the one who wins moves the task on.
 *
 * A dependent may end while it still has edges: it was dropped, or needed only one source. The race
 * to fear is that each end of an edge is freed while the other is reaching for it. The source stays
 * because its ender must take the dependent's lock to cut the edge. The dependent stays because it
 * does not end until it has no edges. It takes them off the lists of sources that have not ended,
 * and waits for the enders of the rest, who call nothing on the way.
 *
 * Leaving dead edges on the lists would be simpler, but a promise that stays open would collect
 * them without end. A count of references would not fit in the common header. */
#ifndef BOBBIN_GRAPH_EDGES_H
#define BOBBIN_GRAPH_EDGES_H

#include "task/header.h"

#define MOST_SOURCES UINT32_MAX

/* As header_new, for a task whose `after` has been checked. It has no edges yet. */
INTERNAL bobbin_future *dependent_new(struct heap *heap, unsigned stripe, const bobbin_task *task,
                                      int64_t now, bool has_handle);
/* Before the header of such a task is freed, if it was refused. */
INTERNAL void sources_free(bobbin_future *dependent);

/* These two are for its submitter, who still has the sources' handles. */

/* Whether any source has yet to end, and is not a member of the task's own group. */
INTERNAL bool sources_include_outsider(bobbin_future *dependent);
/* Makes its edges. It is then waiting; or it is decided, and the answer is true. */
INTERNAL bool sources_join(bobbin_future *dependent);

/* With no lock, before it ends. */
INTERNAL void sources_leave(bobbin_future *dependent, bool has_run);

/* A new handle to the first source from `*index` on that has not ended, past which it moves
 * `*index`. NULL if there is none, or the task is no longer waiting. */
INTERNAL bobbin_future *sources_next(bobbin_future *dependent, uint32_t *index);

/* Before a dependent runs: fetches what its end will write, if it has dependents of its own. */
INTERNAL void dependents_prefetch(bobbin_future *dependent);

/* For an ender that has REMAINS_DEPENDENTS: cuts the edges, and shows `on_edge` each task that was
 * still waiting. Returns those that it has decided, oldest first. The `drop_status` of each is
 * BOBBIN_OK or BOBBIN_SKIPPED. */
INTERNAL struct task_list dependents_decide(bobbin_future *source,
                                            void (*on_edge)(bobbin_future *dependent));

#endif
