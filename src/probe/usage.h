/* How much of a span a thread spent on a CPU, asleep, and waiting for a CPU.
 *
 * Asking the system takes several times as long as a short task does. So a span that is too short
 * to have slept counts as all computing, and in a run of such spans the system is asked only now
 * and then. A long span that follows them starts from the last answer, on the assumption that the
 * thread has computed since, which is wrong by at most USAGE_KEEPS_FOR. */
#ifndef BOBBIN_PROBE_USAGE_H
#define BOBBIN_PROBE_USAGE_H

#include "os/os.h"
#include "probe/trace_event.h"

#define SHORT_SPAN BOBBIN_US(10)
#define USAGE_KEEPS_FOR BOBBIN_US(50)

/* Sets `at`, and returns what usage_end takes. */
INTERNAL struct os_usage usage_begin(struct trace_event *span);
/* Once `duration` is set. It fills in the rest. */
INTERNAL void usage_end(struct trace_event *span, struct os_usage before);

#endif
