#include "threads/thread.h"

#include "engine/settle.h"
#include "engine/stack.h"

void thread_introduce(const bobbin_pool *pool, const char *suffix, bool is_timer_thread)
{
    os_name_thread(pool_name(pool), suffix);
    os_heavy_fence_check();
    stack_begin(os_attributes_stack_size(pool->attributes));
    this_thread()->must_not_exit = is_timer_thread;
}

void thread_depart_and_unlock(bobbin_pool *pool, void *memory)
{
    os_thread predecessor = {0};
    /* The shared pool has no owner to join its last thread, which a sanitizer would call a leak. */
    if (pool->is_shared)
        os_thread_detach(os_thread_self());
    bool has_predecessor = !pool->is_shared && roster_leave_unjoined(&pool->roster, &predecessor);
    this_thread()->worker = NULL;
    this_thread()->departed_from = pool;
    settle_and_unlock(pool);

    os_free(memory);
    if (has_predecessor)
        os_thread_join(predecessor);
}
