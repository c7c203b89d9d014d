// Boost.Asio's thread_pool, and its serial queue, the strand.
#include <utility> // Boost 1.74 uses std::exchange without including this

#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_future.hpp>

#include "contender.h"

namespace
{

namespace asio = boost::asio;
using Strand = asio::strand<asio::thread_pool::executor_type>;

asio::thread_pool *pool;

Strand *strand_of(producer *from)
{
    return static_cast<Strand *>(from->state);
}

void open_strand(producer *from, bool serial)
{
    require(serial, "a strand is always serial");
    from->state = new Strand(pool->get_executor());
}

void submit_to_strand(producer *from, void *arg)
{
    asio::post(*strand_of(from), [run = from->run, arg] { run(arg); });
}

// A strand has no wait of its own, but what is posted last runs last.
void close_strand(producer *from)
{
    asio::post(*strand_of(from), asio::use_future).get();
    delete strand_of(from);
}

void submit(producer *from, void *arg)
{
    asio::post(*pool, [run = from->run, arg] { run(arg); });
}

void start(unsigned threads)
{
    pool = new asio::thread_pool(threads);
}

void stop()
{
    pool->join();
    delete pool;
}

const groups STRANDS = {open_strand, submit_to_strand, close_strand};

} // namespace

const struct contender contender = {
    .start = start,
    .stop = stop,
    .submit = submit,
    .spawn = submit,
    .groups = &STRANDS,
};
