/* Every callback makes every call, on a saturated pool. Each task must still end once. */
#include "support/support.h"

typedef enum {
    IN_RUN,
    IN_DONE,
    IN_RELEASE,
    IN_BEFORE_TASK,
    IN_AFTER_TASK,
    IN_THREAD_START,
    IN_THREAD_EXIT,
    IN_TERMINATED,
    IN_SATURATED,
    IN_DONE_OF_CANCELLED,
    IN_DONE_OF_EXPIRED,
    IN_DONE_OF_EXITED,
    IN_DONE_OF_STOPPED,
    IN_ON_CANCEL,
    IN_UNSTARTED,
    PLACES
} place;

enum {
    BYSTANDERS = 3
};

static struct {
    place where;
    void (*call)(void);
    atomic_bool has_called;
    gate go, returned;
    bobbin_pool *pool;
    bobbin_group *group;
    probe bystanders[BYSTANDERS];
    latch accepted, ended;
} scene;

static void count_end(void *unused, bobbin_status status, int result)
{
    (void)unused, (void)status, (void)result;
    latch_raise(&scene.ended);
}

static bobbin_future *submit_counted(bobbin_task task)
{
    bobbin_future *future = NULL;
    task.done = count_end;
    if (bobbin_submit(scene.pool, &task, &future) == BOBBIN_OK)
        latch_raise(&scene.accepted);
    return future;
}

static void call_submit(void)
{
    bobbin_future_release(submit_counted((bobbin_task){task_nothing, .group = scene.group}));
}

static void call_submit_and_wait(void)
{
    bobbin_future *future = submit_counted((bobbin_task){.run = task_nothing});
    bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
    bobbin_future_release(future);
}

static void call_wait_for_timer(void)
{
    bobbin_future *future = submit_counted((bobbin_task){task_nothing, .delay = BOBBIN_US(100)});
    bobbin_future_wait(future, BOBBIN_FOREVER, NULL);
    bobbin_future_release(future);
}

static void call_wait(void)
{
    bobbin_future_wait(scene.bystanders[BYSTANDERS - 1].future, BOBBIN_FOREVER, NULL);
}

static void call_cancel(void)
{
    bobbin_future_cancel(scene.bystanders[0].future);
}

static void call_remove(void)
{
    bobbin_remove_if(scene.pool, match_every_task, NULL);
}

static void call_group_wait(void)
{
    bobbin_group_wait(scene.group, BOBBIN_FOREVER, NULL);
}

static void call_group_next(void)
{
    bobbin_future *ended = NULL;
    bobbin_group_next(scene.group, BOBBIN_FOREVER, &ended);
    bobbin_future_release(ended);
}

static void call_group_cancel(void)
{
    bobbin_group_cancel(scene.group);
}

static void call_group_destroy(void)
{
    bobbin_group_destroy(scene.group);
    scene.group = NULL;
}

static void call_adjust(void)
{
    bobbin_pause(scene.pool);
    RECONFIGURE(scene.pool, max_threads, 3);
    RECONFIGURE(scene.pool, core_threads, 2);
    EXPECT_OK(bobbin_prestart(scene.pool, 2));
    EXPECT(bobbin_get_stats(scene.pool).threads <= 3);
    bobbin_resume(scene.pool);
}

static void call_wait_for_pool(void)
{
    EXPECT_STATUS(bobbin_wait_idle(scene.pool, BOBBIN_FOREVER), BOBBIN_DEADLOCK);
    EXPECT_STATUS(bobbin_drain(scene.pool, BOBBIN_FOREVER), BOBBIN_DEADLOCK);
}

static void call_shutdown(void)
{
    bobbin_shutdown(scene.pool);
}

static void call_shutdown_now(void)
{
    bobbin_shutdown_now(scene.pool, NULL, NULL);
}

static int count_range(void *count, size_t begin, size_t end, unsigned slot)
{
    (void)slot;
    atomic_fetch_add((atomic_size_t *)count, end - begin);
    return 0;
}

static void call_loop(void)
{
    atomic_size_t count = 0;
    bobbin_subtask fork;
    bobbin_fork(&fork, task_nothing, NULL);
    EXPECT_EQ(bobbin_for(scene.pool, 0, 100, 1, count_range, &count), 0);
    EXPECT_EQ(bobbin_join(&fork), 0);
    EXPECT_EQ(count, 100);
}

static void (*const calls[])(void) = {
    call_submit, call_submit_and_wait, call_wait_for_timer, call_wait,         call_cancel,
    call_remove, call_group_wait,      call_group_next,     call_group_cancel, call_group_destroy,
    call_adjust, call_wait_for_pool,   call_shutdown,       call_shutdown_now, call_loop};

/* A callback on any thread but the worker lets the worker go, since the call may wait for it. */
static void reach(place where)
{
    if (where != scene.where || atomic_exchange(&scene.has_called, true))
        return;
    if (where >= IN_SATURATED)
        gate_open(&scene.go);
    gate_pass(&scene.go);
    scene.call();
    gate_open(&scene.returned);
}

static void reach_plainly(void *where)
{
    reach((place)(intptr_t)where);
}

static int trigger_run(void *has_started)
{
    bobbin_on_cancel(reach_plainly, (void *)IN_ON_CANCEL);
    gate_open(has_started);
    gate_pass(&scene.go);
    reach(IN_RUN);
    if (scene.where == IN_DONE_OF_EXITED)
        task_exit_thread(NULL);
    return 0;
}

static void trigger_done(void *unused, bobbin_status status, int result)
{
    (void)unused, (void)result;
    reach(status == BOBBIN_OK              ? IN_DONE
          : status == BOBBIN_CANCELLED     ? IN_DONE_OF_CANCELLED
          : status == BOBBIN_EXPIRED       ? IN_DONE_OF_EXPIRED
          : status == BOBBIN_THREAD_EXITED ? IN_DONE_OF_EXITED
                                           : IN_DONE_OF_STOPPED);
}

static void trigger_release(void *unused)
{
    (void)unused;
    reach(IN_RELEASE);
}

static void before_task(void *context, const bobbin_task *task)
{
    (void)context, (void)task;
    reach(IN_BEFORE_TASK);
}

static void after_task(void *context, const bobbin_task *task, int result)
{
    (void)context, (void)task, (void)result;
    reach(IN_AFTER_TASK);
}

static void thread_start(void *context, unsigned worker)
{
    (void)context, (void)worker;
    reach(IN_THREAD_START);
}

static void thread_exit(void *context, unsigned worker)
{
    (void)context, (void)worker;
    reach(IN_THREAD_EXIT);
}

static bobbin_policy saturated(void *context, const bobbin_task *task)
{
    (void)context, (void)task;
    reach(IN_SATURATED);
    return bobbin_get_config(scene.pool).policy;
}

static void unstarted(void *context, const bobbin_task *task)
{
    (void)context, (void)task;
    reach(IN_UNSTARTED);
}

/* The worker is held, a member and a trigger fill the queue, and other members are held. */
static void scene_start(bobbin_policy policy, gate *has_started, bobbin_future **running,
                        bobbin_future **queued)
{
    bobbin_config config = config_of(1, 1, 2, policy);
    config.hooks = (bobbin_hooks){(void *)IN_TERMINATED, thread_start, thread_exit,
                                  before_task,           after_task,   saturated,
                                  reach_plainly,         {0}};
    scene.pool = pool_of(config);
    bobbin_group_config serial = {.limit = 1, .window = 8, .collect = BOBBIN_COLLECT_IN_ORDER};
    EXPECT_OK(bobbin_group_create(&scene.group, scene.pool, &serial));
    bobbin_task trigger = {trigger_run, has_started, .done = trigger_done,
                           .release = trigger_release};
    EXPECT_OK(bobbin_submit(scene.pool, &trigger, scene.where == IN_RELEASE ? NULL : running));
    for (size_t i = 0; i < BYSTANDERS; i++) {
        bobbin_task task = probe_task(&scene.bystanders[i]);
        task.group = scene.group;
        EXPECT_OK(bobbin_submit(scene.pool, &task, &scene.bystanders[i].future));
    }
    trigger = (bobbin_task){task_nothing, .done = trigger_done,
                            .timeout = scene.where == IN_DONE_OF_EXPIRED};
    EXPECT_OK(bobbin_submit(scene.pool, &trigger, queued));
}

static void scene_provoke(gate *has_started, bobbin_future *running, bobbin_future *queued)
{
    if (scene.where < IN_SATURATED || scene.where == IN_DONE_OF_EXITED)
        gate_open(&scene.go);
    if (scene.where == IN_THREAD_EXIT || scene.where == IN_TERMINATED)
        bobbin_shutdown(scene.pool);
    if (scene.where == IN_SATURATED)
        bobbin_future_release(submit_counted((bobbin_task){.run = task_nothing}));
    if (scene.where == IN_DONE_OF_CANCELLED)
        EXPECT_OK(bobbin_future_cancel(queued));
    if (scene.where == IN_DONE_OF_STOPPED || scene.where == IN_UNSTARTED)
        bobbin_shutdown_now(scene.pool, unstarted, NULL);
    if (scene.where == IN_ON_CANCEL) {
        gate_pass(has_started);
        EXPECT_STATUS(bobbin_future_cancel(running), BOBBIN_BUSY);
    }
}

TEST_EACH(any_callback_may_make_any_call, PLACES *COUNT_OF(calls) * 2)
{
    gate has_started = {0};
    bobbin_future *running = NULL;
    bobbin_future *queued = NULL;
    scene.where = (place)(variant % PLACES);
    scene.call = calls[(size_t)variant / PLACES % COUNT_OF(calls)];
    bool blocks = (size_t)variant < PLACES * COUNT_OF(calls);
    scene_start(blocks ? BOBBIN_POLICY_BLOCK : BOBBIN_POLICY_CALLER_RUNS, &has_started, &running,
                &queued);
    scene_provoke(&has_started, running, queued);
    gate_pass(&scene.returned);
    bobbin_group_destroy(scene.group);
    pool_finish(scene.pool);
    EXPECT_EQ(latch_count(&scene.ended), latch_count(&scene.accepted));
    for (size_t i = 0; i < BYSTANDERS; i++)
        probe_finish(&scene.bystanders[i]);
    bobbin_future_release(running);
    bobbin_future_release(queued);
}
