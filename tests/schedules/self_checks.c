/* The simulated machine repeats itself, and finds each kind of fault that it is meant to. */
#include "program.h"

#include "os/os.h"
#include "support/support.h"

#include <string.h>
#include <unistd.h>

TEST(a_seed_gives_the_same_schedule_whatever_ran_before)
{
    uint64_t first = program_run(7, NO_SHORTAGE);
    EXPECT(program_run(8, NO_SHORTAGE) != first);
    EXPECT_EQ(program_run(7, NO_SHORTAGE), first);
}

static void wait_in_a_paused_pool(void *unused)
{
    (void)unused;
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_pause(pool);
    bobbin_invoke(pool, task_nothing, NULL, NULL);
}

static void poll_for_ever(void *unused)
{
    (void)unused;
    for (;;)
        os_nap(BOBBIN_MS(1));
}

static void use_a_destroyed_pool(void *unused)
{
    (void)unused;
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_destroy(pool);
    bobbin_pause(pool);
}

static void use_a_released_future(void *unused)
{
    (void)unused;
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(pool, &(bobbin_task){.run = task_nothing}, &future));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    bobbin_future_release(future);
    bobbin_future_arg(future);
}

static int use_much_stack(void *unused)
{
    (void)unused;
    volatile char ballast[2 * OUTSIDER_STACK_SIZE];
    ballast[0] = (char)bobbin_cancelled();
    return ballast[0];
}

static void overflow_a_stack(void *unused)
{
    outsider other;
    outsider_start(&other, use_much_stack, unused);
    outsider_join(&other);
}

static void leak_a_pool(void *unused)
{
    (void)unused;
    pool_of(bobbin_config_single());
}

static void leak_a_descriptor(void *unused)
{
    (void)unused;
    os_notifier_open();
}

static const struct mistake {
    void (*program)(void *);
    const char *complaint;
} mistakes[] = {
    {wait_in_a_paused_pool, "blocked for ever"},
    {poll_for_ever, "never stop running"},
    {use_a_destroyed_pool, "after it was freed"},
    {leak_a_pool, "live_allocations"},
    {use_a_released_future, "after it was freed"},
    {overflow_a_stack, "overflowed"},
    {leak_a_descriptor, "descriptors"},
};

static int make_mistake(void *mistake)
{
    machine_run(1, NO_SHORTAGE, ((const struct mistake *)mistake)->program, NULL);
    return 0;
}

TEST_EACH(a_mistake_is_named, COUNT_OF(mistakes))
{
    int ends[2];
    int usual = dup(STDERR_FILENO);
    EXPECT(usual >= 0 && pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
    int status = run_in_child(make_mistake, (void *)&mistakes[variant]);
    EXPECT(dup2(usual, STDERR_FILENO) >= 0 && status != 0);
    char complaint[500] = "";
    EXPECT(read(ends[0], complaint, sizeof complaint - 1) > 0);
    EXPECT(strstr(complaint, mistakes[variant].complaint) != NULL);
}
