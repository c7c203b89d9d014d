#include "engine/pool.h"

enum {
    MOST_WORKER_STRIPES = 128,
    FEWEST_OUTSIDE_STRIPES = 4,
    MOST_OUTSIDE_STRIPES = 16
};

static void *duplicate(const void *source, size_t size)
{
    void *copy = source ? os_allocate(size) : NULL;
    return copy ? memcpy(copy, source, size) : NULL;
}

static unsigned worker_stripes_for(const bobbin_config *config, unsigned cpus)
{
    /* At least two, as bobbin_configure may add threads. */
    unsigned stripes = config->max_threads < cpus ? config->max_threads : cpus;
    return stripes < 2 ? 2 : stripes > MOST_WORKER_STRIPES ? MOST_WORKER_STRIPES : stripes;
}

static unsigned outside_stripes_for(unsigned cpus)
{
    unsigned stripes = FEWEST_OUTSIDE_STRIPES;
    while (stripes < cpus && stripes < MOST_OUTSIDE_STRIPES)
        stripes *= 2;
    return stripes;
}

/* The striped parts follow the pool, in the same memory. */
static bobbin_pool *pool_allocate(const bobbin_config *config, unsigned cpus)
{
    unsigned workers = worker_stripes_for(config, cpus);
    unsigned outsiders = outside_stripes_for(cpus);
    unsigned stripes = workers + outsiders;
    unsigned lane_count = queue_lanes_for(config->order, stripes);
    bobbin_pool *pool =
        os_allocate_lines(sizeof *pool + outsiders * sizeof(struct outside_stripe) +
                          lane_count * sizeof(struct lane) +
                          stripes * (sizeof(struct heap_stripe) + sizeof(struct sharing_stripe)));
    if (!pool)
        return NULL;
    pool->cpus = cpus;
    pool->worker_stripes = workers;
    pool->outside_stripes = outsiders;
    pool->outside = (void *)(pool + 1);
    struct lane *lanes = (void *)(pool->outside + outsiders);
    struct heap_stripe *heap_stripes = (void *)(lanes + lane_count);
    heap_init(&pool->heap, heap_stripes, stripes);
    queue_init(&pool->queue, config->order, &pool->heap, lanes, stripes, workers);
    sharing_init(&pool->sharing, (void *)(heap_stripes + stripes), stripes);
    return pool;
}

bobbin_pool *pool_new(const bobbin_config *config, unsigned parallelism,
                      void *(*worker_entry)(void *), void *(*timer_entry)(void *))
{
    struct os_attributes *attributes = os_watch_forks() ? os_attributes_capture(config) : NULL;
    bobbin_pool *pool = attributes ? pool_allocate(config, os_attributes_cpus(attributes)) : NULL;
    if (!pool) {
        os_attributes_free(attributes);
        return NULL;
    }
    pool->generation = os_process_generation();
    pool->attributes = attributes;
    pool->worker_main = worker_entry;
    pool->timer_main = timer_entry;
    pool->fp_mode = os_fp_get();
    store_relaxed(&pool->references, 2);
    pool->timers.dispatcher = (struct dispatcher){&pool->queue, &pool->idle, &pool->probes};
    groups_init(&pool->groups, pool->timers.dispatcher);
    idle_init(&pool->idle);
    roster_init(&pool->roster);
    wait_queue_init(&pool->room.waiters);
    list_init(&pool->listeners.list);

    pool->config = *config;
    pool_set_config(pool, config, parallelism);
    pool->config.name = duplicate(config->name, config->name ? strlen(config->name) + 1 : 0);
    pool->config.cpus = duplicate(config->cpus, config->ncpus * sizeof *config->cpus);
    if (!pool->config.name == !config->name && !pool->config.cpus == !config->cpus)
        return pool;
    pool_free(pool);
    return NULL;
}

/* Field by field, because workers read the constant ones with no lock. */
void pool_set_config(bobbin_pool *pool, const bobbin_config *config, unsigned parallelism)
{
    bobbin_config *live = &pool->config;
    live->core_threads = config->core_threads;
    live->max_threads = config->max_threads;
    live->queue_capacity = config->queue_capacity;
    live->keep_alive = config->keep_alive;
    live->core_timeout = config->core_timeout;
    live->policy = config->policy;
    live->growth = config->growth;
    live->drop_delayed_on_shutdown = config->drop_delayed_on_shutdown;
    live->spare_threads = config->spare_threads;
    roster_set_most_uncounted(&pool->roster, config->spare_threads);
    store_relaxed(&pool->parallelism, parallelism);
    store_relaxed(&pool->policy, (uint8_t)config->policy);
    groups_set_capacity(&pool->groups, config->queue_capacity);
}

void pool_ref(bobbin_pool *pool)
{
    add_relaxed(&pool->references, 1);
}

/* acq_rel orders every use before the free. */
void pool_unref(bobbin_pool *pool)
{
    if (sub_acq_rel(&pool->references, 1) == 1)
        os_free(pool);
}

static void pool_note_heap_is_empty(struct pages *pages)
{
    pool_unref(CONTAINER_OF(pages, bobbin_pool, heap.pages));
}

void pool_free(bobbin_pool *pool)
{
    queue_free(&pool->queue);
    sharing_free(&pool->sharing);
    timers_free(&pool->timers);
    probes_free(&pool->probes);
    os_attributes_free(pool->attributes);
    os_free((void *)pool->config.name);
    os_free((void *)pool->config.cpus);
    heap_close(&pool->heap, pool_note_heap_is_empty);
    pool_unref(pool);
}

void pool_watch_tasks_in_calls(bobbin_pool *pool, bool watched)
{
    assert(lock_is_held(&pool->lock));
    if (watched == pool->lifecycle.watches_tasks_in_calls)
        return;
    pool->lifecycle.watches_tasks_in_calls = watched;
    for (unsigned index = 0; index < pool->outside_stripes; index++)
        count_watch(&pool->outside[index].tasks_in_calls, watched);
}

bool pool_has_tasks_in_calls(bobbin_pool *pool)
{
    for (unsigned index = 0; index < pool->outside_stripes; index++) {
        if (count_read(&pool->outside[index].tasks_in_calls) != 0)
            return true;
    }
    return false;
}

uint64_t pool_count(bobbin_pool *pool, unsigned counter)
{
    assert(lock_is_held(&pool->lock));
    uint64_t count = roster_count(&pool->roster, counter);
    for (unsigned index = 0; index < pool->outside_stripes; index++)
        count += counters_read(&pool->outside[index].counters, counter) +
                 counters_read(&pool->outside[index].shared_counters, counter);
    return count;
}

unsigned pool_parallelism(bobbin_pool *pool)
{
    return pool_is_usable(pool) ? load_relaxed(&pool->parallelism) : 1;
}

ALWAYS_INLINE bool pool_takes_shared_work(bobbin_pool *pool)
{
    enum flow flow = queue_flow(&pool->queue);
    return flow == FLOW_OPEN || flow == FLOW_PAUSED;
}

bool pool_has_work(bobbin_pool *pool)
{
    return queue_has_work(&pool->queue) ||
           (pool_takes_shared_work(pool) && sharing_has_work(&pool->sharing, NULL));
}

ALWAYS_INLINE int64_t pool_workers_at_work(bobbin_pool *pool)
{
    return (int64_t)roster_counted(&pool->roster) - idle_searching(&pool->idle) -
           idle_parked(&pool->idle) - load_relaxed(&pool->napping);
}

ALWAYS_INLINE bool pool_has_idle_cpu(bobbin_pool *pool)
{
    int64_t at_work = pool_workers_at_work(pool);
    return at_work < load_relaxed(&pool->parallelism) &&
           at_work + count_estimate(&pool->lifecycle.calls) < pool->cpus;
}

void pool_nap(bobbin_pool *pool, int64_t duration)
{
    add_relaxed(&pool->napping, 1);
    os_nap(duration);
    sub_relaxed(&pool->napping, 1);
}

bool pool_seems_idle(bobbin_pool *pool)
{
    return idle_searching(&pool->idle) + idle_parked(&pool->idle) >= roster_threads(&pool->roster);
}
