/* A trace as Chrome's trace-event JSON. docs/trace-format.md is the specification: it is a stored
 * format, so a change that an older reader would misread needs a new version. */
#ifndef BOBBIN_OBSERVE_TRACE_FILE_H
#define BOBBIN_OBSERVE_TRACE_FILE_H

#include "probe/trace_buffer.h"

/* Returns an errno, or 0. */
INTERNAL int trace_file_write(struct trace_buffer *trace);

#endif
