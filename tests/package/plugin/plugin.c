/* A plug-in with more thread-locals than glibc's reserve holds, which forks inside a task. */
#include <bobbin/bobbin.h>

__attribute__((visibility("default"))) int plugin_run(void);

static _Thread_local volatile char scratch[8192];

static int use_scratch(void *unused)
{
    (void)unused;
    return scratch[sizeof scratch - 1];
}

static int fork_and_join(void *arg)
{
    bobbin_subtask half;
    bobbin_fork(&half, use_scratch, arg);
    return bobbin_join(&half);
}

int plugin_run(void)
{
    bobbin_pool *pool = NULL;
    bobbin_status status = bobbin_create(&pool, NULL);
    if (status == BOBBIN_OK)
        status = bobbin_invoke(pool, fork_and_join, NULL, NULL);
    bobbin_destroy(pool);
    return (int)status;
}
