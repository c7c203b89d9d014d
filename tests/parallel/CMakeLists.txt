add_library(parallel_work STATIC work.c)
target_link_libraries(parallel_work PRIVATE test_support bobbin_warnings)

add_library(parallel_tests OBJECT
    callers.c
    cancel.c
    forks.c
    helping.c
    lifecycle.c
    limits.c
    loops.c
    ranges.c
    reduce.c
    rounding.c
    stealing.c
    trees.c
)
if(NOT WIN32)
    target_sources(parallel_tests PRIVATE sandbox.c)
endif()
target_link_libraries(parallel_tests PRIVATE test_support bobbin_warnings)
set_target_properties(parallel_work parallel_tests PROPERTIES POSITION_INDEPENDENT_CODE ON)
set(tests $<TARGET_OBJECTS:parallel_tests> $<TARGET_OBJECTS:parallel_work>)

bobbin_test(parallel SOURCES ${tests} LIBRARIES m)

# The same tests with membarrier refused: before the library loads, and after. qemu has no
# seccomp.
if(BOBBIN_PLATFORM STREQUAL "linux" AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    add_executable(without_membarrier without_membarrier.c sandbox.c)
    target_compile_definitions(without_membarrier PRIVATE _GNU_SOURCE)
    target_link_libraries(without_membarrier PRIVATE bobbin_warnings)
    add_test(NAME parallel_sandboxed_before_exec
             COMMAND without_membarrier $<TARGET_FILE:test_parallel>)

    bobbin_test(parallel_sandboxed_in_main SOURCES ${tests} sandboxed_main.c LIBRARIES m)
    target_link_options(test_parallel_sandboxed_in_main PRIVATE LINKER:--wrap=main)
endif()

# The same tests in a plugin, whose host is not linked to Bobbin. That is for the sake of the inline
# forks' thread-local, which a program on Windows never touches.
if(WIN32)
    return()
endif()
add_library(parallel_plugin MODULE ${tests})
target_link_libraries(parallel_plugin PRIVATE test_support bobbin m)
add_executable(plugin_host plugin_host.c)
target_link_libraries(plugin_host PRIVATE bobbin_warnings ${CMAKE_DL_LIBS})
add_test(NAME parallel_in_plugin COMMAND plugin_host $<TARGET_FILE:parallel_plugin>)
