// Bobbin through bobbin.hpp, with a lambda for each task and loop.
#include <bobbin/bobbin.hpp>

#include <optional>

#include "contender.h"

namespace
{

std::optional<bobbin::pool> pool;

void start(unsigned threads)
{
    pool.emplace(threads);
}

void stop()
{
    pool.reset();
}

void submit(producer *from, void *arg)
{
    pool->execute([run = from->run, arg] { run(arg); });
}

void call(producer *from, void *arg)
{
    require(pool->submit([run = from->run, arg] { return run(arg); }).get() == 0, "a task failed");
}

void close_lane(producer * /*from*/)
{
    pool->wait_idle();
}

void run_loop(const loop *job)
{
    pool->parallel_for(0, job->count,
                       [job](size_t begin, size_t end) { job->body(job->arg, begin, end, 0); });
}

const parallelism PARALLELISM = {nullptr, nullptr, run_loop, nullptr, nullptr};

} // namespace

const struct contender contender = {
    .start = start,
    .stop = stop,
    .submit = submit,
    .call = call,
    .close = close_lane,
    .parallelism = &PARALLELISM,
};
