if(BOBBIN_UNDER_TOOL)
    message(STATUS "Skipping scaling: it counts the same steps without a tool")
    return()
endif()

# The library again, with a call to steps.c in each of its basic blocks.
add_library(bobbin_counted STATIC ${BOBBIN_SOURCES})
target_link_libraries(bobbin_counted PUBLIC bobbin_internal)
target_compile_options(bobbin_counted PRIVATE -fsanitize-coverage=trace-pc)
# How many turns a spin takes depends on time.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/core/lock.c
                            ${PROJECT_SOURCE_DIR}/src/core/spin.c
                            ${PROJECT_SOURCE_DIR}/src/os/unix/clock.c
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-pc)
set_target_properties(bobbin_counted PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

bobbin_test(scaling SOURCES operations.c steps.c threads.c LIBRARY bobbin_counted)
