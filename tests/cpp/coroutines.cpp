#include "support.hpp"

namespace
{

bobbin::future<bobbin_pool *> hop(bobbin::pool_view pool, token /*in the frame*/,
                                  bobbin::options how = {})
{
    co_await bobbin::resume_on(pool, how);
    co_return bobbin_current_pool();
}

bobbin::future<int> add_one(bobbin::pool &pool, bobbin::future<int> source, token /*in the frame*/)
{
    co_await pool;
    int value = co_await source;
    EXPECT(bobbin_current_pool() == pool.native());
    co_return value + 1;
}

bobbin::future<void> read_twice(bobbin::shared_future<std::string> text)
{
    const std::string &first = co_await text;
    EXPECT(bobbin_current_pool() == bobbin_shared_pool());
    std::string second = co_await bobbin::shared_future<std::string>(text);
    EXPECT(&first == &text.get() && second == first);
}

bobbin::future<int> count_drops(bobbin::pool_view pool, int hops)
{
    int drops = 0;
    while (hops-- > 0) {
        try {
            co_await pool;
        } catch (const bobbin::error &) {
            drops++;
        }
    }
    co_return drops;
}

bobbin_config small_queue(size_t capacity, bobbin_policy policy)
{
    bobbin_config config = bobbin_config_single();
    config.queue_capacity = capacity;
    config.policy = policy;
    return config;
}

} // namespace

TEST(a_coroutine_moves_to_a_pool_and_is_freed_before_its_future_ends)
{
    bobbin::pool pool(2);
    token held = std::make_shared<int>();
    EXPECT(hop(pool, held).get() == pool.native());
    EXPECT_EQ(held.use_count(), 1);
    EXPECT_EQ(count_drops(pool, 10000).get(), 0);
}

TEST(awaiting_a_future_holds_no_thread)
{
    bobbin::pool pool(1);
    bobbin::promise<int> start;
    auto sum = add_one(pool, add_one(pool, start.get_future(), {}), {});
    pool.submit([&] { start.set_value(5); }).get();
    EXPECT_EQ(sum.get(), 7);

    auto failing = add_one(pool, pool.submit([]() -> int { throw mishap{1}; }), {});
    thrown_by<mishap>([&] { failing.get(); });
}

TEST(a_coroutine_can_await_the_task_that_started_it)
{
    bobbin::pool pool(1);
    bobbin::shared_future<int> starter;
    bobbin::future<int> started;
    auto read = [&]() -> bobbin::future<int> { co_return co_await starter; };
    bobbin_pause(pool.native());
    starter = pool.submit([&] { return started = read(), 7; });
    bobbin_resume(pool.native());
    starter.wait();
    EXPECT_EQ(started.get(), 7);
}

TEST(outside_a_pool_a_coroutine_goes_on_in_the_shared_one)
{
    bobbin::promise<std::string> text;
    auto read = read_twice(text.get_future());
    text.set_value(std::string(99, 'a'));
    read.get();
}

TEST(a_dropped_coroutine_is_told_and_freed)
{
    bobbin::pool pool(1);
    token held = std::make_shared<int>();
    bobbin::promise<int> never;
    auto waiting = add_one(pool, never.get_future(), held);
    pool.wait_idle();
    bobbin_pause(pool.native());
    auto queued = hop(pool, held);
    auto expired = hop(pool, held, {.timeout = 1ns});
    EXPECT_STATUS(status_thrown_by([&] { expired.get(); }), BOBBIN_EXPIRED);
    expect_error(BOBBIN_INVALID, "priority", [&] { hop(pool, held, {.priority = 1}).get(); });

    bobbin_shutdown_now(pool.native(), nullptr, nullptr);
    EXPECT_STATUS(status_thrown_by([&] { waiting.get(); }), BOBBIN_SHUTDOWN);
    EXPECT_STATUS(status_thrown_by([&] { queued.get(); }), BOBBIN_SHUTDOWN);
    EXPECT_STATUS(status_thrown_by([&] { hop(pool, held).get(); }), BOBBIN_SHUTDOWN);
    EXPECT_EQ(held.use_count(), 1);
}

TEST_EACH(a_loop_of_hops_that_end_inside_their_submit_takes_no_stack, 2)
{
    gate finish;
    bobbin::pool pool(small_queue(0, variant ? BOBBIN_POLICY_DISCARD : BOBBIN_POLICY_CALLER_RUNS));
    pool.execute([&] { finish.pass(); });
    EXPECT_EQ(count_drops(pool, 50000).get(), variant * 50000);
    finish.open();
}

TEST(a_hop_can_drop_an_earlier_one)
{
    gate finish;
    bobbin::pool pool(small_queue(1, BOBBIN_POLICY_DISCARD_OLDEST));
    pool.execute([&] { finish.pass(); });
    auto earlier = count_drops(pool, 1);
    auto later = count_drops(pool, 1);
    EXPECT_EQ(earlier.get(), 1);
    EXPECT(!later.wait_for(0s));
    finish.open();
    EXPECT_EQ(later.get(), 0);
}
