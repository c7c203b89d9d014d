#include "support/process.h"

#include "support/sync.h"

#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STATUS_FILE_SIZE = 16384,
    MOST_THREADS_AT_A_FORK = 1024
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

void thread_nap(int64_t duration)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)duration}, NULL);
}

void word_wait(void *word, unsigned expected)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

void word_wake_all(void *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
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

void process_set_variable(const char *name, const char *value)
{
    EXPECT_EQ(value ? setenv(name, value, true) : unsetenv(name), 0);
}

void *library_open(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        FAIL("%s", dlerror());
    return library;
}

void library_close(void *library)
{
    EXPECT_EQ(dlclose(library), 0);
}

bool library_is_loaded(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library)
        library_close(library);
    return library != NULL;
}

/* ISO C has no cast from dlsym's result to a function pointer. */
void find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        FAIL("the library lacks %s", name);
    memcpy(function, &address, sizeof address);
}

static bool other_threads_are_at_rest(void)
{
    int ids[MOST_THREADS_AT_A_FORK];
    size_t count = 0;
    DIR *threads = opendir("/proc/self/task");
    EXPECT(threads != NULL);
    for (const struct dirent *entry; (entry = readdir(threads)) != NULL;) {
        int id = (int)strtol(entry->d_name, NULL, 10);
        EXPECT(count < MOST_THREADS_AT_A_FORK);
        if (id != 0 && id != thread_id())
            ids[count++] = id;
    }
    closedir(threads);
    return threads_are_at_rest(ids, count);
}

int process_fork(void)
{
    if (UNDER_ASAN)
        AWAIT(other_threads_are_at_rest());
    pid_t child = fork();
    EXPECT(child >= 0);
    return child;
}

int run_in_child(bobbin_fn *run, void *arg)
{
    pid_t child = process_fork();
    if (child == 0)
        _exit(run(arg));
    int status = 0;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status))
        FAIL("the child died of signal %d", WTERMSIG(status));
    return WEXITSTATUS(status);
}
