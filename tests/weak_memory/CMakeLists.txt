find_path(RELACY_INCLUDE_DIR relacy/relacy.hpp)
if(BOBBIN_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_CXX_COMPILER OR NOT RELACY_INCLUDE_DIR
   OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    message(STATUS "Skipping the weak memory models: they need Relacy, C++ and a plain 64-bit build")
    return()
endif()
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h HAVE_GLIBC)
if(NOT HAVE_GLIBC)
    message(STATUS "Skipping the weak memory models: Relacy's fibers need glibc")
    return()
endif()

# Shared, so that its own memcpy and memset escape the wrapping below. A fortified longjmp would
# refuse to switch fibers.
add_library(weak_memory_checker SHARED
    checker/atomics.cpp checker/memory.cpp checker/mutant.cpp checker/threads.cpp
    ../support/random.c)
target_include_directories(weak_memory_checker PRIVATE ..)
target_include_directories(weak_memory_checker SYSTEM PRIVATE ${RELACY_INCLUDE_DIR})
target_compile_options(weak_memory_checker PRIVATE -O2 -U_FORTIFY_SOURCE
    $<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden>)
target_link_libraries(weak_memory_checker PRIVATE bobbin_warnings ${CMAKE_DL_LIBS})

# Compiled for ThreadSanitizer, but linked with the checker in place of its run time.
add_library(weak_memory_instrumented INTERFACE)
target_include_directories(weak_memory_instrumented INTERFACE .)
target_compile_definitions(weak_memory_instrumented INTERFACE BLOCK_ENTRIES=3 MOST_SLAB_OBJECTS=5
                                                              DEFAULT_TRACE_CAPACITY=8 NAME_BYTES=256)
target_compile_options(weak_memory_instrumented INTERFACE
    -O1 -g -UNDEBUG -U_FORTIFY_SOURCE -fsanitize=thread -fno-builtin
    "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/checker/prelude.h")
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
    # Otherwise it reports no access to a field of a local, even one whose address has escaped.
    target_compile_options(weak_memory_instrumented INTERFACE
        "SHELL:-mllvm -capture-tracking-max-uses-to-explore=0")
endif()
target_link_libraries(weak_memory_instrumented INTERFACE bobbin_internal weak_memory_checker)

set(sources ${BOBBIN_SOURCES})
list(FILTER sources EXCLUDE REGEX "/src/(os/|observe/(auto_trace|watch)\\.c)")
add_library(bobbin_checked STATIC ${sources})
target_link_libraries(bobbin_checked PUBLIC weak_memory_instrumented)
set_target_properties(bobbin_checked PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)

add_library(weak_memory_os OBJECT checker/bare_os.c checker/exit.c checker/os.c
                                  "${PROJECT_SOURCE_DIR}/src/os/posix/door.c")
target_link_libraries(weak_memory_os PUBLIC bobbin_checked PRIVATE test_support bobbin_warnings)
target_link_options(weak_memory_os INTERFACE
    LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=__assert_fail)

bobbin_test(weak_memory
    SOURCES models/primitives.c models/process.c models/heap.c models/queue.c models/pins.c
            models/deque.c models/team.c models/futures.c models/idle.c models/room.c
            models/groups.c models/waits.c models/graph.c models/parallel.c models/pipeline.c
            models/observers.c models/allocator.c
    LIBRARY weak_memory_os
)
# Apart, so that they take no credit for catching a mutant.
bobbin_test(weak_memory_litmus SOURCES models/litmus.c LIBRARY weak_memory_os)
