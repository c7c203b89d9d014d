#include "observe/auto_trace.h"

#include "engine/frame.h"
#include "observe/text.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_POOLS_TRACED_BY_ENVIRONMENT = 64
};

/* Each holds a reference to its pool. Whoever exchanges one for NULL gets that reference. There is
 * no lock, which a fork() could leave held. */
static ATOMIC(bobbin_pool *) traced_pools[MOST_POOLS_TRACED_BY_ENVIRONMENT];
static ATOMIC(unsigned) traced_pool_count;

/* "run.json" for the first pool, then "run.2.json" and so on. */
static void add_numbered_path(struct text *text, const char *path, unsigned number)
{
    const char *name = strrchr(path, '/');
    const char *extension = strrchr(name ? name : path, '.');
    size_t stem = extension ? (size_t)(extension - path) : strlen(path);
    text_add_bytes(text, path, stem);
    if (number > 1) {
        text_add(text, ".");
        text_add_count(text, number);
    }
    text_add_bytes(text, path + stem, strlen(path + stem) + 1);
}

/* False if another process is recording there: children inherit the variable. */
static bool try_numbered_file(bobbin_pool *pool, const char *path, unsigned index)
{
    struct text numbered = {.file = -1};
    add_numbered_path(&numbered, path, index + 1);
    bobbin_status status =
        numbered.error == 0 ? bobbin_trace_start(pool, numbered.bytes, 0) : BOBBIN_NO_RESOURCES;
    bool taken = status == BOBBIN_INVALID && errno == EBUSY;
    if (status == BOBBIN_OK) {
        pool_ref(pool);
        pool->tracing.exit_entry = &traced_pools[index];
        store_release(&traced_pools[index], pool);
    }
    os_free(numbered.bytes);
    return !taken;
}

void trace_if_environment_asks(bobbin_pool *pool)
{
    const char *path = os_trusted_setting("BOBBIN_TRACE");
    if (!path || *path == '\0')
        return;
    while (load_relaxed(&traced_pool_count) < MOST_POOLS_TRACED_BY_ENVIRONMENT) {
        unsigned index = add_relaxed(&traced_pool_count, 1);
        if (index >= MOST_POOLS_TRACED_BY_ENVIRONMENT || try_numbered_file(pool, path, index))
            return;
    }
}

/* exit() may come from a signal handler or a visitor, in the middle of a call on the pool. */
static bool stop_would_wait_for_this_thread(bobbin_pool *pool)
{
    return this_thread()->finishes_trace_of == pool || holds_a_lock();
}

__attribute__((destructor)) static void write_traces_at_exit(void)
{
    for (size_t index = 0; index < MOST_POOLS_TRACED_BY_ENVIRONMENT; index++) {
        bobbin_pool *pool = exchange_acquire(&traced_pools[index], NULL);
        if (!pool_is_usable(pool))
            continue;
        if (!stop_would_wait_for_this_thread(pool))
            bobbin_trace_stop(pool);
        pool_unref(pool);
    }
}
