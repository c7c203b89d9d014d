// oneTBB as it is most often used: task groups and loops, whose caller is one of the threads.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_group.h>

#include <functional>

#include "contender.h"

#define FORK_SCOPE(most) tbb::task_group forks
#define FORK(index, task, arg) forks.run([job_arg = (arg)] { task(job_arg); })
#define JOIN_ALL() forks.wait()
#define TAKE_BACK(index) false
#include "recursions.h"

namespace
{

tbb::global_control *limit;
size_t pool_threads;

void start(unsigned threads)
{
    pool_threads = threads;
    limit = new tbb::global_control(tbb::global_control::max_allowed_parallelism, threads);
}

tbb::task_group *group_of(producer *from)
{
    return static_cast<tbb::task_group *>(from->state);
}

void submit(producer *from, void *arg)
{
    group_of(from)->run([run = from->run, arg] { run(arg); });
}

void close_lane(producer *from)
{
    group_of(from)->wait();
    delete group_of(from);
}

void open_lane(producer *from)
{
    from->state = new tbb::task_group;
}

void open_group(producer *from, bool serial)
{
    require(!serial, "a task_group is never serial");
    open_lane(from);
}

void stop()
{
    delete limit;
}

const recursions *choose_recursions(bool cutoff)
{
    static const recursions TASKS = RECURSIONS;
    return cutoff ? nullptr : &TASKS;
}

using Range = tbb::blocked_range<size_t>;

// With no grain size, oneTBB splits a tiny loop into far more tasks than it is worth.
void run_loop(const loop *job)
{
    tbb::parallel_for(
        Range(0, job->count, tile_size(job, pool_threads)),
        [job](const Range &range) { job->body(job->arg, range.begin(), range.end(), 0); });
}

double sum(fold_fn *fold, size_t count)
{
    const auto add_range = [fold](const Range &range, double total) {
        fold(nullptr, range.begin(), range.end(), &total);
        return total;
    };
    return tbb::parallel_reduce(Range(0, count), 0.0, add_range, std::plus<>());
}

// An item this small travels by value, so oneTBB allocates nothing for it.
void run_stages(stages *calls)
{
    const auto source = [calls](tbb::flow_control &flow) {
        uint64_t item = 0;
        if (!calls->source(&item))
            flow.stop();
        return item;
    };
    using Mode = tbb::filter_mode;
    tbb::parallel_pipeline(
        calls->in_flight,
        tbb::make_filter<void, uint64_t>(Mode::serial_in_order, source) &
            tbb::make_filter<uint64_t, uint64_t>(Mode::parallel, calls->transform) &
            tbb::make_filter<uint64_t, void>(Mode::serial_in_order, calls->sink));
}

const parallelism PARALLELISM = {choose_recursions, nullptr, run_loop, sum, run_stages};
const groups GROUPS = {open_group, submit, close_lane};

} // namespace

const struct contender contender = {
    .start = start,
    .stop = stop,
    .open = open_lane,
    .submit = submit,
    .spawn = submit,
    .close = close_lane,
    .parallelism = &PARALLELISM,
    .groups = &GROUPS,
};
