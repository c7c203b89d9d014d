/* A worker's CPUs as the cpuset changes, on a kernel that remembers masks as Linux 6.2 does. */
#include "os/linux/affinity.h"
#include "os/linux/cpu_count.h"
#include "support/expect.h"
#include "support/test.h"

#include <string.h>

int fake_getaffinity(pid_t pid, size_t size, cpu_set_t *set) __asm__("__wrap_sched_getaffinity");
int fake_setaffinity(pid_t pid, size_t size,
                     const cpu_set_t *set) __asm__("__wrap_sched_setaffinity");

enum {
    NO_MASK = 0xFF
};

/* A bit for each of eight CPUs. One thread plays each part in turn. */
static uint8_t cpuset, mask = NO_MASK;
static unsigned masks_set, quota = 8;

int fake_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    (void)pid;
    CPU_ZERO_S(size, set);
    for (size_t cpu = 0; cpu < 8; cpu++) {
        if ((cpuset & mask) >> cpu & 1)
            CPU_SET_S(cpu, size, set);
    }
    return 0;
}

int fake_setaffinity(pid_t pid, size_t size, const cpu_set_t *set)
{
    (void)pid;
    mask = 0;
    for (size_t cpu = 0; cpu < 8; cpu++)
        mask |= (uint8_t)(CPU_ISSET_S(cpu, size, set) ? 1 << cpu : 0);
    masks_set++;
    return 0;
}

unsigned recent_cpuset_size(void)
{
    return (unsigned)__builtin_popcount(cpuset);
}

unsigned recent_cpu_quota(void)
{
    return quota;
}

unsigned bobbin_cpu_count(void)
{
    FAIL("the mask is not hidden");
}

static const struct {
    uint8_t creators_mask, submitters_mask, cpuset_at_start, workers_mask;
    unsigned masks_set;
} histories[] = {
    {NO_MASK, NO_MASK, 0x03, NO_MASK, 0}, {NO_MASK, NO_MASK, 0x0F, NO_MASK, 0},
    {NO_MASK, NO_MASK, 0x10, NO_MASK, 0}, {NO_MASK, 0x01, 0x03, NO_MASK, 1},
    {NO_MASK, 0x04, 0x0F, NO_MASK, 1},    {0x01, 0x01, 0x0F, 0x01, 0},
    {0x01, NO_MASK, 0x0F, 0x01, 1},       {0x01, 0x02, 0x03, 0x01, 1},
};

TEST_EACH(a_worker_has_a_mask_only_if_its_creator_had, COUNT_OF(histories))
{
    struct affinity affinity;
    cpuset = 0x03;
    mask = histories[variant].creators_mask;
    affinity_capture(&affinity, &(bobbin_config){0});

    cpuset = histories[variant].cpuset_at_start;
    mask = histories[variant].submitters_mask;
    affinity_adopt(&affinity);
    EXPECT_EQ(mask, histories[variant].workers_mask);
    EXPECT_EQ(masks_set, histories[variant].masks_set);
}

TEST(the_count_is_of_the_workers_cpus_within_the_quota)
{
    struct affinity affinity;
    cpuset = 0xFF;
    mask = 0x01;
    affinity_capture(&affinity, &(bobbin_config){0});
    EXPECT_EQ(affinity_cpus(&affinity), 1);
    affinity_capture(&affinity, &(bobbin_config){.cpus = (int[]){1, 2, 2, 5}, .ncpus = 4});
    EXPECT_EQ(affinity_cpus(&affinity), 3);
    quota = 2;
    EXPECT_EQ(affinity_cpus(&affinity), 2);
}
