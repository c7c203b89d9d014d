#include "support.hpp"

#include <algorithm>
#include <climits>
#include <functional>
#include <vector>

TEST(a_loop_takes_indices_or_ranges)
{
    bobbin::pool pool(3);
    std::vector<int> visits(100000);
    pool.parallel_for(0, visits.size(), [&](size_t index) { visits[index] += 1; });
    const auto by_range = [&](size_t begin, size_t end) {
        EXPECT(end - begin >= 1000);
        for (size_t index = begin; index < end; index++)
            visits[index] += 2;
    };
    pool.parallel_for(0, visits.size(), by_range, 1000);
    pool.parallel_for(5, 5, [](size_t) { FAIL("the range is empty"); });
    EXPECT_EQ(std::count(visits.begin(), visits.end(), 3), visits.size());
}

TEST(a_loop_rethrows_what_another_thread_threw)
{
    bobbin::pool pool(2);
    gate helper_came;
    auto body = [&](size_t) {
        if (bobbin_worker_index() < 0)
            return helper_came.pass();
        helper_came.open();
        throw std::out_of_range("on a worker");
    };
    auto thrown = thrown_by<std::out_of_range>([&] { pool.parallel_for(0, 2, body, 1); });
    EXPECT_STR(thrown.what(), "on a worker");
}

TEST(an_exception_passes_out_through_nested_loops)
{
    bobbin::pool pool(4);
    auto inner = [](size_t) { throw std::domain_error("everywhere"); };
    auto outer = [&](size_t) { pool.parallel_for(0, 100, inner); };
    for (int round = 0; round < 100; round++) {
        auto task = pool.submit([&] { pool.parallel_for(0, 100, outer); });
        EXPECT_STR(thrown_by<std::domain_error>([&] { task.get(); }).what(), "everywhere");
    }
}

TEST(a_loop_can_cross_zero)
{
    bobbin::pool pool(3);
    std::vector<int> visits(1000);
    auto visit = [&](long index) { visits.at(static_cast<size_t>(index + 500))++; };
    pool.parallel_for(-500, 500, visit);
    pool.parallel_for(-500, 0, [&](short index) mutable noexcept { visit(index); });
    pool.parallel_for(0, size_t{500}, visit);
    pool.parallel_for(-500L, size_t{500}, [&](int begin, int end) {
        for (int index = begin; index < end; index++)
            visit(index);
    });
    EXPECT_EQ(std::count(visits.begin(), visits.end(), 3), visits.size());
}

static void never_called(int index)
{
    FAIL("the body was given %d", index);
}

TEST(a_range_that_ends_below_zero_can_be_empty)
{
    bobbin::pool pool(2);
    pool.parallel_for(0, -1, never_called);
    pool.parallel_for(size_t{0}, -1, [](size_t) { never_called(0); });
    pool.parallel_for(-3, -5, &never_called);
}

TEST(a_range_that_the_body_cannot_take_is_refused)
{
    bobbin::pool pool(2);
    auto expect_refused = [&](auto begin, auto end, auto body) {
        EXPECT_STATUS(status_thrown_by([&] { pool.parallel_for(begin, end, body); }),
                      BOBBIN_INVALID);
    };
    expect_refused(-5, 5, [](size_t) { never_called(0); });
    expect_refused(-5, 5, [](auto) { never_called(0); });
    expect_refused(0, INT_MAX + 2LL, never_called);
    expect_refused(0, 128, [](int8_t, int8_t) { never_called(0); });
    expect_refused(-1, UINTMAX_MAX, [](intmax_t) { never_called(0); });

    std::atomic<int> sum = 0;
    pool.parallel_for(-128, 128, [&](int8_t index) { sum += index; });
    EXPECT_EQ(sum, -128);
}

TEST(bounds_and_bodies_can_be_of_any_kind)
{
    enum {
        TEN = 10
    };
    bobbin::pool pool(2);
    std::atomic<size_t> end = TEN;
    std::atomic<size_t> sum = 0;
    pool.parallel_for(0, TEN, [&](auto index) {
        static_assert(std::is_same_v<decltype(index), size_t>);
        sum += index;
    });
    pool.parallel_for({}, end, [&](const size_t &index) { sum += index; });
    pool.parallel_for(0U, 10.0, [&](long long index) { sum += static_cast<size_t>(index); });
    EXPECT_EQ(sum, 3 * 45);
}

TEST(a_loop_has_slots_and_limits)
{
    bobbin::pool pool(4);
    EXPECT_EQ(pool.parallelism(), 4);
    std::vector<size_t> by_slot(2);
    auto count = [&](size_t begin, size_t end, unsigned slot) {
        EXPECT(end - begin <= 10);
        by_slot.at(slot) += end - begin;
    };
    pool.parallel_for(0, 10000, count, {0, 10, 2});
    EXPECT_EQ(by_slot[0] + by_slot[1], 10000);
}

TEST(a_second_exception_in_a_loop_reaches_the_handler)
{
    weigh_uncollected();
    bobbin::pool pool(2);
    gate first, second;
    auto thrown = thrown_by<mishap>([&] {
        pool.parallel_invoke([&] { first.open(), second.pass(), throw mishap{1}; },
                             [&] { second.open(), first.pass(), throw mishap{2}; });
    });
    EXPECT_EQ(thrown.weight + uncollected_weight, 3);
}

TEST(a_reduction_keeps_its_order_for_any_value)
{
    bobbin::pool pool(3);
    auto spell = [](int begin, int end, std::string text) {
        for (int index = begin; index < end; index++)
            text += std::to_string(index);
        return text;
    };
    EXPECT(pool.parallel_reduce(-500, 500, std::string(), spell, std::plus<>()) ==
           spell(-500, 500, ""));
    EXPECT(pool.parallel_reduce(3, 3, std::string("none"), spell, std::plus<>()) == "none");

    auto doubling = [](size_t begin, size_t end, long product) { return product << (end - begin); };
    EXPECT_EQ(pool.parallel_reduce(0, 20, 1L, doubling, std::multiplies<>(), 3), 1 << 20);
}

TEST_EACH(a_reduction_that_throws_keeps_no_value, 2)
{
    bobbin::pool pool(3);
    token identity = std::make_shared<int>();
    auto fold = [&](size_t begin, size_t end, token value) {
        if (variant == 0 && begin <= 500 && 500 < end)
            throw mishap{1};
        return value;
    };
    auto combine = [](const token &, const token &) -> token { throw mishap{2}; };
    auto reduce = [&] { (void)pool.parallel_reduce(0, 1000, identity, fold, combine); };
    EXPECT_EQ(thrown_by<mishap>(reduce).weight, variant + 1);
    EXPECT_EQ(identity.use_count(), 1);
}

static long fibonacci(int n)
{
    if (n < 2)
        return n;
    bobbin::subtask left([n] { return fibonacci(n - 1); });
    long right = fibonacci(n - 2);
    return left.join() + right;
}

TEST(subtasks_give_the_same_answer_in_a_pool_and_outside)
{
    EXPECT_EQ(bobbin::pool(3).submit([] { return fibonacci(22); }).get(), 17711);
    EXPECT_EQ(fibonacci(10), 55);
}

TEST(a_stolen_subtask_carries_its_value_or_exception)
{
    bobbin::pool pool(2);
    token kept = std::make_shared<int>();
    auto task = pool.submit([&] {
        gate first, second;
        bobbin::subtask giving([&] { return first.open(), kept; });
        first.pass();
        EXPECT(giving.join() == kept);
        expect_error(BOBBIN_INVALID, "already been joined", [&] { giving.join(); });

        bobbin::subtask throwing([&] { second.open(), throw mishap{1}; });
        second.pass();
        throwing.join();
    });
    thrown_by<mishap>([&] { task.get(); });
    EXPECT_EQ(kept.use_count(), 1);
}

TEST(an_exception_joins_the_subtasks_that_it_leaves)
{
    weigh_uncollected();
    auto task = bobbin::pool(2).submit([] {
        bobbin::subtask forgotten([] { throw mishap{1}; });
        throw mishap{100};
    });
    EXPECT_EQ(thrown_by<mishap>([&] { task.get(); }).weight, 100);
    EXPECT_EQ(uncollected_weight, 1);
}
