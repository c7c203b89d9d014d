/* Configurations: presets, checks, and changing a live pool's. */
#include "pool/config.h"

#include "policy/policy.h"
#include "sched/drop.h"
#include "sched/idle.h"
#include "sched/room.h"
#include "sched/settle.h"
#include "sched/worker.h"

#include <limits.h>
#include <string.h>

enum {
    DEFAULT_QUEUE_CAPACITY = 65536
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
    return config_sized(cpus, cpus, DEFAULT_QUEUE_CAPACITY);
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

unsigned config_parallelism(const bobbin_config *config)
{
    return policy_parallelism(config, config->core_threads == 0 ? bobbin_cpu_count() : 0);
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

/* Field by field, because workers read the constant ones with no lock. */
static void copy_live_fields(bobbin_config *to, const bobbin_config *from)
{
    to->core_threads = from->core_threads;
    to->max_threads = from->max_threads;
    to->queue_capacity = from->queue_capacity;
    to->keep_alive = from->keep_alive;
    to->core_timeout = from->core_timeout;
    to->policy = from->policy;
    to->growth = from->growth;
    to->drop_delayed_on_shutdown = from->drop_delayed_on_shutdown;
}

bobbin_status bobbin_configure(bobbin_pool *pool, const bobbin_config *config)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    if (bobbin_config_error(config) || !same_constant_fields(&pool->config, config))
        return BOBBIN_INVALID;
    unsigned parallelism = config_parallelism(config);
    pool_lock(pool);
    copy_live_fields(&pool->config, config);
    store_relaxed(&pool->parallelism, parallelism);
    idle_wake_all(pool);
    room_wake_all(pool);
    struct doomed doomed = {0};
    hold_sweep(pool, &doomed);
    drop_doomed_and_unlock(pool, &doomed);
    return BOBBIN_OK;
}

bobbin_status bobbin_prestart(bobbin_pool *pool, unsigned count)
{
    if (!pool_is_usable(pool))
        return pool_why_unusable(pool);
    bool started = true;
    pool_lock(pool);
    for (; started && count > 0; count--) {
        if (pool->state != BOBBIN_STATE_RUNNING || pool->threads >= pool->config.core_threads)
            break;
        started = worker_start(pool, NULL);
    }
    settle_and_unlock(pool);
    return started ? BOBBIN_OK : BOBBIN_NO_RESOURCES;
}

static void set_paused(bobbin_pool *pool, bool paused)
{
    if (!pool_is_usable(pool))
        return;
    pool_lock(pool);
    pool->paused = paused && pool->state == BOBBIN_STATE_RUNNING;
    room_wake_all(pool);
    settle_and_unlock(pool);
}

void bobbin_pause(bobbin_pool *pool)
{
    set_paused(pool, true);
}

void bobbin_resume(bobbin_pool *pool)
{
    set_paused(pool, false);
}
