# The simulated machine, for bench/ and tests/bench/. Where it can be built this defines:
#   machine        link it into a program to run that on the machine
#   machine_hooks  link it to compile a target's files so that the machine sees what they do
include_guard(GLOBAL)

include(CheckCSourceCompiles)
check_c_source_compiles([[
    #include <stdlib.h>
    #if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__clang__)
    #error
    #endif
    int main(void) { return 0; }
]] BOBBIN_MACHINE_IS_SUPPORTED)
# Clang turns copies of structs into calls that the machine does not see.
if(NOT BOBBIN_MACHINE_IS_SUPPORTED OR BOBBIN_SANITIZE OR CMAKE_CROSSCOMPILING)
    message(STATUS "Skipping the simulated machine: it needs GCC, x86-64, glibc and no sanitizer")
    return()
endif()

set(machine_dir "${CMAKE_CURRENT_LIST_DIR}")
find_package(Threads REQUIRED)

add_library(machine_hooks INTERFACE)
target_compile_options(machine_hooks INTERFACE
    -fsanitize=thread -Wno-tsan "SHELL:-include \"${machine_dir}/prelude.h\"")

add_library(machine_locks OBJECT ${machine_dir}/locks.c)
target_compile_definitions(machine_locks PRIVATE _GNU_SOURCE)
target_link_libraries(machine_locks PRIVATE machine_hooks bobbin_warnings)

set(machine_sources caches.c clocks.c cores.c futex.c hooks.c host.c system.c threads.c)
list(TRANSFORM machine_sources PREPEND "${machine_dir}/")
add_library(machine OBJECT ${machine_sources})
target_compile_definitions(machine PUBLIC _GNU_SOURCE)
target_include_directories(machine INTERFACE "${machine_dir}/..")
target_link_libraries(machine PUBLIC Threads::Threads ${CMAKE_DL_LIBS} bobbin_warnings
                              INTERFACE $<TARGET_OBJECTS:machine_locks>)
