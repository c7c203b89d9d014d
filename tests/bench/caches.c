/* Memory on the simulated machine costs what docs/benchmarks.md says. */
#include "script.h"

#include <stdalign.h>
#include <stdatomic.h>

static struct {
    alignas(64) atomic_int first;
    atomic_int beside_first;
    alignas(64) atomic_int second;
    alignas(64) volatile int plain;
} shared;

static void write_all(void)
{
    atomic_store_explicit(&shared.first, 1, memory_order_relaxed);
    atomic_store_explicit(&shared.second, 1, memory_order_relaxed);
    shared.plain = 1;
}

static void load(void)
{
    (void)atomic_load(&shared.first);
}

static void load_twice(void)
{
    load();
    (void)atomic_load(&shared.beside_first);
}

static void load_two_lines(void)
{
    load();
    (void)shared.plain;
}

static void store(void)
{
    atomic_store_explicit(&shared.first, 2, memory_order_release);
}

static void store_and_fence(void)
{
    store();
    atomic_thread_fence(memory_order_seq_cst);
}

static void add(void)
{
    atomic_fetch_add(&shared.first, 1);
}

static void add_twice(void)
{
    add();
    add();
}

static void load_then_add(void)
{
    load();
    add();
}

static void prefetch_then_load(void)
{
    __builtin_prefetch(&shared.first);
    machine_compute(NS(45));
    load();
}

static void prefetchw_then_add(void)
{
    __asm__ volatile("prefetchw (%0)" : : "r"(&shared.first));
    machine_compute(NS(100));
    add();
}

static void pause_once(void)
{
    __builtin_ia32_pause();
}

static const struct {
    void (*act)(void);
    picoseconds cost;
} AFTER_ANOTHER_WROTE[] = {
    {load, NS(60)},
    {load_twice, NS(60)},
    {load_two_lines, NS(2 * 60)},
    {store, 0},
    {store_and_fence, NS(60 + 4)},
    {add, NS(60 + 4)},
    {add_twice, NS(60 + 2 * 4)},
    {load_then_add, NS(2 * 60 + 4)},
    {prefetch_then_load, NS(60)},
    {prefetchw_then_add, NS(100 + 4)},
    {pause_once, NS(20)},
};

TEST_EACH(each_access_has_its_cost, COUNT_OF(AFTER_ANOTHER_WROTE))
{
    struct step steps[] = {{.act = write_all},
                           {.act = AFTER_ANOTHER_WROTE[variant].act, .at = US(1)}};
    play(steps, COUNT_OF(steps));
    EXPECT_ABOUT(steps[1].took, AFTER_ANOTHER_WROTE[variant].cost);
}

enum {
    CROWD = 16
};

/* How long the slowest takes, when all act at once on a line that another has written and then,
 * if `cleaned`, a third has read. */
static picoseconds slowest_of_a_crowd(void (*act)(void), bool cleaned)
{
    struct step steps[CROWD + 2] = {[CROWD] = {.act = write_all}, {.act = load, .at = US(1)}};
    for (size_t i = 0; i < CROWD; i++)
        steps[i] = (struct step){.act = act, .at = US(2)};
    play(steps, CROWD + 1 + cleaned);
    picoseconds slowest = 0;
    for (size_t i = 0; i < CROWD; i++)
        slowest = later(slowest, steps[i].took);
    return slowest;
}

TEST(writers_of_a_line_queue_up_and_lose_no_update)
{
    EXPECT_ABOUT(slowest_of_a_crowd(add, false), NS(4 + 60 + (CROWD - 1) * 30));
    EXPECT_EQ(atomic_load(&shared.first), 1 + CROWD);
}

TEST(readers_of_a_clean_line_hardly_do)
{
    EXPECT_ABOUT(slowest_of_a_crowd(load, true), NS(60 + (CROWD - 1) * 2));
}
