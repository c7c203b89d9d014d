#include "engine/registry.h"

#include "core/per_process.h"

static struct {
    struct per_process process;
    struct lock lock;
    struct link pools;
    uint64_t added;
} registry = {.pools = {&registry.pools, &registry.pools}};

static void registry_reset(void)
{
    registry.lock = (struct lock){0};
    list_init(&registry.pools);
}

static void registry_lock(void)
{
    per_process_prepare(&registry.process, registry_reset);
    lock_acquire(&registry.lock);
}

void registry_add(bobbin_pool *pool)
{
    registry_lock();
    pool->listing.number = ++registry.added;
    list_append(&registry.pools, &pool->listing.link);
    lock_release(&registry.lock);
}

void registry_remove(bobbin_pool *pool)
{
    registry_lock();
    list_remove(&pool->listing.link);
    lock_release(&registry.lock);
}

void registry_each(void (*visit)(bobbin_pool *pool, void *context), void *context)
{
    registry_lock();
    LIST_FOR_EACH (link, &registry.pools)
        visit(CONTAINER_OF(link, bobbin_pool, listing.link), context);
    lock_release(&registry.lock);
}
