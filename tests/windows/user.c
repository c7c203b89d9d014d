/* A user's program, which leaves the shared pool running when it exits. */
#ifdef USES_DROP_IN
#include "bobbin.h"
#else
#include <bobbin/bobbin.h>
#endif

#include <stdlib.h>

static int count_leaves(void *depth)
{
    int below = *(int *)depth - 1;
    if (below < 0)
        return 1;
    bobbin_subtask left;
    bobbin_fork(&left, count_leaves, &below);
    int right = count_leaves(&below);
    return bobbin_join(&left) + right;
}

int main(void)
{
    int depth = 12;
    int leaves = 0;
    bobbin_future *future = NULL;
    bobbin_task task = {.run = count_leaves, .arg = &depth, .name = "tree", .delay = BOBBIN_MS(1)};
    if (bobbin_submit(bobbin_shared_pool(), &task, &future) != BOBBIN_OK)
        return EXIT_FAILURE;
    bobbin_future_wait(future, BOBBIN_FOREVER, &leaves);
    bobbin_future_release(future);
    return leaves == 1 << depth ? EXIT_SUCCESS : EXIT_FAILURE;
}
