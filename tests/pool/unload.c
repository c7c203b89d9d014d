/* Loading and unloading the shared library. */
#include "support/support.h"

typedef struct {
    void *handle;
    bobbin_status (*create)(bobbin_pool **, const bobbin_config *);
    bobbin_status (*invoke)(bobbin_pool *, bobbin_fn *, void *, int *);
    void (*destroy)(bobbin_pool *);
    void (*fork)(bobbin_subtask *, bobbin_fn *, void *);
    int (*join)(bobbin_subtask *);
    bool (*unfork)(bobbin_subtask *);
    bool (*should_fork)(void);
} library;

static library load(void)
{
    library loaded = {.handle = library_open(LIBRARY_PATH)};
    find_function(loaded.handle, "bobbin_create", &loaded.create);
    find_function(loaded.handle, "bobbin_invoke", &loaded.invoke);
    find_function(loaded.handle, "bobbin_destroy", &loaded.destroy);
    find_function(loaded.handle, "bobbin_fork", &loaded.fork);
    find_function(loaded.handle, "bobbin_join", &loaded.join);
    find_function(loaded.handle, "bobbin_unfork", &loaded.unfork);
    find_function(loaded.handle, "bobbin_should_fork", &loaded.should_fork);
    return loaded;
}

static int count_call(void *calls)
{
    latch_raise(calls);
    return 0;
}

/* As another language would fork: through the exported twins of the inline functions. */
static int fork_through_exports(void *arg)
{
    library *loaded = arg;
    latch calls = {0};
    bobbin_subtask subtask;
    EXPECT(loaded->should_fork());
    loaded->fork(&subtask, count_call, &calls);
    latch_await(&calls, 1);
    EXPECT(!loaded->unfork(&subtask));
    return loaded->join(&subtask);
}

static void fork_outside_a_pool(library *loaded)
{
    latch calls = {0};
    bobbin_subtask joined;
    bobbin_subtask taken_back;
    EXPECT(!loaded->should_fork());
    loaded->fork(&joined, count_call, &calls);
    loaded->fork(&taken_back, count_call, &calls);
    EXPECT(loaded->unfork(&taken_back));
    EXPECT_EQ(loaded->join(&joined), 0);
    EXPECT_EQ(latch_count(&calls), 1);
}

static int use_and_unload(void *calls)
{
    library loaded = load();
    bobbin_pool *pool = NULL;
    bobbin_config config = {.core_threads = 2, .max_threads = 2, .keep_alive = BOBBIN_FOREVER};
    EXPECT_OK(loaded.create(&pool, &config));
    EXPECT_OK(loaded.invoke(pool, fork_through_exports, &loaded, NULL));
    fork_outside_a_pool(&loaded);
    for (int i = 0; i < 4; i++)
        EXPECT_OK(loaded.invoke(pool, count_call, calls, NULL));
    loaded.destroy(pool);
    library_close(loaded.handle);
#if defined(__GLIBC__) || ON_WINDOWS /* musl never unloads a library. */
    EXPECT(!library_is_loaded(LIBRARY_PATH));
#endif
    return 0;
}

/* A worker, thread destructor or fork handler that was left behind would run unmapped code. */
TEST_EACH(nothing_of_the_library_runs_after_dlclose, 2)
{
    process_set_variable("BOBBIN_WATCH", variant ? "1" : "0");
    latch calls = {0};
    for (int round = 0; round < 50; round++) {
        outsider user;
        outsider_start(&user, use_and_unload, &calls);
        outsider_join(&user);
    }
    EXPECT_EQ(latch_count(&calls), 200);
    if (!ON_WINDOWS)
        EXPECT_EQ(run_in_child(count_call, &calls), 0);
}
