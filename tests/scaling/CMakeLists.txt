if(BOBBIN_UNDER_TOOL)
    message(STATUS "Skipping scaling: it counts the same steps without a tool")
    return()
endif()

# The library again, with a call to steps.c in each of its basic blocks.
add_library(bobbin_counted STATIC ${BOBBIN_SOURCES})
target_link_libraries(bobbin_counted PUBLIC bobbin_internal)
target_compile_options(bobbin_counted PRIVATE -fsanitize-coverage=trace-pc)
set_target_properties(bobbin_counted PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

bobbin_test(scaling SOURCES operations.c steps.c LIBRARY bobbin_counted)
