# Runners for the simulated machine, for bench/ and tests/bench/. Where the machine can be built,
# this defines add_simulated_contender, and with it simulated-bobbin.
include_guard(GLOBAL)

include("${CMAKE_CURRENT_LIST_DIR}/../machine/machine.cmake")
if(NOT TARGET machine)
    return()
endif()
set(bench_dir "${PROJECT_SOURCE_DIR}/bench")

# What the machine is not to see: the checks, and the measuring.
add_library(simulated_runner OBJECT
    ${bench_dir}/runner/kernels.c
    ${bench_dir}/runner/support.c
    ${bench_dir}/simulated/main.c
    ${bench_dir}/simulated/pieces.c)
target_include_directories(simulated_runner PUBLIC ${bench_dir}/runner)
target_compile_options(simulated_runner INTERFACE -Wno-missing-field-initializers)
target_link_libraries(simulated_runner PUBLIC machine)

add_library(simulated_patterns OBJECT
    ${bench_dir}/runner/serial_recursions.c
    ${bench_dir}/runner/spawn.c
    ${bench_dir}/simulated/patterns.c)
target_link_libraries(simulated_patterns PRIVATE simulated_runner machine_hooks)

# add_simulated_contender(NAME SOURCES [LIBRARY...]) builds simulated-NAME.
function(add_simulated_contender name sources)
    list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/bench/contenders/")
    add_executable(simulated-${name} ${sources})
    target_link_libraries(simulated-${name} PRIVATE simulated_patterns simulated_runner machine
                                                    machine_hooks ${ARGN})
    set_target_properties(simulated-${name} PROPERTIES
        CXX_STANDARD 20
        EXPORT_COMPILE_COMMANDS OFF # the native runners list the same files
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
endfunction()

# The library, compiled as cmake/library.cmake has it but for the hooks.
add_library(simulated_library STATIC ${BOBBIN_SOURCES})
target_link_libraries(simulated_library PRIVATE bobbin_internal machine_hooks)
target_include_directories(simulated_library INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(simulated_library PRIVATE
    $<TARGET_PROPERTY:bobbin_objects,COMPILE_DEFINITIONS>)
set_target_properties(simulated_library PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 0
    EXPORT_COMPILE_COMMANDS OFF)

include(${bench_dir}/contenders/bobbin.cmake)
add_simulated_contender(bobbin "${bobbin_contender_sources}" simulated_library)
