# One runner program for each contender. bench/run starts them and compares their answers.
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(TBB REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
if(NOT TARGET fftw::adapter)
    message(FATAL_ERROR "The benchmarks need FFTW 3.3.9 or later, with its threads")
endif()
find_path(MOODYCAMEL_INCLUDE_DIR concurrentqueue/blockingconcurrentqueue.h REQUIRED)
find_library(PTHREADPOOL_LIBRARY pthreadpool REQUIRED)
find_package(Java 17 REQUIRED COMPONENTS Development)
include(UseJava)

add_library(moodycamel INTERFACE)
target_include_directories(moodycamel SYSTEM INTERFACE "${MOODYCAMEL_INCLUDE_DIR}")

# Compiled once, so that every native contender runs the same machine code as its task.
add_library(bench_runner OBJECT
    runner/backlog.c
    runner/busy.c
    runner/cache_line.c
    runner/cpus.c
    runner/fork_join.c
    runner/graphs.c
    runner/kernels.c
    runner/latency.c
    runner/loops.c
    runner/main.c
    runner/pipeline.c
    runner/serial_recursions.c
    runner/spawn.c
    runner/support.c
    runner/tally.c
    runner/throughput.c
    runner/timers.c
    runner/transforms.c)
target_include_directories(bench_runner PUBLIC runner)
target_compile_definitions(bench_runner PUBLIC _GNU_SOURCE)
# Where the linker happens to put a tight loop can change its speed by half.
target_compile_options(bench_runner PUBLIC -falign-functions=64 -falign-loops=64)
# A contender leaves out the members that it lacks.
target_compile_options(bench_runner INTERFACE -Wno-missing-field-initializers)
target_link_libraries(bench_runner PUBLIC Threads::Threads fftw::adapter bobbin_warnings)

# add_contender(NAME SOURCES [LIBRARY...]) builds bench-NAME.
function(add_contender name sources)
    list(TRANSFORM sources PREPEND contenders/)
    add_executable(bench-${name} ${sources})
    target_link_libraries(bench-${name} PRIVATE bench_runner ${ARGN})
    set_target_properties(bench-${name} PROPERTIES
        CXX_STANDARD 20
        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

include(contenders/bobbin.cmake)
add_contender(bobbin "${bobbin_contender_sources}" bobbin_static)
add_contender(bobbin-shared "${bobbin_contender_sources}" bobbin)
add_contender(bobbin-cpp bobbin_cpp.cpp bobbin_static)
add_contender(bobbin-fftw bobbin_fftw.c bobbin_static)
add_contender(asio asio.cpp Boost::headers)
add_contender(fftw fftw.c)
add_contender(glib glib.c PkgConfig::GLIB)
add_contender(libuv "libuv.c;libuv_timers.c" PkgConfig::LIBUV)
add_contender(moodycamel moodycamel.cpp moodycamel)
add_contender(openmp openmp.c OpenMP::OpenMP_C)
add_contender(pthreadpool pthreadpool.c "${PTHREADPOOL_LIBRARY}")
add_contender(semaphores semaphores.c)
add_contender(serial serial.c)
add_contender(tbb tbb.cpp TBB::tbb)
add_contender(tbb-graph tbb_graph.cpp TBB::tbb)
add_contender(tbb-group tbb_group.cpp TBB::tbb)
add_contender(thread-per-task thread_per_task.c)

# The machine sees only code that is compiled for it, so a peer must come as source.
include(simulated/simulated.cmake)
if(TARGET machine)
    add_simulated_contender(asio asio.cpp Boost::headers)
    add_simulated_contender(moodycamel moodycamel.cpp moodycamel)
    add_simulated_contender(semaphores semaphores.c)
elseif(CMAKE_EXPORT_COMPILE_COMMANDS)
    # Never built. It lists the files in compile_commands.json, for clang-tidy and editors.
    file(GLOB unbuilt machine/*.c simulated/*.c ../tests/bench/*.c)
    add_library(simulated_each_file OBJECT EXCLUDE_FROM_ALL ${unbuilt})
    target_include_directories(simulated_each_file PRIVATE . ../include ../tests)
    target_link_libraries(simulated_each_file PRIVATE bench_runner)
endif()

set(CMAKE_JAVA_COMPILE_FLAGS -Xlint:all,-serial)
add_jar(bench-jdk
    SOURCES
        contenders/jdk/Backlog.java
        contenders/jdk/Fib.java
        contenders/jdk/Pools.java
        contenders/jdk/Runner.java
        contenders/jdk/Tally.java
        contenders/jdk/Timers.java
        contenders/jdk/Workloads.java
    ENTRY_POINT Runner)
