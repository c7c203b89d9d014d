/* The input is the files that set a CPU quota or a cpuset, with a | between each and the next. */
#include "fuzz.h"

#include "cgroup/tree.h"
#include "os/linux/cgroup.h"

static const char *const files[] = {"/proc/self/cgroup",
                                    "/proc/self/mountinfo",
                                    "/cg/a/cpu.max",
                                    "/cg/cpu.max",
                                    "/cg/cpu.cfs_quota_us",
                                    "/cg/cpu.cfs_period_us",
                                    "/cg/cpuset.cpus.effective"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!tree_root()) {
        tree_create();
        REQUIRE(atexit(tree_remove) == 0);
    }
    char *text = text_of(data, size);
    char *rest = text;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        tree_write(files[i], rest ? strsep(&rest, "|") : "");
    free(text);
    REQUIRE(cgroup_cpu_limit(tree_root()) >= 1);
    REQUIRE(cgroup_cpuset_size(tree_root()) >= 1);
    return 0;
}
