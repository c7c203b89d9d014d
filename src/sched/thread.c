#include "sched/thread.h"

#include "sched/settle.h"

void thread_introduce(const bobbin_pool *pool, const char *suffix)
{
    os_name_thread(pool_name(pool), suffix);
    os_heavy_fence_check();
}

void thread_depart_and_unlock(bobbin_pool *pool, os_thread self, void *memory)
{
    bool has_predecessor = pool->has_unjoined;
    os_thread predecessor = pool->unjoined;
    pool->has_unjoined = true;
    pool->unjoined = self;
    settle_and_unlock(pool);

    os_free(memory);
    if (has_predecessor)
        os_thread_join(predecessor);
}
