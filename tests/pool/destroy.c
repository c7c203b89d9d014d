/* Destroying and detaching a pool, from outside and from within. */
#include "support/support.h"

static int count_down(void *remaining)
{
    if (--*(int *)remaining > 0)
        EXPECT_OK(bobbin_execute(bobbin_current_pool(), count_down, remaining));
    return 0;
}

TEST(destroy_finishes_a_chain_of_follow_ups)
{
    bobbin_pool *pool = pool_of(bobbin_config_fixed(3));
    int remaining = 2000;
    EXPECT_OK(bobbin_execute(pool, count_down, &remaining));
    bobbin_destroy(pool);
    EXPECT_EQ(remaining, 0);
}

static pthread_key_t exit_key;
static latch threads_marked, threads_gone;

static void note_thread_gone(void *counter)
{
    spin_for(BOBBIN_US(200));
    latch_raise(counter);
}

static void mark_thread(void *context, unsigned worker)
{
    (void)context;
    (void)worker;
    EXPECT_EQ(pthread_setspecific(exit_key, &threads_gone), 0);
    latch_raise(&threads_marked);
}

/* A key's destructor runs after a thread's function has returned, and before a join does. */
TEST_EACH(destroy_joins_every_thread_retired_ones_too, 2)
{
    EXPECT_EQ(pthread_key_create(&exit_key, note_thread_gone), 0);
    bobbin_config config = bobbin_config_cached();
    config.keep_alive = variant == 0 ? BOBBIN_FOREVER : 0;
    config.hooks.thread_start = mark_thread;
    for (int trial = 0; trial < 20; trial++) {
        bobbin_pool *pool = pool_of(config);
        for (int i = 0; i < 6; i++)
            EXPECT_OK(bobbin_execute(pool, task_nothing, NULL));
        if (variant == 1)
            AWAIT_STAT(pool, threads, 0);
        bobbin_destroy(pool);
        EXPECT_EQ(latch_count(&threads_gone), latch_count(&threads_marked));
    }
    EXPECT(latch_count(&threads_gone) >= 20);
}

static int destroy_pool(void *pool)
{
    bobbin_destroy(pool);
    return 0;
}

TEST(destroy_refuses_a_submitter_that_was_already_blocked)
{
    for (int trial = 0; trial < 20; trial++) {
        busy_pool busy = {0};
        busy_saturate(&busy, 1, BOBBIN_POLICY_BLOCK);
        submitter blocked = {0};
        submitter_block(&blocked, busy.pool);
        outsider destroyer;
        outsider_start_blocked(&destroyer, destroy_pool, busy.pool);
        EXPECT_STATUS(submitter_join(&blocked), BOBBIN_SHUTDOWN);
        gate_open(&busy.hold);
        outsider_join(&destroyer);
        EXPECT_ENDED(&busy.queued[0], BOBBIN_OK);
    }
}

TEST(detach_returns_at_once_and_the_tasks_finish)
{
    busy_pool busy = {0};
    busy_start(&busy, bobbin_config_single(), 2);
    probe last = {0};
    EXPECT_OK(probe_submit_with_future(busy.pool, &last));
    bobbin_detach(busy.pool);
    EXPECT_UNTOUCHED(&last);
    gate_open(&busy.hold);
    AWAIT(!thread_exists(busy.running.thread));
    EXPECT_OK(probe_finish(&last));
    EXPECT_ENDED(&busy.queued[1], BOBBIN_OK);
}

static void raise_when_terminated(void *counter)
{
    latch_raise(counter);
}

TEST_EACH(a_pool_without_threads_ends_inside_the_call, 2)
{
    latch terminations = {0};
    bobbin_config config = bobbin_config_default();
    config.hooks = (bobbin_hooks){.context = &terminations, .terminated = raise_when_terminated};
    (variant == 0 ? bobbin_destroy : bobbin_detach)(pool_of(config));
    EXPECT_EQ(latch_count(&terminations), 1);
}

static void destroy_and_follow_up(callback_scene *scene)
{
    bobbin_destroy(scene->pool);
    EXPECT_OK(probe_submit(scene->pool, scene->context));
}

static void detach_and_follow_up(callback_scene *scene)
{
    bobbin_detach(scene->pool);
    EXPECT_OK(probe_submit(scene->pool, scene->context));
}

TEST_EACH(the_pools_own_code_can_destroy_or_detach_it, 2 * CALLBACK_PLACES)
{
    probe follow_up = {0};
    callback_scene scene = {.place = (callback_place)(variant / 2),
                            .action = variant % 2 ? detach_and_follow_up : destroy_and_follow_up,
                            .context = &follow_up};
    callback_scene_start(&scene, bobbin_config_fixed(2));
    callback_scene_act(&scene);
    gate_pass(&scene.terminated);
    EXPECT_ENDED(&scene.trigger, BOBBIN_OK);
    EXPECT_ENDED(&follow_up, BOBBIN_OK);
    AWAIT(!thread_exists(scene.trigger.thread) && !thread_exists(follow_up.thread));
}

static void destroy_in_done(void *pool)
{
    bobbin_destroy(pool);
}

TEST_EACH(a_done_inside_a_cancel_removal_or_stop_can_destroy_the_pool, 3)
{
    latch terminations = {0};
    bobbin_config config = bobbin_config_single();
    config.hooks = (bobbin_hooks){.context = &terminations, .terminated = raise_when_terminated};
    bobbin_pool *pool = pool_of(config);
    bobbin_pause(pool);
    probe task = {.on_done = destroy_in_done, .context = pool};
    EXPECT_OK(probe_submit_with_future(pool, &task));
    if (variant == 0)
        EXPECT_OK(bobbin_future_cancel(task.future));
    else if (variant == 1)
        EXPECT_EQ(bobbin_remove_if(pool, match_arg, &task), 1);
    else
        EXPECT_EQ(bobbin_shutdown_now(pool, NULL, NULL), 1);
    EXPECT_STATUS(probe_finish(&task), variant < 2 ? BOBBIN_CANCELLED : BOBBIN_SHUTDOWN);
    latch_await(&terminations, 1);
}

static void destroy_when_terminated(void *context)
{
    busy_pool *busy = context;
    bobbin_destroy(busy->pool);
    EXPECT_ENDED(&busy->running, BOBBIN_OK);
    latch_raise(&threads_gone);
}

TEST(the_terminated_hook_can_destroy_the_pool)
{
    busy_pool busy = {0};
    bobbin_config config = bobbin_config_single();
    config.hooks = (bobbin_hooks){.context = &busy, .terminated = destroy_when_terminated};
    busy_start(&busy, config, 0);
    bobbin_shutdown(busy.pool);
    gate_open(&busy.hold);
    latch_await(&threads_gone, 1);
    AWAIT(!thread_exists(busy.running.thread));
}

TEST(a_task_of_another_pool_waits_when_it_destroys)
{
    busy_pool busy = {0};
    busy_start(&busy, bobbin_config_single(), 1);
    bobbin_pool *other = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_execute(other, destroy_pool, busy.pool));
    EXPECT_STATUS(bobbin_wait_idle(other, BOBBIN_MS(5)), BOBBIN_TIMEOUT);
    gate_open(&busy.hold);
    pool_finish(other);
    EXPECT_ENDED(&busy.queued[0], BOBBIN_OK);
}

static struct {
    pthread_key_t key;
    gate in_destructor, may_destroy, destroyed, terminated;
    atomic_int threads[2];
    atomic_size_t thread_count;
} exiting;

static void note_thread(void *context, unsigned worker)
{
    (void)context, (void)worker;
    exiting.threads[exiting.thread_count++] = thread_id();
}

static void destroy_from_thread_local(void *pool)
{
    gate_open(&exiting.in_destructor);
    gate_pass(&exiting.may_destroy);
    bobbin_destroy(pool);
    gate_open(&exiting.destroyed);
}

static int keep_pool_in_thread_local(void *pool)
{
    return pthread_setspecific(exiting.key, pool);
}

/* Each thread that leaves joins the one before. The pool has no other, a live one, or one that is
 * waiting to join this. */
TEST_EACH(a_workers_thread_local_destructor_can_destroy_the_pool, 3)
{
    SKIP_IF(ON_WINDOWS, "Windows runs it under the loader's lock, where Bobbin must not be called");
    EXPECT_EQ(pthread_key_create(&exiting.key, destroy_from_thread_local), 0);
    bobbin_config config = config_of(0, 1, 1, BOBBIN_POLICY_BLOCK);
    config.keep_alive = BOBBIN_MS(1);
    config.hooks = (bobbin_hooks){.context = &exiting.terminated,
                                  .thread_start = note_thread,
                                  .terminated = callback_open_gate};
    bobbin_pool *pool = pool_of(config);
    EXPECT_OK(bobbin_invoke(pool, keep_pool_in_thread_local, pool, NULL));
    gate_pass(&exiting.in_destructor);
    RECONFIGURE(pool, core_threads, variant != 0);
    EXPECT_OK(bobbin_prestart(pool, 1));
    if (variant == 2) {
        bobbin_shutdown(pool);
        EXPECT_OK(bobbin_wait_terminated(pool, BOBBIN_FOREVER));
    }
    gate_open(&exiting.may_destroy);
    gate_pass(&exiting.destroyed);
    gate_pass(&exiting.terminated);
    for (size_t i = 0; i < exiting.thread_count; i++)
        AWAIT(!thread_exists(exiting.threads[i]));
}
