/* bobbin_cpu_count on made-up machines. The linker sends its two questions here. */
#include "os/linux/cpu_count.h"
#include "os/os.h"
#include "support/expect.h"
#include "support/test.h"
#include "tree.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

int fake_getaffinity(pid_t pid, size_t size, cpu_set_t *set) __asm__("__wrap_sched_getaffinity");
unsigned limit_in_tree(const char *root) __asm__("__wrap_cgroup_cpu_limit");
unsigned real_limit(const char *root) __asm__("__real_cgroup_cpu_limit");

static size_t machine_cpus = 8;
static int64_t now = 1;

int64_t os_stopwatch(void)
{
    return now;
}

/* Allows every other CPU. */
int fake_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    (void)pid;
    if (size * CHAR_BIT < machine_cpus) {
        errno = EINVAL;
        return -1;
    }
    CPU_ZERO_S(size, set);
    for (size_t cpu = 1; cpu < machine_cpus; cpu += 2)
        CPU_SET_S(cpu, size, set);
    return 0;
}

unsigned limit_in_tree(const char *root)
{
    return real_limit(root[0] == '\0' ? tree_root() : root);
}

static void create_tree_with_quota(void)
{
    tree_create();
    tree_write("/proc/self/cgroup", "0::/\n");
    tree_write("/proc/self/mountinfo", "1 0 0:1 / /cg rw - cgroup2 none rw\n");
    tree_write("/cg/cpu.max", "3000 1000\n");
}

TEST(a_recent_quota_is_at_most_a_tenth_of_a_second_old)
{
    create_tree_with_quota();
    EXPECT_EQ(recent_cpu_quota(), 3);
    tree_write("/cg/cpu.max", "5000 1000\n");
    EXPECT_EQ(recent_cpu_quota(), 3);
    now += BOBBIN_MS(100);
    EXPECT_EQ(recent_cpu_quota(), 5);
    tree_remove();
}

TEST(takes_the_lower_of_mask_and_quota)
{
    create_tree_with_quota();
    EXPECT_EQ(bobbin_cpu_count(), 3);
    tree_write("/cg/cpu.max", "5000 1000\n");
    EXPECT_EQ(bobbin_cpu_count(), 4);
    tree_remove();
}

TEST(counts_more_cpus_than_a_fixed_set_holds)
{
    tree_create();
    machine_cpus = 10000;
    EXPECT_EQ(bobbin_cpu_count(), 5000);
    tree_remove();
}

TEST(counts_online_cpus_if_the_mask_is_refused)
{
    tree_create();
    machine_cpus = SIZE_MAX;
    EXPECT_EQ(bobbin_cpu_count(), sysconf(_SC_NPROCESSORS_ONLN));
    tree_remove();
}

TEST(keeps_errno)
{
    tree_create();
    errno = EDOM;
    bobbin_cpu_count();
    int after = errno;
    EXPECT_EQ(after, EDOM);
    tree_remove();
}

static void *count_with_a_cancel_pending(void *count)
{
    pthread_cancel(pthread_self());
    *(unsigned *)count = bobbin_cpu_count();
    pthread_testcancel();
    return NULL;
}

TEST(leaves_a_pending_cancel_for_later)
{
    tree_create();
    unsigned count = 0;
    void *ending = NULL;
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, count_with_a_cancel_pending, &count), 0);
    EXPECT_EQ(pthread_join(thread, &ending), 0);
    EXPECT_EQ(count, 4);
    EXPECT(ending != NULL);
    tree_remove();
}
