# A copy of the static library, with support/supply.c under it.
set(archive ${CMAKE_CURRENT_BINARY_DIR}/libbobbin_supplied.a)
add_custom_command(OUTPUT ${archive} DEPENDS bobbin_static VERBATIM
    COMMAND ${CMAKE_OBJCOPY} ${BOBBIN_SUPPLY_RENAMES} $<TARGET_FILE:bobbin_static> ${archive})

bobbin_test(resources SOURCES allocator.c footprint.c graph.c groups.c no_threads.c observe.c
            parallel.c pipelines.c shortage.c ${archive} LIBRARY ${archive}
            LIBRARIES graph_support groups_team parallel_work pipeline_audit)

bobbin_test(resident SOURCES resident.c)

# For the soak.
add_custom_target(bobbin_supplied DEPENDS ${archive})
add_dependencies(test_resources bobbin_supplied)
set(BOBBIN_SUPPLIED_ARCHIVE ${archive} PARENT_SCOPE)

# Other builds have assertions, or a tool's own calls.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT BOBBIN_UNDER_TOOL)
    bobbin_add_shell_tests(imports.sh "NM=${CMAKE_NM}" "LIBRARY=$<TARGET_FILE:bobbin>")
endif()
