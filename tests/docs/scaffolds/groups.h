#include "any/scaffold.h"

struct image {
    int error;
    bool resized;
};

static int resize(void *arg)
{
    struct image *image = arg;
    image->resized = true;
    return image->error;
}

static bobbin_status resize_all(bobbin_pool *pool, struct image *images, size_t count, int *result)
{
#include "wait-for-a-batch.statements"
    EXPECT_OK(status);
    *result = error;
    return ending;
}

TEST(the_wait_covers_every_image_and_gives_the_error)
{
    bobbin_pool *pool = pool_with(2);
    struct image images[20] = {[7].error = EDOM};
    int error = 0;
    EXPECT_STATUS(resize_all(pool, images, COUNT_OF(images), &error), BOBBIN_FAILED);
    EXPECT_EQ(error, EDOM);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        EXPECT(images[i].resized);
    pool_finish(pool);
}

static bobbin_future *first_success(bobbin_pool *pool, probe *tries, size_t count)
{
    bobbin_group *group;
    bobbin_group_config config = {.collect = BOBBIN_COLLECT_AS_COMPLETED};
    EXPECT_OK(bobbin_group_create(&group, pool, &config));
    for (size_t i = 0; i < count; i++) {
        bobbin_task task = probe_task(&tries[i]);
        task.group = group;
        EXPECT_OK(bobbin_submit(pool, &task, NULL));
    }
#include "collect-results.statements"
    return winner;
}

TEST(the_first_success_wins_and_the_losers_are_stopped)
{
    bobbin_pool *pool = pool_with(2);
    probe tries[] = {{.body = task_sleep_until_cancelled}, {.returns = EIO}, {.returns = 0}};
    bobbin_future *winner = first_success(pool, tries, COUNT_OF(tries));
    EXPECT(bobbin_future_arg(winner) == &tries[2]);
    bobbin_future_release(winner);
    pool_finish(pool);
}

TEST(there_is_no_winner_if_all_fail)
{
    bobbin_pool *pool = pool_with(2);
    probe tries[] = {{.returns = EIO}, {.returns = EIO}};
    EXPECT(first_success(pool, tries, COUNT_OF(tries)) == NULL);
    pool_finish(pool);
}
