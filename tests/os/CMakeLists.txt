set(os "${PROJECT_SOURCE_DIR}/src/os")

# How a pool's threads are set up, in a program that has large thread-locals.
bobbin_test(thread_setup SOURCES priority.c sandbox.c setup.c LIBRARIES m)

# These compile a file of the library alone, on a made-up system.
bobbin_test(os SOURCES affinity.c fp.c pages.c ${os}/linux/affinity.c ${os}/unix/pages.c
            LIBRARY bobbin_internal LIBRARIES m)
target_link_options(test_os PRIVATE
    LINKER:--wrap=sched_getaffinity,--wrap=sched_setaffinity,--wrap=sysconf)

bobbin_test(futex SOURCES futex.c ${os}/unix/clock.c LIBRARY bobbin_internal)
