#include "graph/promise.h"

bobbin_promise *promise_new(bobbin_group *group)
{
    bobbin_promise *promise = os_watch_forks() ? os_allocate(sizeof *promise) : NULL;
    if (!promise)
        return NULL;
    *promise = (bobbin_promise){.generation = os_process_generation(), .group = group};
    header_init_promise(&promise->header);
    header_add_handle(&promise->header);
    if (group)
        group_ref(group);
    return promise;
}

void promise_free(bobbin_promise *promise)
{
    if (promise->group)
        group_unref(promise->group);
    os_free(promise);
}
