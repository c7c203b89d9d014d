#include "observe/auto_trace.h"

#include "engine/frame.h"
#include "engine/registry.h"
#include "observe/text.h"
#include "observe/trace.h"

#include <errno.h>
#include <string.h>

#define TRACE_VARIABLE "BOBBIN_TRACE"

static ATOMIC(unsigned) traced_pool_count;

/* The child of a fork() keeps it, as a daemon's ancestors may be gone. */
static uint64_t own_run(const char *path)
{
    static ATOMIC(uint64_t) run;
    if (load_relaxed(&run) == 0)
        store_relaxed(&run, os_run_id(TRACE_VARIABLE, path));
    return load_relaxed(&run);
}

/* "run.json" for the first pool, then "run.2.json" and so on. */
static void add_numbered_path(struct text *text, const char *path, unsigned number)
{
    const char *dot = strrchr(path, '.');
    size_t stem = dot && !strpbrk(dot, OS_PATH_SEPARATORS) ? (size_t)(dot - path) : strlen(path);
    text_add_bytes(text, path, stem);
    if (number > 1) {
        text_add(text, ".");
        text_add_count(text, number);
    }
    text_add_bytes(text, path + stem, strlen(path + stem) + 1);
}

/* False if the file is another process's: children inherit the variable. */
static bool try_numbered_file(bobbin_pool *pool, const char *path, unsigned number)
{
    struct text numbered = {.file = -1};
    add_numbered_path(&numbered, path, number);
    struct trace_request request = {
        .owner = TRACE_OF_ENVIRONMENT, .path = numbered.bytes, .run = own_run(path)};
    bool taken =
        numbered.error == 0 && trace_start(pool, request) == BOBBIN_INVALID && errno == EBUSY;
    os_free(numbered.bytes);
    return !taken;
}

/* It takes a reference, as a stop can end a pool and so cannot be made from here. */
static void list_for_exit(bobbin_pool *pool, void *list)
{
    bobbin_pool **first = list;
    if (this_thread()->finishes_trace_of == pool)
        return;
    pool_ref(pool);
    pool->listing.next_at_exit = *first;
    *first = pool;
}

/* exit() may come from a signal handler or a visitor, in the middle of a call on a pool. A stop
 * would then wait for this thread, so the file is left as a crash would leave it. */
static void write_traces_at_exit(void)
{
    if (holds_a_lock())
        return;
    bobbin_pool *first = NULL;
    registry_each(list_for_exit, (void *)&first);
    for (bobbin_pool *pool = first, *next; pool; pool = next) {
        next = pool->listing.next_at_exit;
        trace_stop(pool, TRACE_OF_ENVIRONMENT);
        pool_unref(pool);
    }
}

void trace_if_environment_asks(bobbin_pool *pool)
{
    const char *path = os_trusted_setting(TRACE_VARIABLE);
    if (!path || *path == '\0')
        return;
    os_at_exit(write_traces_at_exit);
    while (!try_numbered_file(pool, path, add_relaxed(&traced_pool_count, 1) + 1))
        continue;
}
