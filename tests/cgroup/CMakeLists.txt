# Compiles these files alone, to reach a function that the library does not export.
bobbin_test(cgroup
    SOURCES cpu_count_test.c quota_test.c tree.c
            "${PROJECT_SOURCE_DIR}/src/os/linux/cgroup.c"
            "${PROJECT_SOURCE_DIR}/src/os/linux/cpu_count.c"
    LIBRARY bobbin_internal
)
target_link_options(test_cgroup PRIVATE -Wl,--wrap=sched_getaffinity,--wrap=cgroup_cpu_limit)
