/* Configurations: presets, checks, and making and changing a pool. */
#include "engine/control.h"
#include "engine/registry.h"
#include "engine/settle.h"
#include "engine/stall.h"
#include "observe/auto_trace.h"
#include "observe/watch.h"
#include "policy/policy.h"
#include "threads/thread.h"

#include <limits.h>
#include <string.h>

enum {
    DEFAULT_QUEUE_CAPACITY = 65536,
    DEFAULT_SPARE_THREADS = 256
};

static bobbin_config config_sized(unsigned core_threads, unsigned max_threads, size_t capacity)
{
    return (bobbin_config){.core_threads = core_threads,
                           .max_threads = max_threads,
                           .queue_capacity = capacity,
                           .keep_alive = BOBBIN_SEC(60)};
}

bobbin_config bobbin_config_default(void)
{
    unsigned cpus = bobbin_cpu_count();
    bobbin_config config = config_sized(cpus, cpus, DEFAULT_QUEUE_CAPACITY);
    config.spare_threads = DEFAULT_SPARE_THREADS;
    return config;
}

bobbin_config bobbin_config_stealing(void)
{
    bobbin_config config = bobbin_config_default();
    config.order = BOBBIN_ANY_ORDER;
    return config;
}

bobbin_config bobbin_config_fixed(unsigned threads)
{
    return config_sized(threads, threads, BOBBIN_UNBOUNDED);
}

bobbin_config bobbin_config_single(void)
{
    return bobbin_config_fixed(1);
}

bobbin_config bobbin_config_cached(void)
{
    return config_sized(0, UINT_MAX, 0);
}

const char *bobbin_config_error(const bobbin_config *config)
{
    if (!config)
        return "config is NULL";
    const char *error = policy_config_error(config);
    for (size_t i = 0; !error && i < config->ncpus; i++) {
        if (!os_cpu_exists(config->cpus[i]))
            error = "cpus names a CPU that this machine does not have";
    }
    return error;
}

/* It may read files. */
static unsigned config_parallelism(const bobbin_config *config)
{
    return policy_parallelism(config, config->core_threads == 0 ? bobbin_cpu_count() : 0);
}

bobbin_status bobbin_create(bobbin_pool **pool, const bobbin_config *config)
{
    if (!pool)
        return BOBBIN_INVALID;
    *pool = NULL;
    bobbin_config chosen = config ? *config : bobbin_config_default();
    if (bobbin_config_error(&chosen))
        return BOBBIN_INVALID;
    *pool = pool_new(&chosen, config_parallelism(&chosen), worker_main, timer_thread_main);
    if (!*pool)
        return BOBBIN_NO_RESOURCES;
    stalls_prepare();
    os_heavy_fence_check();
    registry_add(*pool);
    trace_if_environment_asks(*pool);
    watch_if_environment_asks();
    return BOBBIN_OK;
}

bobbin_config bobbin_get_config(bobbin_pool *pool)
{
    if (!pool_is_usable(pool))
        return (bobbin_config){0};
    pool_lock(pool);
    bobbin_config config = pool->config;
    pool_unlock(pool);
    return config;
}

static bool same_name(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool same_cpus(const bobbin_config *one, const bobbin_config *other)
{
    return one->ncpus == other->ncpus &&
           (one->ncpus == 0 || memcmp(one->cpus, other->cpus, one->ncpus * sizeof(int)) == 0);
}

static bool same_constant_fields(const bobbin_config *one, const bobbin_config *other)
{
    return same_name(one->name, other->name) && same_cpus(one, other) &&
           one->order == other->order && one->stack_size == other->stack_size &&
           one->nice == other->nice && one->block_signals == other->block_signals &&
           memcmp(&one->hooks, &other->hooks, sizeof one->hooks) == 0;
}

bobbin_status bobbin_configure(bobbin_pool *pool, const bobbin_config *config)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (bobbin_config_error(config) || !same_constant_fields(&pool->config, config))
        return BOBBIN_INVALID;
    pool_configure(pool, config, config_parallelism(config));
    return BOBBIN_OK;
}
