/* A thread pool for C.
 *
 * Make a pool with bobbin_create, give it tasks with bobbin_execute or bobbin_submit, and finish
 * with bobbin_destroy. Include `<bobbin/bobbin.h>`, which gathers the other headers.
 *
 * Every call is thread-safe, and none is async-signal-safe. One that can fail returns a
 * bobbin_status: the library never aborts, exits or prints. Any call that returns a status answers
 * BOBBIN_INVALID for a NULL pool, future or group, unless it says otherwise. Times are nanoseconds;
 * write them with BOBBIN_MS and its like.
 *
 * Structs end with private room for the fields of later versions, which must be zero. So give one
 * an initializer, such as `{.run = work}`, or start from a preset.
 *
 * On Windows a task must not end its thread, and no call may come from DllMain or from a
 * thread-local's destructor. */
#ifndef BOBBIN_BOBBIN_H
#define BOBBIN_BOBBIN_H

#include <bobbin/base.h>
#include <bobbin/group.h>
#include <bobbin/observe.h>
#include <bobbin/parallel.h>
#include <bobbin/pipeline.h>
#include <bobbin/pool.h>
#include <bobbin/task.h>

#endif
