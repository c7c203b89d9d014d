/* A trace as JSON. docs/trace-format.md describes it. */
#ifndef BOBBIN_OBSERVE_TRACE_FILE_H
#define BOBBIN_OBSERVE_TRACE_FILE_H

#include "observe/recorder.h"
#include "observe/text.h"

/* Once no thread adds to the ring. Returns an errno, or 0. */
INTERNAL int trace_file_write(struct recorder *recorder, int64_t ended);

/* The first RING_FILE_NAMES bytes of an unfinished file. */
INTERNAL void trace_file_write_ring_header(struct recorder *recorder);

/* What each file of that run starts with, finished or not. */
INTERNAL void trace_file_add_opening(struct text *text, uint64_t run);

#endif
