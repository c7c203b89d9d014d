// oneTBB as an executor: tasks are enqueued in an arena that only workers enter.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "contender.h"

namespace
{

struct Pool {
    // The limit counts the main thread, and without it oneTBB starts one worker fewer than CPUs.
    explicit Pool(unsigned threads)
        : limit(tbb::global_control::max_allowed_parallelism, threads + 1),
          arena(static_cast<int>(threads), 0)
    {
    }

    tbb::global_control limit;
    tbb::task_arena arena;
    tbb::task_group awaited;
};

Pool *pool;

void submit(producer *from, void *arg)
{
    pool->arena.enqueue([run = from->run, arg] { run(arg); });
}

// Waiting outside the arena keeps the caller from running the task itself.
void call(producer *from, void *arg)
{
    pool->arena.enqueue(pool->awaited.defer([run = from->run, arg] { run(arg); }));
    pool->awaited.wait();
}

void start(unsigned threads)
{
    pool = new Pool(threads);
}

void stop()
{
    delete pool;
}

} // namespace

const struct contender contender = {
    .start = start,
    .stop = stop,
    .submit = submit,
    .call = call,
    .spawn = submit,
};
