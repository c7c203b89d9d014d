/* A process that is watched, with clients that misbehave. tests/cli/watch.sh has the real ones. */
#include "output.h"
#include "support/platform.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    NOBODY = 65534
};

/* False if that process has no socket. */
static bool find_socket(pid_t pid, struct sockaddr_un *address)
{
    char start[32], line[256];
    (void)snprintf(start, sizeof start, "@bobbin-watch-%d-", (int)pid);
    FILE *sockets = fopen("/proc/net/unix", "r");
    EXPECT(sockets != NULL);
    const char *name = NULL;
    while (!name && fgets(line, sizeof line, sockets))
        name = strstr(line, start);
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (name)
        memcpy(address->sun_path + 1, name + 1, strcspn(name + 1, "\n"));
    EXPECT_EQ(fclose(sockets), 0);
    return name != NULL;
}

static int connect_to(pid_t pid)
{
    struct sockaddr_un address;
    EXPECT(find_socket(pid, &address));
    int client = socket(AF_UNIX, SOCK_STREAM, 0);
    size_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1);
    EXPECT_EQ(connect(client, (struct sockaddr *)&address, (socklen_t)size), 0);
    return client;
}

/* NULL if no JSON comes back. It lasts until the next call. */
static json_t *ask(pid_t pid, const char *request)
{
    static json_t *answer;
    int client = connect_to(pid);
    (void)send(client, request, strlen(request), MSG_NOSIGNAL);
    json_decref(answer);
    answer = json_loadfd(client, JSON_DISABLE_EOF_CHECK, NULL);
    EXPECT_EQ(close(client), 0);
    return answer;
}

static size_t count_entries(const char *path)
{
    DIR *folder = opendir(path);
    EXPECT(folder != NULL);
    size_t count = 0;
    while (readdir(folder))
        count++;
    EXPECT_EQ(closedir(folder), 0);
    return count;
}

static bool is_timed(bobbin_pool *pool)
{
    bobbin_metrics before, after;
    EXPECT_OK(bobbin_get_metrics(pool, &before));
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));
    EXPECT_OK(bobbin_get_metrics(pool, &after));
    return after.run.count > before.run.count;
}

TEST(watching_is_switched_on_and_off_and_leaves_nothing)
{
    NEEDS_LINUX("watching");
    struct sockaddr_un address;
    bobbin_pool *older = pool_of(bobbin_config_single());
    size_t descriptors = count_entries("/proc/self/fd");
    for (int round = 0; round < 2; round++) {
        EXPECT(!find_socket(getpid(), &address));
        EXPECT_OK(bobbin_watch(true));
        EXPECT_OK(bobbin_watch(true));
        EXPECT_EQ(json_array_size(json_object_get(ask(getpid(), "list"), "pools")), 1);
        EXPECT_OK(bobbin_watch(false));
        EXPECT_OK(bobbin_watch(false));
    }
    EXPECT_EQ(count_entries("/proc/self/fd"), descriptors);
    pool_finish(older);
}

TEST(tasks_are_timed_only_while_someone_looks)
{
    NEEDS_LINUX("watching");
    bobbin_pool *pool = pool_of(bobbin_config_single());
    bobbin_pool *measured = pool_of(bobbin_config_single());
    EXPECT_OK(bobbin_measure(measured, true));
    EXPECT_OK(bobbin_watch(true));
    EXPECT(!is_timed(pool));
    EXPECT(ask(getpid(), "sample") != NULL);
    EXPECT(is_timed(pool));
    AWAIT(!is_timed(pool));
    EXPECT_OK(bobbin_watch(false));
    EXPECT(is_timed(measured));
    pool_finish(pool);
    pool_finish(measured);
}

TEST(no_client_holds_up_the_process_or_later_clients)
{
    NEEDS_LINUX("watching");
    bobbin_pool *pool = traced_pool(bobbin_config_single());
    EXPECT_OK(bobbin_watch(true));
    int silent = connect_to(getpid());
    int gone = connect_to(getpid());
    EXPECT_EQ(write(gone, "sample", 6), 6);
    EXPECT_EQ(close(gone), 0);
    EXPECT_OK(bobbin_invoke(pool, task_nothing, NULL, NULL));

    char endless[4096] = "";
    memset(endless, 0xFF, sizeof endless - 1);
    const char *const garbled[] = {endless,  "samples", "record 1",  "record x",
                                   "stop 1", "stop ",   "stop 9999", "record -1"};
    for (size_t i = 0; i < sizeof garbled / sizeof *garbled; i++)
        EXPECT(integer_at(ask(getpid(), garbled[i]), "status") != BOBBIN_OK);

    int last = connect_to(getpid());
    EXPECT_OK(bobbin_watch(false));
    EXPECT(close(silent) == 0 && close(last) == 0);
    EXPECT_OK(bobbin_trace_stop(pool));
    pool_finish(pool);
}

static int ask_as_nobody(void *unused)
{
    (void)unused;
    EXPECT_EQ(setuid(NOBODY), 0);
    _exit(ask(getppid(), "list") != NULL);
}

TEST(another_user_gets_no_answer)
{
    NEEDS_LINUX("watching");
    SKIP_IF(geteuid() != 0, "only root can become another user");
    EXPECT_OK(bobbin_watch(true));
    EXPECT_EQ(run_in_child(ask_as_nobody, NULL), 0);
    EXPECT(ask(getpid(), "list") != NULL);
}
