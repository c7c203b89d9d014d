# One user's program, linked in each of the three ways.
add_executable(user_of_dll user.c)
target_link_libraries(user_of_dll PRIVATE bobbin bobbin_warnings)
add_executable(user_of_static user.c)
target_link_libraries(user_of_static PRIVATE bobbin_static bobbin_warnings)

set(drop_in "${PROJECT_BINARY_DIR}/drop-in")
set_source_files_properties("${drop_in}/bobbin.c" PROPERTIES GENERATED ON)
add_executable(user_of_drop_in user.c "${drop_in}/bobbin.c")
target_compile_definitions(user_of_drop_in PRIVATE USES_DROP_IN)
target_include_directories(user_of_drop_in PRIVATE "${drop_in}")
target_link_libraries(user_of_drop_in PRIVATE synchronization bobbin_warnings)
add_dependencies(user_of_drop_in drop_in)

bobbin_test(windows SOURCES handles.c memory.c processors.c threads.c traces.c)
add_dependencies(test_windows user_of_dll user_of_static user_of_drop_in)

# These compile a few files of the library alone.
set(files alarm.c clock.c fence.c futex.c pages.c)
list(TRANSFORM files PREPEND "${PROJECT_SOURCE_DIR}/src/os/windows/")
bobbin_test(windows_os SOURCES fence.c pages.c waits.c ${files} LIBRARY bobbin_internal)

if(CMAKE_HOST_UNIX)
    bobbin_add_shell_tests(binaries.sh "OBJDUMP=${CMAKE_OBJDUMP}" "DLL=$<TARGET_FILE:bobbin>"
                           "SOURCE_DIR=${PROJECT_SOURCE_DIR}")
    bobbin_add_shell_tests(msvc.sh "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}"
                           "DROP_IN=${drop_in}" "SOURCE_DIR=${PROJECT_SOURCE_DIR}")
endif()
