// Threads on moodycamel's BlockingConcurrentQueue, with a token for each producer and consumer.
// It has no futures: its own semaphore, which spins before it sleeps, carries replies.
#include <concurrentqueue/blockingconcurrentqueue.h>

#include <thread>
#include <vector>

#include "contender.h"

namespace
{

// With the default of 10,000, one side's wake-up can outlast the other's spin, and from then on
// every round trip sleeps. With far more, spinners crowd each other off a small machine.
struct Traits : moodycamel::ConcurrentQueueDefaultTraits {
    static const int MAX_SEMA_SPINS = 30000;
};

struct Job {
    task_fn *run; // null tells a worker to exit
    void *arg;
    moodycamel::LightweightSemaphore *reply;
};

struct Pool {
    moodycamel::BlockingConcurrentQueue<Job, Traits> queue;
    std::vector<std::thread> workers;
    // Outlives every call, as a worker may still be inside signal() when the wait returns.
    alignas(ISOLATED) moodycamel::LightweightSemaphore reply{0, Traits::MAX_SEMA_SPINS};
};

Pool *pool;

void work()
{
    moodycamel::ConsumerToken token(pool->queue);
    for (Job job{};;) {
        pool->queue.wait_dequeue(token, job);
        if (job.run == nullptr)
            return;
        job.run(job.arg);
        if (job.reply != nullptr)
            job.reply->signal();
    }
}

void start(unsigned threads)
{
    pool = new Pool;
    for (unsigned i = 0; i < threads; i++)
        pool->workers.emplace_back(work);
}

void stop()
{
    for (size_t i = 0; i < pool->workers.size(); i++)
        require(pool->queue.enqueue(Job{}), "out of memory");
    for (std::thread &worker : pool->workers)
        worker.join();
    delete pool;
}

moodycamel::ProducerToken *token_of(producer *from)
{
    return static_cast<moodycamel::ProducerToken *>(from->state);
}

void enqueue(producer *from, void *arg, moodycamel::LightweightSemaphore *reply)
{
    require(pool->queue.enqueue(*token_of(from), Job{from->run, arg, reply}), "out of memory");
}

void call(producer *from, void *arg)
{
    enqueue(from, arg, &pool->reply);
    require(pool->reply.wait(), "a wait failed");
}

void submit(producer *from, void *arg)
{
    enqueue(from, arg, nullptr);
}

// A token belongs to one thread. Without one, the queue finds the calling thread's own lane.
void spawn(producer *from, void *arg)
{
    require(pool->queue.enqueue(Job{from->run, arg, nullptr}), "out of memory");
}

void open_lane(producer *from)
{
    from->state = new moodycamel::ProducerToken(pool->queue);
}

void close_lane(producer *from)
{
    delete token_of(from);
}

} // namespace

const struct contender contender = {
    .start = start,
    .stop = stop,
    .open = open_lane,
    .submit = submit,
    .call = call,
    .spawn = spawn,
    .close = close_lane,
};
