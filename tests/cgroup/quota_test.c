/* The quota and the cpuset that are found in each layout of cgroup files. */
#include "os/linux/cgroup.h"
#include "support/expect.h"
#include "support/test.h"
#include "tree.h"

#define MOUNT(top, point, type, options) \
    "30 20 0:26 " top " " point " rw,nosuid shared:4 master:1 - " type " cgroup " options "\n"
#define V2_AT(top, point) MOUNT(top, point, "cgroup2", "rw,nsdelegate")
#define V1_AT(top, point, controllers) MOUNT(top, point, "cgroup", "rw," controllers)
#define V2 V2_AT("/", "/cg")

/* Files that set a quota of a whole number of CPUs. */
// clang-format off
#define V2_CPUS(folder, cpus) {folder "/cpu.max", #cpus "00000 100000\n"}
#define V1_CPUS(folder, cpus) \
    {folder "/cpu.cfs_quota_us", #cpus "0000\n"}, {folder "/cpu.cfs_period_us", "10000\n"}

static const struct layout {
    const char *name;
    unsigned limit;
    const char *membership, *mounts;
    struct { const char *path, *text; } files[7];
} layouts[] = {
    {"v2", 3, "0::/a\n", "1 0 8:1 / / rw - ext4 /dev/sda rw\n" V2, {V2_CPUS("/cg/a", 3)}},
    {"v2 in a namespace", 2, "0::/\n", V2, {V2_CPUS("/cg", 2)}},
    {"a tighter ancestor", 2, "0::/a/b/c\n", V2,
     {V2_CPUS("/cg/a/b/c", 8), V2_CPUS("/cg/a", 2), V2_CPUS("/cg", 4)}},
    {"a tighter leaf", 1, "0::/a/b\n", V2, {V2_CPUS("/cg/a/b", 1), V2_CPUS("/cg/a", 2)}},
    {"an unlimited leaf", 2, "0::/a/b\n", V2,
     {{"/cg/a/b/cpu.max", "max 100000\n"}, V2_CPUS("/cg/a", 2)}},
    {"siblings, children and folders above the mount", CGROUP_NO_LIMIT, "0::/a\n", V2,
     {V2_CPUS("/cg/b", 1), V2_CPUS("/cg/a/b", 1), V2_CPUS("", 1)}},
    {"v1", 3, "4:cpu,cpuacct:/a/b\n", V1_AT("/", "/cg", "cpu,cpuacct"),
     {V1_CPUS("/cg/a/b", 5), V1_CPUS("/cg/a", 3)}},
    {"v1 without a quota", CGROUP_NO_LIMIT, "4:cpu:/\n", V1_AT("/", "/cg", "cpu"),
     {{"/cg/cpu.cfs_quota_us", "-1\n"}, {"/cg/cpu.cfs_period_us", "100000\n"}}},
    {"v1 without a period", CGROUP_NO_LIMIT, "4:cpu:/\n", V1_AT("/", "/cg", "cpu"),
     {{"/cg/cpu.cfs_quota_us", "100000\n"}}},
    {"controllers named like cpu", 4, "5:cpuset:/x\n4:cpuacct,cpu:/a\n3:name=cpu:/x\n",
     V1_AT("/", "/set", "cpuset") V1_AT("/", "/cg", "cpuacct,cpu"),
     {V1_CPUS("/set/a", 1), V1_CPUS("/cg/x", 1), V1_CPUS("/cg/a", 4)}},
    {"hybrid, cpu in v1", 3, "1:cpu:/a\n0::/b\n", V2 V1_AT("/", "/v1", "cpu"),
     {V1_CPUS("/v1/a", 3), V2_CPUS("/cg/b", 1)}},
    {"hybrid, v2 listed first", 3, "0::/b\n1:cpu:/a\n", V2 V1_AT("/", "/v1", "cpu"),
     {V1_CPUS("/v1/a", 3), V2_CPUS("/cg/b", 1)}},
    {"hybrid, cpu in v2", 2, "1:memory:/a\n0::/b\n", V1_AT("/", "/v1", "memory") V2,
     {V2_CPUS("/cg/b", 2)}},
    {"a container's own group as the mount", 2, "4:cpu:/docker/abc\n",
     V1_AT("/docker/abc", "/cg", "cpu"), {V1_CPUS("/cg", 2), V1_CPUS("/cg/docker/abc", 1)}},
    {"a group below the mount's top", 2, "0::/pod/a\n", V2_AT("/pod", "/cg"),
     {V2_CPUS("/cg/a", 2), V2_CPUS("/cg", 3)}},
    {"a mount of a similar name", CGROUP_NO_LIMIT, "0::/pod2\n", V2_AT("/pod", "/cg"),
     {V2_CPUS("/cg", 1), V2_CPUS("/cg2", 1)}},
    {"a second mount that shows more", 2, "0::/a/b\n", V2_AT("/a/b", "/leaf") V2,
     {V2_CPUS("/leaf", 4), V2_CPUS("/cg/a", 2)}},
    {"a group outside the namespace", CGROUP_NO_LIMIT, "0::/../a\n", V2,
     {V2_CPUS("/cg", 1), V2_CPUS("/a", 1)}},
    {"the same, under a mount from outside", 2, "0::/../a\n", V2_AT("/..", "/cg"),
     {V2_CPUS("/cg/a", 2)}},
    {"escapes in mountinfo, and none in the group", 2, "0::/a - b\\x2d/c:d\\040\n",
     V2_AT("/a\\040-\\040b\\134x2d", "/c\\011g"), {V2_CPUS("/c\tg/c:d\\040", 2)}},
    {"malformed lines among good ones", 2, "\njunk\n1:cpu\n1:cpu:relative\n0::/a",
     "\njunk\n - \n1 2 - cgroup2 x rw\n1 2 3 / /x rw - cgroup2\n" V2_AT("/\\", "/\\04") V2,
     {V2_CPUS("/cg/a", 2)}},
    {"no mount", CGROUP_NO_LIMIT, "0::/\n", "", {V2_CPUS("/cg", 1)}},
    {"no membership", CGROUP_NO_LIMIT, "", V2, {V2_CPUS("/cg", 1)}},
};
// clang-format on

TEST_EACH(finds_the_limit_in_each_layout, COUNT_OF(layouts))
{
    tree_create();
    const struct layout *layout = &layouts[variant];
    tree_write("/proc/self/cgroup", layout->membership);
    tree_write("/proc/self/mountinfo", layout->mounts);
    for (size_t i = 0; layout->files[i].path; i++)
        tree_write(layout->files[i].path, layout->files[i].text);
    unsigned limit = cgroup_cpu_limit(tree_root());
    if (limit != layout->limit)
        FAIL("%s: got %u", layout->name, limit);
    tree_remove();
}

static const struct {
    const char *text;
    unsigned limit;
} quotas[] = {
    {"1000 100000\n", 1},
    {"100000 100000\n", 1},
    {"100001 100000\n", 2},
    {"250000 100000", 3},
    {"9223372036854775807 9223372036854775806\n", 2},
    {"4294967297 1\n", CGROUP_NO_LIMIT},
    {"99999999999999999999 99999999999999999999\n", CGROUP_NO_LIMIT},
    {"max 100000\n", CGROUP_NO_LIMIT},
    {"0 100000\n", CGROUP_NO_LIMIT},
    {"100000 0\n", CGROUP_NO_LIMIT},
    {"-100000 -100000\n", CGROUP_NO_LIMIT},
    {"100000\n", CGROUP_NO_LIMIT},
    {"100000 100000x\n", CGROUP_NO_LIMIT},
    {"1 0000000000000000000000000000000000000000000000000000000000000100\n", CGROUP_NO_LIMIT},
    {"", CGROUP_NO_LIMIT},
};

TEST_EACH(rounds_a_quota_up_and_ignores_a_malformed_one, COUNT_OF(quotas))
{
    tree_create();
    tree_write("/proc/self/cgroup", "0::/\n");
    tree_write("/proc/self/mountinfo", V2);
    tree_write("/cg/cpu.max", quotas[variant].text);
    EXPECT_EQ(cgroup_cpu_limit(tree_root()), quotas[variant].limit);
    tree_remove();
}

TEST(has_no_limit_without_proc)
{
    tree_create();
    EXPECT_EQ(cgroup_cpu_limit(tree_root()), CGROUP_NO_LIMIT);
    tree_remove();
}

static const struct cpuset {
    const char *membership, *mounts, *path, *text;
    unsigned size;
} cpusets[] = {
    {"0::/a/b\n", V2, "/cg/a/b/cpuset.cpus.effective", "0-3,8,10-11\n", 7},
    {"0::/a/b\n", V2, "/cg/a/cpuset.cpus.effective", "5\n", 1},
    {"0::/a/b\n", V2, "/cg/a/cpuset.cpus.effective", "\n", 2},
    {"0::/a/b\n", V2, "/cg/a/cpuset.cpus.effective", "3-1\n", 2},
    {"0::/a/b\n", V2, "/cg/a/cpuset.cpus.effective", "0-99999999999\n", 2},
    {"0::/a/b\n", V2, "/cg/a/cpuset.cpus.effective", "0,", 2},
    {"4:cpu:/x\n3:cpuset:/a\n0::/\n", V2 V1_AT("/", "/set", "cpuset"),
     "/set/a/cpuset.effective_cpus", "0-2\n", 3},
    {"0::/\n", "", "/sys/devices/system/cpu/online", "0-63\n", 64},
    {"0::/\n", "", "/unrelated", "0-63\n", CGROUP_NO_LIMIT},
};

TEST_EACH(counts_the_nearest_cpuset_that_it_can_read, COUNT_OF(cpusets))
{
    tree_create();
    tree_write("/proc/self/cgroup", cpusets[variant].membership);
    tree_write("/proc/self/mountinfo", cpusets[variant].mounts);
    tree_write("/cg/cpuset.cpus.effective", "20-21\n");
    tree_write(cpusets[variant].path, cpusets[variant].text);
    EXPECT_EQ(cgroup_cpuset_size(tree_root()), cpusets[variant].size);
    tree_remove();
}
