#include "stage.h"

enum {
    SCHEDULES = 200
};

static void (*scene_in_play)(void *);

static void play_once(rng *random, int variant)
{
    (void)variant;
    machine_run(rng_next(random), NO_SHORTAGE, scene_in_play, NULL);
}

void scene_play(void (*scene)(void *))
{
    scene_in_play = scene;
    for_each_seed(SCHEDULES, play_once, 0);
}

void await_rest(void)
{
    scheduler_await_rest(NULL, 0);
}

void stage_strike(stage *set)
{
    gate_open(&set->first);
    gate_open(&set->last);
    bobbin_group_destroy(set->group);
    bobbin_destroy(set->pool);
}

bobbin_future *launch(stage *set, bobbin_task task)
{
    bobbin_future *future = NULL;
    EXPECT_OK(bobbin_submit(set->pool, &task, &future));
    return future;
}

bobbin_status finish(bobbin_future *future)
{
    bobbin_status status = bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
    bobbin_future_release(future);
    return status;
}

bobbin_status answer_to(outsider *caller)
{
    return (bobbin_status)outsider_join(caller);
}

bool match_all(void *unused, const bobbin_task *task)
{
    (void)unused, (void)task;
    return true;
}
