#include "support/process.h"

#include "support/sync.h"

#include <ctype.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STATUS_FILE_SIZE = 16384
};

/* "" if the thread has gone. */
static const char *read_thread_file(int id, const char *name, char text[STATUS_FILE_SIZE])
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/task/%d/%s", id, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return "";
    ssize_t length = read(file, text, STATUS_FILE_SIZE - 1);
    close(file);
    text[length < 0 ? 0 : length] = '\0';
    return text;
}

/* What follows `label` in the thread's status file, or "" if the thread has gone. */
static const char *status_field(int id, const char *label, char text[STATUS_FILE_SIZE])
{
    const char *status = read_thread_file(id, "status", text);
    if (*status == '\0')
        return "";
    const char *found = strstr(status, label);
    if (!found)
        FAIL("thread %d's status lacks \"%s\"", id, label);
    return found + strlen(label);
}

static char thread_state(int id)
{
    char text[STATUS_FILE_SIZE];
    return *status_field(id, "\nState:\t", text);
}

int thread_id(void)
{
    return (int)syscall(SYS_gettid);
}

bool thread_exists(int id)
{
    return thread_state(id) != '\0';
}

static bool is_nap(long call)
{
#ifdef SYS_clock_nanosleep_time64
    if (call == SYS_clock_nanosleep_time64)
        return true;
#endif
#ifdef SYS_nanosleep
    if (call == SYS_nanosleep)
        return true;
#endif
    return call == SYS_clock_nanosleep;
}

/* A thread that naps between tries at a lock will go on without being woken, so does not count. */
bool thread_is_asleep(int id)
{
    char text[STATUS_FILE_SIZE];
    /* The kernel numbers an emulator's calls as the host does, so go by name. */
    if (UNDER_EMULATOR)
        return strstr(read_thread_file(id, "wchan", text), "futex") && thread_state(id) == 'S';
    const char *call = read_thread_file(id, "syscall", text);
    return isdigit((unsigned char)*call) && !is_nap(strtol(call, NULL, 10)) &&
           thread_state(id) == 'S';
}

long thread_sleep_count(int id)
{
    char text[STATUS_FILE_SIZE];
    const char *count = status_field(id, "\nvoluntary_ctxt_switches:\t", text);
    EXPECT(*count != '\0');
    return strtol(count, NULL, 10);
}

/* How often the threads have gone to sleep, or -1 if one is awake. */
static long total_sleeps(const int *ids, size_t count)
{
    long total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!thread_is_asleep(ids[i]))
            return -1;
        total += thread_sleep_count(ids[i]);
    }
    return total;
}

/* Two equal readings show that all slept at once, so that none is only waiting for a lock. */
static bool all_at_rest(const int *ids, size_t count)
{
    long first = total_sleeps(ids, count);
    return first >= 0 && total_sleeps(ids, count) == first;
}

void threads_await_rest(const int *ids, size_t count)
{
    AWAIT(all_at_rest(ids, count));
}

void threads_expect_quiet(const int *ids, size_t count)
{
    threads_await_rest(ids, count);
    long sleeps = total_sleeps(ids, count);
    EXPECT_EQ(nanosleep(&(struct timespec){.tv_nsec = BOBBIN_MS(250)}, NULL), 0);
    EXPECT_EQ(total_sleeps(ids, count), sleeps);
}

void process_use_one_cpu(void)
{
    int cpu = sched_getcpu();
    EXPECT(cpu >= 0);
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    EXPECT_EQ(sched_setaffinity(0, sizeof only, &only), 0);
}

/* ISO C has no cast from dlsym's result to a function pointer. */
void find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        FAIL("the library lacks %s", name);
    memcpy(function, &address, sizeof address);
}

int run_in_child(bobbin_fn *run, void *arg)
{
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0)
        _exit(run(arg));
    int status = 0;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status))
        FAIL("the child died of signal %d", WTERMSIG(status));
    return WEXITSTATUS(status);
}
