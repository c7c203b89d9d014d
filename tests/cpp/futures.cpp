#include "support.hpp"

#include <array>
#include <numeric>
#include <pthread.h>
#include <vector>

namespace
{

int seven()
{
    return 7;
}

// As a smart pointer to a COM object does, it gives `&` another meaning.
struct handle {
    token held;
    int *raw = nullptr;

    int **operator&() // NOLINT(google-runtime-operator)
    {
        return &raw;
    }
};

// Trivially copyable, but only on request.
struct reluctant {
    reluctant() = default;
    explicit reluctant(const reluctant &) = default;

    int operator()() const
    {
        return 7;
    }
};

// The header has a function of this name, and must not find this one through `reluctant`.
template <class Body, class Keep> int guarded(Body &&, Keep &&) = delete;

} // namespace

TEST(a_future_carries_any_value)
{
    bobbin::pool pool(2);
    EXPECT_EQ(pool.submit([n = 12] { return n * n; }).get(), 144);
    EXPECT_EQ(pool.submit(seven).get(), 7);
    EXPECT(pool.submit([text = std::string(99, 'a')] { return text + "b"; }).get() ==
           std::string(99, 'a') + "b");
    EXPECT_EQ(
        *pool.submit([box = std::make_unique<int>(5)]() mutable { return std::move(box); }).get(),
        5);

    std::array<long, 500> large = {};
    std::iota(large.begin(), large.end(), 0);
    EXPECT(pool.submit([large] { return large; }).get() == large);

    bool ran = false;
    pool.submit([&] { ran = true; }).get();
    EXPECT(ran);
}

TEST(a_callable_may_have_an_explicit_copy_constructor)
{
    bobbin::pool pool(1);
    const reluctant callable;
    pool.execute(callable);
    EXPECT_EQ(pool.submit(callable).get(), 7);
}

TEST(a_value_that_hides_its_address_is_destroyed)
{
    bobbin::pool pool(1);
    token kept = std::make_shared<int>();
    pool.submit([&kept] { return handle{kept}; }).wait();
    EXPECT_EQ(kept.use_count(), 1);
}

TEST(an_over_aligned_capture_stays_aligned)
{
    struct alignas(256) wide {
        char byte;
    };
    bobbin::pool pool(1);
    auto address = pool.submit([held = wide{}] { return reinterpret_cast<uintptr_t>(&held); });
    EXPECT_EQ(address.get() % alignof(wide), 0);
}

TEST(a_future_carries_any_exception)
{
    bobbin::pool pool(1);
    auto standard = pool.submit([]() -> std::string { throw std::length_error("too long"); });
    auto unusual = pool.submit([] { throw 42; });
    EXPECT_STR(thrown_by<std::length_error>([&] { standard.get(); }).what(), "too long");
    EXPECT_EQ(thrown_by<int>([&] { unusual.get(); }), 42);
    EXPECT_EQ(bobbin_get_stats(pool.native()).failed, 2);
}

TEST(a_future_answers_once)
{
    bobbin::pool pool(1);
    auto first = pool.submit(seven);
    auto second = std::move(first);
    EXPECT(second.valid());
    EXPECT_EQ(second.get(), 7);
    EXPECT(!second.valid());
    expect_error(BOBBIN_INVALID, "it has answered", [&] { second.get(); });
    EXPECT_STATUS(second.cancel(), BOBBIN_INVALID);
}

TEST(a_dropped_task_says_why_and_frees_its_captures)
{
    bobbin::pool pool(1);
    token captured = std::make_shared<int>();
    bobbin_pause(pool.native());
    auto cancelled = pool.submit([captured] { return 1; });
    auto dropped = pool.submit([captured] { return 2; });
    bobbin::options brief;
    brief.timeout = 1ns;
    auto expired = pool.submit([captured] { return 3; }, brief);

    EXPECT_STATUS(status_thrown_by([&] { expired.get(); }), BOBBIN_EXPIRED);
    EXPECT(!cancelled.wait_for(0s));
    EXPECT_OK(cancelled.cancel());
    EXPECT(cancelled.wait_for(0s));
    bobbin_shutdown_now(pool.native(), nullptr, nullptr);
    EXPECT_EQ(captured.use_count(), 1);
    EXPECT_STATUS(status_thrown_by([&] { cancelled.get(); }), BOBBIN_CANCELLED);
    EXPECT_STATUS(status_thrown_by([&] { dropped.get(); }), BOBBIN_SHUTDOWN);
}

// The future is given up before its task ends, after, and in a race with it.
TEST_EACH(what_nobody_collects_is_destroyed_once, 3)
{
    token kept = std::make_shared<int>();
    {
        bobbin::pool pool(2);
        if (variant == 0)
            bobbin_pause(pool.native());
        for (int round = 0; round < 2000; round++) {
            auto value = pool.submit([&kept] { return kept; });
            // NOLINTNEXTLINE(cert-err09-cpp,cert-err61-cpp): it throws a copy, to be counted
            auto exception = pool.submit([&kept] { throw kept; });
            if (variant == 1)
                pool.wait_idle();
        }
    }
    EXPECT_EQ(kept.use_count(), 1);
}

TEST(a_future_outlives_its_pool)
{
    auto answer = bobbin::pool(1).submit([] { return std::vector<int>(1000, 3); });
    EXPECT_EQ(answer.get().at(999), 3);
}

TEST(a_task_waits_for_another_on_one_thread)
{
    bobbin::pool pool(1);
    EXPECT_EQ(pool.submit([&] { return pool.submit(seven).get() + 1; }).get(), 8);
}

TEST(a_task_that_waits_for_itself_is_told)
{
    bobbin::pool pool(1);
    gate stored;
    bobbin::future<bobbin_status> own;
    own = pool.submit([&] {
        stored.pass();
        return status_thrown_by([&] { own.wait(); });
    });
    stored.open();
    EXPECT_STATUS(own.get(), BOBBIN_DEADLOCK);
}

TEST(a_task_may_exit_its_thread)
{
    NEEDS_THREAD_EXIT();
    bobbin::pool pool(1);
    token captured = std::make_shared<int>();
    auto exited = pool.submit([captured] { pthread_exit(nullptr); });
    EXPECT_STATUS(status_thrown_by([&] { exited.get(); }), BOBBIN_THREAD_EXITED);
    EXPECT_EQ(captured.use_count(), 1);
    EXPECT_EQ(pool.submit(seven).get(), 7);
}

TEST(a_periodic_task_keeps_its_state_and_ends_by_throwing)
{
    bobbin::pool pool(2);
    auto beats = pool.repeat(1us, [runs = 0]() mutable {
        if (++runs == 3)
            throw runs; // NOLINT(cert-err09-cpp,cert-err61-cpp): only a number
    });
    EXPECT_EQ(thrown_by<int>([&] { beats.get(); }), 3);
    EXPECT_STATUS(status_thrown_by([&] { (void)pool.repeat(0s, [] {}); }), BOBBIN_INVALID);
}

TEST(a_shared_future_answers_every_reader)
{
    bobbin::pool pool(3);
    gate finish;
    auto text = pool.submit([&] { return finish.pass(), std::string(99, 'a'); }).share();
    auto first = pool.submit([text] { return &text.get(); });
    auto second = pool.submit([text] { return &text.get(); });
    EXPECT(!text.wait_for(0s));
    finish.open();
    EXPECT(first.get() == &text.get() && second.get() == &text.get());
    EXPECT(text.get() == std::string(99, 'a'));

    bobbin::shared_future<void> distant = pool.submit([] {}, {nullptr, 0, 24h});
    EXPECT_OK(distant.cancel());
    EXPECT_STATUS(status_thrown_by([&] { distant.get(); }), BOBBIN_CANCELLED);
    expect_error(BOBBIN_INVALID, "empty", [] { bobbin::future<int>().share().get(); });
}

TEST(only_an_exception_that_nobody_collects_reaches_the_handler)
{
    weigh_uncollected();
    bobbin::pool pool(1);
    auto throwing = [&](int weight) { return pool.submit([weight] { throw mishap{weight}; }); };

    bobbin_pause(pool.native());
    (void)throwing(1);
    bobbin_resume(pool.native());
    throwing(2).wait();
    throwing(4).share().wait();
    pool.execute([] { throw mishap{8}; });
    thrown_by<mishap>([&] { throwing(100).get(); });
    {
        auto shared = throwing(200).share();
        for (int reading = 0; reading < 2; reading++)
            EXPECT_EQ(thrown_by<mishap>([&] { shared.get(); }).weight, 200);
    }
    pool.wait_idle();
    EXPECT_EQ(uncollected_weight, 15);
    EXPECT(bobbin::set_uncollected_handler(nullptr) != nullptr);
}
