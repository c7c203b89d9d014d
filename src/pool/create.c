/* Making a pool. */
#include "observe/auto_trace.h"
#include "pool/config.h"
#include "sched/memory.h"
#include "sched/settle.h"

#include <string.h>

static void *duplicate(const void *source, size_t size)
{
    void *copy = source ? os_allocate(size) : NULL;
    return copy ? memcpy(copy, source, size) : NULL;
}

/* False if out of memory. The pool owns whatever was copied either way. */
static bool pool_adopt_config(bobbin_pool *pool, const bobbin_config *config)
{
    pool->config = *config;
    pool->config.name = duplicate(config->name, config->name ? strlen(config->name) + 1 : 0);
    pool->config.cpus = duplicate(config->cpus, config->ncpus * sizeof *config->cpus);
    pool->attributes = os_attributes_capture(config);
    return pool->attributes && !pool->config.name == !config->name &&
           !pool->config.cpus == !config->cpus;
}

static bobbin_pool *pool_new(const bobbin_config *config)
{
    bobbin_pool *pool = os_watch_forks() ? os_allocate_lines(sizeof *pool) : NULL;
    if (!pool)
        return NULL;
    pool->generation = os_process_generation();
    pool_retain(pool);
    queue_init(&pool->queue, config->order);
    list_init(&pool->idle_stack);
    list_init(&pool->offers);
    list_init(&pool->holding_groups);
    list_init(&pool->window_waiters);
    list_init(&pool->roster);
    list_init(&pool->room_line);
    list_init(&pool->listeners);
    if (!pool_adopt_config(pool, config)) {
        pool_dispose(pool);
        return NULL;
    }
    unsigned cpus = os_attributes_cpus(pool->attributes);
    pool->cpus = cpus;
    pool->may_spin = cpus > 1;
    store_relaxed(&pool->parallelism, config_parallelism(config));
    os_heavy_fence_check();
    settle_takers(pool);
    trace_if_environment_asks(pool);
    return pool;
}

bobbin_status bobbin_create(bobbin_pool **pool, const bobbin_config *config)
{
    if (!pool)
        return BOBBIN_INVALID;
    *pool = NULL;
    bobbin_config chosen = config ? *config : bobbin_config_default();
    if (bobbin_config_error(&chosen))
        return BOBBIN_INVALID;
    *pool = pool_new(&chosen);
    return *pool ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}
