/* The adapter of examples/fftw_adapter.h, with FFTW on one thread as the judge. */
#include "fftw_adapter.h"

#include "support/expect.h"
#include "support/test.h"

#include <dirent.h>
#include <math.h>

enum {
    THREADS = 3, /* so that shares are uneven */
    CALLERS = 4
};

static const int SIDES[] = {32, 128, 512};

struct transform {
    size_t count;
    fftw_complex *values;
    fftw_plan plan;
};

static struct transform plan_transform(int side)
{
    const size_t count = (size_t)side * (size_t)side;
    fftw_complex *values = fftw_alloc_complex(count);
    EXPECT(values != NULL);
    fftw_plan plan = fftw_plan_dft_2d(side, side, values, values, FFTW_FORWARD, FFTW_ESTIMATE);
    for (size_t i = 0; i < count; i++) {
        values[i][0] = sin((double)(i * i));
        values[i][1] = cos((double)i);
    }
    return (struct transform){count, values, plan};
}

static int execute(void *transform)
{
    fftw_execute(((struct transform *)transform)->plan);
    return 0;
}

static void discard(struct transform transform)
{
    fftw_destroy_plan(transform.plan);
    fftw_free(transform.values);
}

/* Frees them. */
static void expect_all_right(const struct transform *transforms, size_t count, int side)
{
    fftw_plan_with_nthreads(1);
    struct transform judge = plan_transform(side);
    execute(&judge);
    for (const struct transform *one = transforms; one < transforms + count; one++) {
        for (size_t i = 0; i < judge.count; i++)
            EXPECT(hypot(one->values[i][0] - judge.values[i][0],
                         one->values[i][1] - judge.values[i][1]) < 1e-8);
        discard(*one);
    }
    discard(judge);
}

static bobbin_pool *pool_for_fftw(void)
{
    const bobbin_config config = bobbin_config_fixed(THREADS);
    bobbin_pool *pool;
    EXPECT_OK(bobbin_create(&pool, &config));
    EXPECT_OK(bobbin_prestart(pool, THREADS));
    EXPECT(use_pool_for_fftw(pool));
    return pool;
}

/* Plus a constant. */
static size_t count_threads(void)
{
    DIR *folder = opendir("/proc/self/task");
    EXPECT(folder != NULL);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

/* FFTW keeps any thread that it starts. */
TEST_EACH(a_transform_is_right_and_starts_no_thread, COUNT_OF(SIDES))
{
    bobbin_pool *pool = pool_for_fftw();
    const size_t threads = count_threads();
    struct transform transform = plan_transform(SIDES[variant]);
    execute(&transform);
    EXPECT_EQ(count_threads(), threads);
    expect_all_right(&transform, 1, SIDES[variant]);
    bobbin_destroy(pool);
}

TEST_EACH(more_tasks_than_threads_can_transform_at_once, COUNT_OF(SIDES))
{
    bobbin_pool *pool = pool_for_fftw();
    struct transform transforms[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        transforms[i] = plan_transform(SIDES[variant]);
    for (size_t i = 0; i < CALLERS; i++)
        EXPECT_OK(bobbin_execute(pool, execute, &transforms[i]));
    EXPECT_OK(bobbin_wait_idle(pool, BOBBIN_FOREVER));
    expect_all_right(transforms, CALLERS, SIDES[variant]);
    bobbin_destroy(pool);
}
