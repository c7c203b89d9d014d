#include "support.hpp"

#include <limits>
#include <vector>

TEST(the_destructor_finishes_tasks_and_their_follow_ups)
{
    std::atomic<int> ran = 0;
    {
        bobbin::pool pool(2);
        bobbin_pause(pool.native());
        for (int task = 0; task < 100; task++)
            pool.execute([&] { pool.execute([&] { ran++; }); });
    }
    EXPECT_EQ(ran, 100);
}

TEST(assigning_a_pool_finishes_the_old_one)
{
    bool ran = false;
    bobbin::pool pool(1);
    bobbin_pause(pool.native());
    pool.execute([&] { ran = true; });
    pool = bobbin::pool(3);
    EXPECT(ran);
    EXPECT_EQ(bobbin_parallelism(pool.native()), 3);
}

TEST(assigning_a_pool_leaves_follow_ups_to_the_old_one)
{
    bobbin::pool pool(1);
    bobbin_pause(pool.native());
    pool.execute([&] { pool.execute([] {}); });
    pool = bobbin::pool(1);
    EXPECT_EQ(bobbin_get_stats(pool.native()).accepted, 0);

    bobbin::pool &same = pool;
    pool = std::move(same);
    EXPECT_EQ(pool.submit([] { return 7; }).get(), 7);
}

TEST(a_bad_configuration_names_its_field)
{
    auto refusal = thrown_by<bobbin::error>([] { bobbin::pool pool(0); });
    EXPECT_STATUS(refusal.status(), BOBBIN_INVALID);
    EXPECT(std::string(refusal.what()).find("max_threads") != std::string::npos);
}

TEST(a_throwing_task_with_no_future_counts_as_failed)
{
    bobbin::pool pool(1);
    bobbin::options how;
    EXPECT_OK(bobbin_group_create(&how.group, pool.native(), nullptr));
    pool.execute([] { throw std::runtime_error("unwatched"); });
    pool.execute([] { throw std::runtime_error("in a group"); }, how);

    int result = 0;
    EXPECT_STATUS(bobbin_group_wait(how.group, BOBBIN_FOREVER, &result), BOBBIN_FAILED);
    EXPECT_EQ(result, bobbin::threw);
    bobbin_group_destroy(how.group);
    EXPECT_EQ(bobbin_get_stats(pool.native()).failed, 2);
}

TEST(a_refused_task_keeps_nothing)
{
    bobbin_config config = bobbin_config_single();
    config.queue_capacity = 0;
    config.policy = BOBBIN_POLICY_ABORT;
    gate finish;
    bobbin::pool pool(config);
    pool.execute([&] { finish.pass(); });

    auto captured = std::make_shared<int>();
    EXPECT_STATUS(pool.try_execute([captured] {}), BOBBIN_REJECTED);
    EXPECT_STATUS(status_thrown_by([&] { pool.execute([captured] {}); }), BOBBIN_REJECTED);
    EXPECT_STATUS(status_thrown_by([&] { (void)pool.submit([captured] {}); }), BOBBIN_REJECTED);
    EXPECT_EQ(captured.use_count(), 1);
    finish.open();
}

TEST(short_structs_take_a_list_of_their_public_fields)
{
    bobbin_group_config serial = {1, 0, BOBBIN_COLLECT_NONE, false};
    bobbin_reduction nothing = {nullptr, nullptr, nullptr, nullptr, 1, 0};
    EXPECT(!serial.reserved_[0] && !nothing.reserved_[0]);
}

TEST(options_reach_the_task)
{
    bobbin_config config = bobbin_config_single();
    config.order = BOBBIN_PRIORITY;
    std::vector<int> order;
    bobbin::pool pool(config);
    bobbin_pause(pool.native());
    for (int priority : {1, 3, 2})
        pool.execute([&order, priority] { order.push_back(priority); }, {"ranked", priority});
    auto distant = pool.submit([&] { order.push_back(0); }, {nullptr, 9, 24h});
    bobbin_each_queued(
        pool.native(), [](void *, const bobbin_task *task) { EXPECT_STR(task->name, "ranked"); },
        nullptr);
    bobbin_resume(pool.native());
    pool.wait_idle();
    EXPECT(order == (std::vector<int>{3, 2, 1}));
    EXPECT_OK(distant.cancel());
}

TEST(a_drain_says_whether_it_ran_out_of_time)
{
    bobbin::pool quick(1);
    quick.execute([] {});
    EXPECT(quick.drain(std::chrono::hours::max()));

    bobbin::pool slow(1);
    slow.execute([] { bobbin_sleep(BOBBIN_FOREVER); });
    EXPECT(!slow.drain(0s));
}

TEST(durations_round_up_and_saturate)
{
    using seconds = std::chrono::duration<double>;
    EXPECT_EQ(bobbin::duration(1.5s).nanoseconds, 1500000000);
    EXPECT_EQ(bobbin::duration(seconds(1e-12)).nanoseconds, 1);
    EXPECT_EQ(bobbin::duration(-2ms).nanoseconds, -2000000);
    EXPECT_EQ(bobbin::duration(std::chrono::hours::max()).nanoseconds, BOBBIN_FOREVER);
    EXPECT_EQ(bobbin::duration(std::chrono::hours::min()).nanoseconds, -BOBBIN_FOREVER);
    EXPECT_EQ(bobbin::duration(seconds(std::numeric_limits<double>::infinity())).nanoseconds,
              BOBBIN_FOREVER);
}

TEST(an_observed_name_may_be_gone_before_its_task_runs)
{
    bobbin::pool pool(1);
    EXPECT_OK(bobbin_measure(pool.native(), true));
    bobbin_pause(pool.native());
    bobbin_worker_info worker = {};
    std::string name = "request 1";
    auto task =
        pool.submit([&] { return bobbin_get_workers(pool.native(), &worker, 1); }, {name.c_str()});
    name.back() = '2';
    bobbin_resume(pool.native());
    EXPECT_EQ(task.get(), 1);
    EXPECT_STR(worker.name, "request 1");
}

TEST(a_view_uses_a_pool_and_leaves_it_running)
{
    bobbin_pool *plain = nullptr;
    EXPECT_OK(bobbin_create(&plain, nullptr));
    bobbin::pool owner(1);
    {
        bobbin::pool_view view = plain;
        EXPECT(view.submit(bobbin_current_pool).get() == plain);
        view = owner;
        EXPECT(view.submit(bobbin_current_pool).get() == owner.native());
    }
    EXPECT_EQ(bobbin_get_stats(plain).state, BOBBIN_STATE_RUNNING);
    EXPECT_EQ(bobbin_get_stats(owner.native()).state, BOBBIN_STATE_RUNNING);
    bobbin_destroy(plain);
}

TEST(a_refusal_says_what_was_wrong)
{
    bobbin::pool pool(1), other(1);
    bobbin::group foreign(other);
    auto nothing = [] {};
    auto expect_invalid = [](const char *words, auto call) {
        expect_error(BOBBIN_INVALID, words, call);
    };
    expect_invalid("BOBBIN_PRIORITY", [&] { pool.execute(nothing, {nullptr, 1}); });
    expect_invalid("timeout", [&] { (void)pool.repeat(1s, nothing, {nullptr, 0, 0s, 1s}); });
    expect_invalid("another pool", [&] {
        (void)pool.submit(nothing, {nullptr, 0, 0s, 0s, foreign.native()});
    });
    expect_invalid("no pool", [&] { bobbin::pool_view(nullptr).execute(nothing); });
    expect_invalid("no pool", [&] { bobbin::pool_view(nullptr).wait_idle(); });
}

TEST(the_shared_pool_is_the_c_one)
{
    EXPECT(bobbin::shared_pool().submit(bobbin_current_pool).get() == bobbin_shared_pool());
    expect_error(BOBBIN_INVALID, "shared pool", [] { bobbin::shared_pool().drain(0s); });
}

TEST_EACH(a_blocked_task_makes_way_for_another, 2)
{
    bobbin::pool pool(1);
    gate opened;
    bobbin::options how;
    how.blocks = true;
    if (variant == 0) {
        pool.execute([&] { opened.pass(); }, how);
    } else {
        pool.execute([&] {
            bobbin::blocking scope;
            opened.pass();
        });
    }
    pool.execute([&] { opened.open(); });
    pool.wait_idle();
}
