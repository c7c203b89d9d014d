/* Libraries that use the shared pool, and are loaded and closed. */
#include "support/support.h"

enum {
    THREADS = 2
};

typedef struct {
    void *handle;
    bobbin_status (*execute)(bobbin_fn *, void *);
} library;

static library load(const char *path)
{
    process_set_variable("BOBBIN_THREADS", "2");
    library loaded = {.handle = library_open(path)};
    find_function(loaded.handle, "user_execute", &loaded.execute);
    return loaded;
}

typedef struct {
    atomic_uint count;
    int threads[THREADS];
    latch arrivals;
    gate leave;
} meeting;

static int attend(void *arg)
{
    meeting *held = arg;
    held->threads[held->count++] = thread_id();
    latch_raise(&held->arrivals);
    gate_pass(&held->leave);
    return 0;
}

static void occupy_every_thread(const library *user, meeting *held)
{
    for (int i = 0; i < THREADS; i++)
        EXPECT_OK(user->execute(attend, held));
}

TEST(two_libraries_share_one_set_of_threads)
{
    static meeting of_first;
    static meeting of_second;
    library first = load(FIRST_PATH);
    library second = load(SECOND_PATH);
    EXPECT(first.execute != second.execute);
    occupy_every_thread(&first, &of_first);
    latch_await(&of_first.arrivals, THREADS);
    occupy_every_thread(&second, &of_second);
    gate_open(&of_first.leave);
    latch_await(&of_second.arrivals, THREADS);
    for (int i = 0; i < THREADS; i++)
        EXPECT(of_second.threads[i] == of_first.threads[0] ||
               of_second.threads[i] == of_first.threads[1]);
    gate_open(&of_second.leave);
}

/* If Bobbin went with its last user, the workers would return into unmapped code. */
TEST(workers_outlive_the_last_library_and_then_retire)
{
    static meeting held;
    library only = load(FIRST_PATH);
    occupy_every_thread(&only, &held);
    latch_await(&held.arrivals, THREADS);
    library_close(only.handle);
    gate_open(&held.leave);
    AWAIT(!thread_exists(held.threads[0]) && !thread_exists(held.threads[1]));
}
