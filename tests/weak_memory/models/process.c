/* What is set up once in a process, by whichever thread comes first. */
#include "engine/pool.h"
#include "model.h"

/* In place of the C library's list. */
static os_word handlers;

#define pthread_atfork(prepare, parent, child) ((void)(child), add_relaxed(&handlers, 1), 0)
#include "os/unix/at_fork.h"

static void *register_and_look(void *registered)
{
    CHECK(at_fork_once(registered, NULL) && load_relaxed(&handlers) != 0);
    return NULL;
}

MODEL(handler_is_in_place_whoever_registered_it, 2000)
{
    ATOMIC(bool) registered = false;
    os_thread other = model_start(register_and_look, &registered);
    register_and_look(&registered);
    os_thread_join(other);
}

static void *use_shared_pool(void *found)
{
    dawdle();
    *(bobbin_pool **)found = bobbin_shared_pool();
    CHECK(bobbin_parallelism(*(bobbin_pool **)found) == 2);
    return NULL;
}

MODEL(shared_pool_is_made_once_and_seen_whole, 500)
{
    bobbin_pool *pools[2];
    os_thread other = model_start(use_shared_pool, &pools[0]);
    use_shared_pool(&pools[1]);
    os_thread_join(other);
    CHECK(pools[0] == pools[1]);
    pools[0]->is_shared = false; /* or it would count as a leak */
    bobbin_destroy(pools[0]);
}
