/* The calls on loops. */
#include "parallel/loop.h"
#include "parallel/reduce.h"

unsigned bobbin_parallelism(bobbin_pool *pool)
{
    return pool_parallelism(pool);
}

int bobbin_for_with(bobbin_pool *pool, size_t begin, size_t end, const bobbin_loop_limits *limits,
                    loop_body *body, void *arg)
{
    static const bobbin_loop_limits none;
    if (begin >= end)
        return 0;
    return body ? loop_run(pool, begin, end, limits ? limits : &none, body, arg) : BOBBIN_INVALID;
}

int bobbin_for(bobbin_pool *pool, size_t begin, size_t end, size_t grain, loop_body *body,
               void *arg)
{
    return bobbin_for_with(pool, begin, end, &(bobbin_loop_limits){.grain = grain}, body, arg);
}

bobbin_status bobbin_reduce(bobbin_pool *pool, size_t begin, size_t end,
                            const bobbin_reduction *reduction, void *result)
{
    if (!reduction || !reduction->fold || !reduction->combine || !result ||
        reduction->value_size == 0)
        return BOBBIN_INVALID;
    return reduce_range(pool, begin, end, reduction, result);
}
