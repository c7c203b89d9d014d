/* GLib's GThreadPool, with threads of its own. It has no futures: a GAsyncQueue carries replies. */
#include "contender.h"

#include <glib.h>
#include <stdatomic.h>

static GThreadPool *pool;
static GAsyncQueue *replies;

/* GLib queues one pointer for a task. Keeping the rest here saves it an allocation. The queue's
 * lock orders these, so relaxed is enough. */
static _Atomic(task_fn *) body;
static _Atomic(void *) awaited;

static void run_task(void *arg, void *unused)
{
    (void)unused;
    atomic_load_explicit(&body, memory_order_relaxed)(arg);
    if (arg == atomic_load_explicit(&awaited, memory_order_relaxed))
        g_async_queue_push(replies, arg);
}

static void start(unsigned threads)
{
    replies = g_async_queue_new();
    pool = g_thread_pool_new(run_task, NULL, (int)threads, TRUE, NULL);
    require(pool != NULL, "cannot make the pool");
}

static void stop(void)
{
    g_thread_pool_free(pool, FALSE, TRUE);
    g_async_queue_unref(replies);
}

static void open_pool(struct producer *producer)
{
    atomic_store_explicit(&body, producer->run, memory_order_relaxed);
    atomic_store_explicit(&awaited, NULL, memory_order_relaxed);
}

static void submit(struct producer *producer, void *arg)
{
    (void)producer;
    require(g_thread_pool_push(pool, arg, NULL), "a submit failed");
}

static void call(struct producer *producer, void *arg)
{
    if (atomic_load_explicit(&awaited, memory_order_relaxed) != arg)
        atomic_store_explicit(&awaited, arg, memory_order_relaxed);
    submit(producer, arg);
    g_async_queue_pop(replies);
}

const struct contender contender = {.start = start,
                                    .stop = stop,
                                    .open = open_pool,
                                    .submit = submit,
                                    .call = call,
                                    .spawn = submit};
