#include "support.hpp"

TEST(a_group_rethrows_its_first_exception_and_can_be_used_again)
{
    weigh_uncollected();
    bobbin::pool pool(2);
    bobbin::group serial(pool, {1, 0, BOBBIN_COLLECT_NONE, false});
    int ran = 0;
    serial.run([] { throw mishap{100}; });
    serial.run([] { throw mishap{1}; });
    serial.run([&ran, box = std::make_unique<int>(7)] { ran += *box; });
    EXPECT_EQ(thrown_by<mishap>([&] { serial.wait(); }).weight, 100);
    EXPECT_EQ(uncollected_weight, 1);

    serial.run([&] { ran++; });
    serial.wait();
    EXPECT_EQ(ran, 8);
}

TEST(a_group_that_nobody_waits_for_finishes_and_reports)
{
    weigh_uncollected();
    bobbin::pool pool(2);
    std::atomic<int> ran = 0;
    {
        bobbin::group group(pool);
        for (int task = 0; task < 100; task++)
            group.run([&] { group.run([&] { ran++; }); });
        group.run([] { throw mishap{1}; });
    }
    EXPECT_EQ(ran, 100);
    EXPECT_EQ(uncollected_weight, 1);
}

TEST(the_exception_that_cancels_a_group_is_not_hidden_by_later_submits)
{
    bobbin::pool pool(1);
    bobbin::group group(pool, {0, 0, BOBBIN_COLLECT_NONE, true});
    group.run([] { throw mishap{1}; });
    pool.wait_idle();
    group.run([] { FAIL("the group is cancelled"); });
    thrown_by<mishap>([&] { group.wait(); });
}

TEST(a_cancelled_group_says_so)
{
    bobbin::pool pool(1);
    bobbin::group group(pool);
    token captured = std::make_shared<int>();
    bobbin_pause(pool.native());
    group.run([captured] {});
    EXPECT(!group.wait_for(0s));
    group.cancel();
    expect_error(BOBBIN_CANCELLED, "the group is cancelled", [&] { group.run([captured] {}); });
    EXPECT_STATUS(status_thrown_by([&] { group.wait(); }), BOBBIN_CANCELLED);
    EXPECT_EQ(captured.use_count(), 1);
    EXPECT(group.wait_for(0s));
}

TEST(a_wait_from_inside_a_group_leaves_its_exception_there)
{
    bobbin::pool pool(1);
    bobbin::group group(pool);
    group.run([] { throw mishap{1}; });
    group.run([&] { EXPECT_STATUS(status_thrown_by([&] { group.wait(); }), BOBBIN_DEADLOCK); });
    thrown_by<mishap>([&] { group.wait(); });
}
