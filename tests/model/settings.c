#include "support.h"

#include "model/code.h"

#include <string.h>

static void expect_sizes_of(const char *list, bobbin_config preset)
{
    bobbin_config pool = settings_from(list).pool;
    EXPECT_EQ(pool.core_threads, preset.core_threads);
    EXPECT_EQ(pool.max_threads, preset.max_threads);
    EXPECT_EQ(pool.queue_capacity, preset.queue_capacity);
    EXPECT_EQ(pool.keep_alive, preset.keep_alive);
    EXPECT_EQ(pool.order, preset.order);
}

TEST(the_presets_have_the_sizes_of_the_library)
{
    expect_sizes_of("preset=fixed,core=6", bobbin_config_fixed(6));
    expect_sizes_of("preset=fixed,core=1", bobbin_config_fixed(1));
    expect_sizes_of("preset=fixed,max=6", bobbin_config_fixed(6));
    expect_sizes_of("preset=single", bobbin_config_single());
    expect_sizes_of("preset=cached", bobbin_config_cached());

    bobbin_config stealing = bobbin_config_stealing();
    stealing.core_threads = stealing.max_threads = 6;
    expect_sizes_of("preset=stealing,core=6", stealing);
    expect_sizes_of("preset=stealing,preset=single", bobbin_config_single());
}

TEST(durations_take_units)
{
    EXPECT_EQ(settings_from("duration=250us").load.service, BOBBIN_US(250));
    EXPECT_EQ(settings_from("duration=1.5s").load.service, BOBBIN_MS(1500));
    EXPECT_EQ(settings_from("duration=2m").load.service, BOBBIN_SEC(120));
    EXPECT_EQ(settings_from("duration=0.5").load.service, TICK / 2);
}

TEST(numbers_and_times_are_read_as_the_page_prints_them)
{
    settings all = settings_from("queue=1,000,rate=1,234,567.5,service=435 µs,keep-alive=10 ms");
    EXPECT_EQ(all.pool.queue_capacity, 1000);
    EXPECT(all.load.rate == 1234567.5);
    EXPECT_EQ(all.load.service, BOBBIN_US(435));
    EXPECT_EQ(all.pool.keep_alive, BOBBIN_MS(10));
    EXPECT_EQ(settings_from("duration= 1,500\u00A0\u03BCs ").load.service, BOBBIN_US(1500));

    all = settings_from("duration=4 ticks,keep-alive=1 tick");
    EXPECT_EQ(all.load.service + all.pool.keep_alive, 5 * TICK);
    EXPECT_EQ(all.style, IN_TICKS);
}

TEST_EACH(what_is_written_reads_back, 3)
{
    static const char *const lists[] = {
        "burst=7,every=0.25,tasks=21,queue=unbounded,keep-alive=forever,order=lifo,prestart=on",
        "preset=cached,rate=1234.5,service=1.000001ms,distribution=lognormal,variation=2.5,seed=0",
        "core=9,policy=discard-oldest,growth=threads-first,wake=most-recent,core-timeout=on"};
    settings original = settings_from(lists[variant]);
    settings copy = settings_default();
    sentence error;
    for (size_t i = 0; parameter_at(i); i++) {
        word text = settings_get(&original, parameter_at(i)->name);
        EXPECT(!text.text[0] || settings_set(&copy, parameter_at(i)->name, text.text, &error));
    }
    for (size_t i = 0; parameter_at(i); i++) {
        const char *name = parameter_at(i)->name;
        EXPECT_STR(settings_get(&copy, name).text, settings_get(&original, name).text);
    }
    EXPECT_EQ(copy.load.service, original.load.service);
    EXPECT_STR(code_of_pool(&copy).text, code_of_pool(&original).text);
}

TEST(every_parameter_refuses_nonsense_by_name)
{
    static const char *const nonsense[] = {"",
                                           " ",
                                           "many",
                                           "nan",
                                           "inf",
                                           "-1",
                                           "1e999",
                                           "0x10",
                                           "3 4",
                                           "1,5",
                                           "0,500",
                                           "1,0000",
                                           "1,000,",
                                           "1 m s",
                                           "1000000000000000000",
                                           "99999999999999999999999",
                                           "1\n"};
    for (size_t i = 0; parameter_at(i); i++) {
        const char *name = parameter_at(i)->name;
        for (size_t k = 0; k < COUNT_OF(nonsense); k++) {
            settings all = settings_default();
            word before = settings_get(&all, name);
            sentence error;
            EXPECT(!settings_set(&all, name, nonsense[k], &error));
            EXPECT(strstr(error.text, name) == error.text && !strchr(error.text, '\n'));
            EXPECT_STR(settings_get(&all, name).text, before.text);
        }
    }
}
