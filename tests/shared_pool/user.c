/* A library that does its work on the shared pool. */
#include <bobbin/bobbin.h>

BOBBIN_API bobbin_status user_execute(bobbin_fn *run, void *arg);

bobbin_status user_execute(bobbin_fn *run, void *arg)
{
    return bobbin_execute(bobbin_shared_pool(), run, arg);
}
