/* The traces that BOBBIN_TRACE asks for, which are also written when the program exits. */
#ifndef BOBBIN_OBSERVE_AUTO_TRACE_H
#define BOBBIN_OBSERVE_AUTO_TRACE_H

#include "engine/pool.h"

/* For a new pool: starts its trace, if any. A failure is silent: the program did not ask. */
INTERNAL void trace_if_environment_asks(bobbin_pool *pool);

#endif
