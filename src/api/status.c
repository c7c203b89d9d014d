/* What the library says of itself. */
#include <bobbin/bobbin.h>
#include <string.h>

const char *bobbin_version(void)
{
    return BOBBIN_VERSION;
}

int bobbin_version_number(void)
{
    return BOBBIN_VERSION_NUMBER;
}

size_t bobbin_sizeof(const char *type)
{
#define SIZE_OF(name)       \
    {                       \
#name, sizeof(name) \
    }
    static const struct {
        const char *name;
        size_t size;
    } types[] = {
        SIZE_OF(bobbin_allocator), SIZE_OF(bobbin_config),     SIZE_OF(bobbin_group_config),
        SIZE_OF(bobbin_histogram), SIZE_OF(bobbin_hooks),      SIZE_OF(bobbin_loop_limits),
        SIZE_OF(bobbin_metrics),   SIZE_OF(bobbin_pipeline),   SIZE_OF(bobbin_reduction),
        SIZE_OF(bobbin_stage),     SIZE_OF(bobbin_stats),      SIZE_OF(bobbin_subtask),
        SIZE_OF(bobbin_task),      SIZE_OF(bobbin_worker_info)};
#undef SIZE_OF
    for (size_t i = 0; type && i < sizeof types / sizeof *types; i++) {
        if (strcmp(type, types[i].name) == 0)
            return types[i].size;
    }
    return 0;
}

const char *bobbin_strerror(bobbin_status status)
{
    static const char *const messages[] = {
        [BOBBIN_OK] = "success",
        [BOBBIN_FAILED] = "the task returned an error",
        [BOBBIN_INVALID] = "invalid argument or configuration",
        [BOBBIN_NO_RESOURCES] = "out of memory or threads",
        [BOBBIN_REJECTED] = "rejected: the pool is saturated",
        [BOBBIN_SHUTDOWN] = "the pool is shut down",
        [BOBBIN_TIMEOUT] = "the wait timed out",
        [BOBBIN_CANCELLED] = "cancelled",
        [BOBBIN_DISCARDED] = "discarded by the pool's policy",
        [BOBBIN_EXPIRED] = "the task did not start within its timeout",
        [BOBBIN_THREAD_EXITED] = "the task exited its thread",
        [BOBBIN_BUSY] = "already running or in use",
        [BOBBIN_ENDED] = "the task has already ended",
        [BOBBIN_DEADLOCK] = "the wait includes the caller, and would never end",
        [BOBBIN_EMPTY] = "nothing is left to collect",
        [BOBBIN_WRONG_PROCESS] = "the pool belongs to the parent process",
        [BOBBIN_SKIPPED] = "skipped: what it came after did not succeed",
    };
    bool known = (size_t)status < sizeof messages / sizeof *messages;
    return known ? messages[status] : "unknown status";
}
