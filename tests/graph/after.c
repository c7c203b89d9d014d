#include "after.h"

bobbin_future *submit_probe(bobbin_pool *pool, probe *subject, bobbin_task fields)
{
    bobbin_task callbacks = probe_task(subject);
    fields.run = callbacks.run;
    fields.arg = callbacks.arg;
    fields.done = callbacks.done;
    fields.release = callbacks.release;
    EXPECT_OK(bobbin_submit(pool, &fields, &subject->future));
    return subject->future;
}

bobbin_future *extend_chain(bobbin_pool *pool, bobbin_task task, bobbin_future *source)
{
    bobbin_future *future;
    task.after = &source;
    task.after_count = 1;
    EXPECT_OK(bobbin_submit(pool, &task, &future));
    bobbin_future_release(source);
    return future;
}

bobbin_status future_finish(bobbin_future *future)
{
    bobbin_status status = bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
    bobbin_future_release(future);
    return status;
}

pledge pledge_make(void)
{
    pledge made;
    EXPECT_OK(bobbin_promise_create(&made.promise, &made.future));
    return made;
}

void pledge_end(pledge made, int result)
{
    bobbin_promise_end(made.promise, result);
    bobbin_future_release(made.future);
}

void on_worker(bobbin_pool *pool, bobbin_fn *body, void *arg)
{
    EXPECT_OK(bobbin_invoke(pool, body, arg, NULL));
}

bobbin_pool *pool_of_kind(int kind)
{
    bobbin_config config = config_of(3, 3, 16, BOBBIN_POLICY_BLOCK);
    if (kind == 1)
        config.order = BOBBIN_ANY_ORDER;
    else if (kind == 2)
        config.order = BOBBIN_LIFO;
    else if (kind == 3)
        config = config_of(0, 4, 0, BOBBIN_POLICY_BLOCK);
    else if (kind == 4)
        config = bobbin_config_single();
    return pool_of(config);
}
