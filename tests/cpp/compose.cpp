#include "support.hpp"

#include <optional>
#include <thread>
#include <vector>

TEST(a_promise_carries_a_value_an_exception_or_its_loss)
{
    bobbin::promise<std::unique_ptr<int>> giving;
    auto given = giving.get_future();
    EXPECT(!given.wait_for(0s));
    std::thread giver(
        [kept = std::move(giving)]() mutable { kept.set_value(std::make_unique<int>(7)); });
    EXPECT_EQ(*given.get(), 7);
    giver.join();

    bobbin::promise<void> failing;
    failing.set_exception(std::make_exception_ptr(mishap{1}));
    expect_error(BOBBIN_INVALID, "already been kept", [&] { failing.set_value(); });
    thrown_by<mishap>([&] { failing.get_future().get(); });
    expect_error(BOBBIN_INVALID, "already been taken", [&] { (void)failing.get_future(); });

    auto orphan = bobbin::promise<int>().get_future();
    expect_error(BOBBIN_FAILED, "destroyed", [&] { orphan.get(); });
}

TEST(a_cancelled_promise_keeps_nothing)
{
    token kept = std::make_shared<int>();
    bobbin::promise<token> late;
    auto future = late.get_future();
    EXPECT_OK(future.cancel());
    late.set_value(kept);
    EXPECT_STATUS(status_thrown_by([&] { future.get(); }), BOBBIN_CANCELLED);
    EXPECT_EQ(kept.use_count(), 1);
}

TEST(a_chain_holds_no_thread_and_no_stack)
{
    bobbin::pool pool(1);
    bobbin::promise<int> start;
    auto chain = start.get_future();
    for (int link = 0; link < 20000; link++)
        chain = chain.then(pool, [](int sum) { return sum + 1; });
    pool.submit([&] { start.set_value(5); }).get();
    EXPECT_EQ(chain.get(), 20005);
}

TEST(an_exception_passes_down_a_chain_until_a_link_takes_the_future)
{
    weigh_uncollected();
    bobbin::pool pool(2);
    auto recovered = pool.submit([]() -> int { throw mishap{7}; })
                         .then(pool, [](int) { FAIL("there is no value"); })
                         .then(pool, [] { FAIL("there is still none"); })
                         .then(pool, [](bobbin::future<void> ended) {
                             return thrown_by<mishap>([&] { ended.get(); }).weight;
                         });
    EXPECT_EQ(recovered.get(), 7);
    EXPECT_EQ(uncollected_weight, 0);
}

TEST(a_cancelled_link_frees_what_it_holds_and_tells_the_next)
{
    bobbin::pool pool(1);
    token kept = std::make_shared<int>();
    bobbin::promise<void> never;
    auto link = never.get_future().then(pool, [kept] {}).share();
    auto next = link.then(pool, [] {});
    EXPECT_OK(link.cancel());
    EXPECT_STATUS(status_thrown_by([&] { next.get(); }), BOBBIN_CANCELLED);
    EXPECT_EQ(kept.use_count(), 1);
}

TEST(when_all_joins_a_diamond)
{
    bobbin::pool pool(2);
    auto top = pool.submit([] { return std::string("top"); }).share();
    auto left = top.then(pool, [](const std::string &text) { return text.size(); });
    auto right = top.then(pool, [](const auto &) {});
    auto [size, nothing, text] =
        bobbin::when_all(pool, std::move(left), std::move(right), top).get();
    EXPECT(size == 3 && nothing == std::monostate() && text == "top");
    expect_error(BOBBIN_INVALID, "empty",
                 [&] { (void)bobbin::when_all(pool, bobbin::future<int>()); });
}

TEST(when_all_waits_for_every_future_and_throws_the_first_in_its_list)
{
    weigh_uncollected();
    bobbin::pool pool(2);
    bobbin::promise<void> slow;
    auto quick = pool.submit([] { throw mishap{1}; });
    quick.wait();
    auto both = bobbin::when_all(pool, slow.get_future(), std::move(quick));
    pool.wait_idle();
    EXPECT(!both.wait_for(0s));
    slow.set_exception(std::make_exception_ptr(mishap{100}));
    EXPECT_EQ(thrown_by<mishap>([&] { both.get(); }).weight, 100);
    EXPECT_EQ(uncollected_weight, 1);
}

TEST(when_all_keeps_the_order_of_a_vector)
{
    bobbin::pool pool(2);
    std::vector<bobbin::future<int>> parts;
    for (int part : {3, 1, 2})
        parts.push_back(pool.submit([part] { return part; }));
    EXPECT(bobbin::when_all(pool, std::move(parts)).get() == (std::vector<int>{3, 1, 2}));
    bobbin::when_all(pool, std::vector<bobbin::future<void>>()).get();
}

TEST(a_pipeline_changes_the_type_of_its_items_and_keeps_their_order)
{
    bobbin::pool pool(3);
    int begun = 0;
    std::atomic<int> ended = 0;
    auto source = [&] {
        EXPECT(begun - ended < 2);
        return begun < 500 ? std::optional(std::make_unique<int>(begun++)) : std::nullopt;
    };
    const bobbin::parallel spell([](std::unique_ptr<int> box) { return std::to_string(*box); });
    bobbin::pipeline(pool, 2, source, spell,
                     [&](const std::string &text) { EXPECT(text == std::to_string(ended++)); });
    EXPECT_EQ(ended, 500);
}

TEST(a_pipeline_throws_for_its_earliest_item_and_keeps_none)
{
    weigh_uncollected();
    bobbin::pool pool(2);
    token kept = std::make_shared<int>();
    gate later_one_threw;
    int begun = 0;
    auto source = [&] {
        if (++begun == 2) {
            later_one_threw.open();
            throw mishap{1};
        }
        return std::optional(kept);
    };
    auto stage = [&](const token &) {
        later_one_threw.pass();
        throw mishap{100};
    };
    auto run = [&] { bobbin::pipeline(pool, source, bobbin::parallel(stage)); };
    EXPECT_EQ(thrown_by<mishap>(run).weight, 100);
    EXPECT_EQ(uncollected_weight, 1);
    EXPECT_EQ(kept.use_count(), 1);
}
