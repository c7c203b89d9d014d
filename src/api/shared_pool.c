/* The one pool of the process.
 *
 * It is never destroyed. A destructor cannot tell exit, which must not wait for tasks, from
 * dlclose, which would have to. So there is none, and the library stays loaded instead. */
#include "engine/pool.h"

#include <limits.h>
#include <stdlib.h>

/* Long beside the cost of starting a thread. */
#define SHARED_KEEP_ALIVE BOBBIN_SEC(1)

static ATOMIC(bobbin_pool *) shared_pool;

/* 1 more than the generation of the process in which a thread is making the pool, or else 0. It is
 * a lock that a fork() cannot leave held. */
static ATOMIC(unsigned) shared_pool_maker;

/* 0 unless the setting is a number of threads. */
static unsigned threads_from_environment(void)
{
    const char *text = os_trusted_setting("BOBBIN_THREADS");
    char *rest = NULL;
    long threads = text ? strtol(text, &rest, 10) : 0;
    return threads > 0 && threads < INT_MAX && *rest == '\0' ? (unsigned)threads : 0;
}

static bobbin_pool *shared_pool_new(void)
{
    bobbin_config config = bobbin_config_stealing();
    unsigned threads = threads_from_environment();
    if (threads != 0)
        config.core_threads = config.max_threads = threads;
    config.name = "shared";
    config.core_timeout = true;
    config.keep_alive = SHARED_KEEP_ALIVE;
    bobbin_pool *pool;
    if (bobbin_create(&pool, &config) == BOBBIN_OK)
        pool->is_shared = true;
    return pool;
}

static OUT_OF_LINE bobbin_pool *shared_pool_make(void)
{
    if (!os_watch_forks())
        return NULL;
    /* Before our lock, which a library's constructor may ask for while it has the loader's. */
    os_stay_loaded(&shared_pool);
    unsigned maker = os_process_generation() + 1;
    for (unsigned turns = 0; exchange_acquire(&shared_pool_maker, maker) == maker;)
        spin_or_nap(&turns);
    bobbin_pool *pool = load_relaxed(&shared_pool);
    if (!pool_is_usable(pool)) {
        pool = shared_pool_new();
        store_release(&shared_pool, pool);
    }
    store_release(&shared_pool_maker, 0);
    return pool;
}

/* The acquire pairs with the release above. */
bobbin_pool *bobbin_shared_pool(void)
{
    bobbin_pool *pool = load_acquire(&shared_pool);
    return pool_is_usable(pool) ? pool : shared_pool_make();
}
