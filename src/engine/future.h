/* Waiting for one task or promise, and cancelling it. The caller has a handle to it. */
#ifndef BOBBIN_ENGINE_FUTURE_H
#define BOBBIN_ENGINE_FUTURE_H

#include "engine/pool.h"

/* BOBBIN_OK once it has ended, BOBBIN_TIMEOUT or BOBBIN_DEADLOCK. */
INTERNAL bobbin_status future_await(bobbin_future *header, int64_t timeout);

INTERNAL bobbin_status future_cancel(bobbin_future *header);

#endif
