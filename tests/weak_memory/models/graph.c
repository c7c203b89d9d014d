/* Tasks that come after others: graph/edges.h, graph/waiting.h and engine/ancestors.h. */
#include "model.h"

struct promised {
    bobbin_promise *promise;
    bobbin_future *future;
    int writes;
};

static void promised_init(struct promised *promised)
{
    promised->writes = 0;
    CHECK(bobbin_promise_create(&promised->promise, &promised->future) == BOBBIN_OK);
}

static void *write_and_keep(void *subject)
{
    struct promised *promised = subject;
    dawdle();
    promised->writes++;
    bobbin_promise_end(promised->promise, 0);
    return NULL;
}

static bobbin_task after(bobbin_future *const *sources, size_t count, int *counter)
{
    return (bobbin_task){.run = increment, .arg = counter, .after = sources, .after_count = count};
}

static int add_up(void *subject)
{
    const struct promised *pair = subject;
    return pair[0].writes + pair[1].writes != 2;
}

static int do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

/* Each source is let go of at once, so either end of an edge may be the first to be freed. */
MODEL(dependent_runs_once_and_sees_its_sources, 1200)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(1)));
    struct promised pair[2];
    bobbin_future *sources[2];
    os_thread keepers[2];
    for (int index = 0; index < 2; index++) {
        promised_init(&pair[index]);
        sources[index] = pair[index].future;
        keepers[index] = model_start(write_and_keep, &pair[index]);
    }
    bobbin_task task = {.run = add_up, .arg = pair, .after = sources, .after_count = 2};
    if (either())
        task = (bobbin_task){
            .run = do_nothing, .after_mode = BOBBIN_AFTER_ANY, .after = sources, .after_count = 2};
    bobbin_future *futures[] = {submitted(pool, task), submitted(pool, task)};
    for (int index = 0; index < 2; index++)
        bobbin_future_release(sources[index]);
    CHECK(outcome_of(futures[0]) == BOBBIN_OK && outcome_of(futures[1]) == BOBBIN_OK);
    bobbin_destroy(pool);
    os_thread_join(keepers[0]);
    os_thread_join(keepers[1]);
}

MODEL(dependent_is_cancelled_or_runs_wherever_it_has_got_to, 2000)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(1)));
    struct promised source;
    promised_init(&source);
    int runs = 0;
    bobbin_future *future = submitted(pool, after(&source.future, 1, &runs));
    bobbin_future *sequel = submitted(pool, after(&future, 1, &runs));
    bobbin_future_release(source.future);
    os_thread keeper = model_start(write_and_keep, &source);
    dawdle();
    dawdle();
    bool cancelled = bobbin_future_cancel(future) == BOBBIN_OK;
    bobbin_future_release(future);
    CHECK(outcome_of(sequel) == (cancelled ? BOBBIN_SKIPPED : BOBBIN_OK));
    bobbin_destroy(pool);
    CHECK(runs == (cancelled ? 0 : 2));
    os_thread_join(keeper);
}

static void *stop_pool(void *pool)
{
    dawdle();
    bobbin_shutdown_now(pool, NULL, NULL);
    return NULL;
}

MODEL(shutdown_finds_a_waiting_task_or_its_submitter_finds_the_shutdown, 800)
{
    bobbin_pool *pool = warm_pool(bobbin_config_fixed(1));
    struct promised source;
    promised_init(&source);
    bool is_kept_early = either();
    os_thread stopper = model_start(stop_pool, pool);
    int runs = 0;
    for (int count = 0; count < 2; count++) {
        bobbin_task task = after(&source.future, 1, &runs);
        bobbin_submit(pool, &task, NULL);
    }
    bobbin_future_release(source.future);
    if (is_kept_early)
        write_and_keep(&source);
    os_thread_join(stopper);
    bobbin_destroy(pool);
    if (!is_kept_early)
        write_and_keep(&source);
}

/* The only worker waits, so it must run the whole chain itself. */
static int wait_for_chain(void *subject)
{
    struct promised *source = subject;
    bobbin_pool *pool = bobbin_current_pool();
    int runs = 0;
    int length = 1 + either();
    bobbin_future *last = source->future;
    for (int link = 0; link < length; link++) {
        bobbin_future *next = submitted(pool, after(&last, 1, &runs));
        bobbin_future_release(last);
        last = next;
    }
    CHECK(outcome_of(last) == BOBBIN_OK && runs == length && source->writes == 1);
    return 0;
}

MODEL(waiting_worker_finds_its_ancestor_moved_or_is_told, 2000)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(1)));
    struct promised source;
    promised_init(&source);
    bobbin_future *waiter = submitted(pool, (bobbin_task){.run = wait_for_chain, .arg = &source});
    dawdle();
    dawdle();
    write_and_keep(&source);
    CHECK(outcome_of(waiter) == BOBBIN_OK);
    bobbin_destroy(pool);
}

MODEL(task_of_one_pool_comes_after_a_group_of_another, 500)
{
    bobbin_pool *first = pool_from(bobbin_config_fixed(1));
    bobbin_pool *second = pool_from(bobbin_config_fixed(1));
    bobbin_group *group;
    CHECK(bobbin_group_create(&group, first, NULL) == BOBBIN_OK);
    int runs = 0;
    CHECK(bobbin_submit(first, &(bobbin_task){.run = increment, .arg = &runs, .group = group},
                        NULL) == BOBBIN_OK);
    bobbin_future *source;
    CHECK(bobbin_group_future(group, &source) == BOBBIN_OK);
    bobbin_group_detach(group);
    bobbin_task task = after(&source, 1, &runs);
    CHECK(bobbin_submit(second, &task, NULL) == BOBBIN_OK);
    bobbin_future_release(source);
    bobbin_detach(first);
    bobbin_destroy(second);
    CHECK(runs == 2);
}

struct follower {
    bobbin_pool *pool;
    bobbin_future *source;
    int runs;
};

static void *follow_and_maybe_cancel(void *subject)
{
    struct follower *self = subject;
    bobbin_future *future = submitted(self->pool, after(&self->source, 1, &self->runs));
    dawdle();
    bool cancelled = either() && bobbin_future_cancel(future) == BOBBIN_OK;
    CHECK(outcome_of(future) == (cancelled ? BOBBIN_CANCELLED : BOBBIN_OK) &&
          self->runs == !cancelled);
    return NULL;
}

MODEL(dependents_join_and_leave_a_list_while_its_source_ends, 600)
{
    bobbin_pool *pool = warm_pool(in_any_of_the_orders(bobbin_config_fixed(1)));
    struct promised source;
    promised_init(&source);
    struct follower followers[] = {{pool, source.future, 0}, {pool, source.future, 0}};
    os_thread other = model_start(follow_and_maybe_cancel, &followers[0]);
    os_thread ender = model_start(write_and_keep, &source);
    follow_and_maybe_cancel(&followers[1]);
    os_thread_join(other);
    bobbin_future_release(source.future);
    bobbin_destroy(pool);
    os_thread_join(ender);
}
