bobbin_test(tune_cpus SOURCES cpus.c LIBRARIES bobbin_model)

if(NOT TARGET bobbin_command)
    return()
endif()

add_executable(virtual_load virtual_load.c ../timers/clock.c)
target_link_libraries(virtual_load PRIVATE bobbin_virtual bobbin_model test_support bobbin_warnings)
target_link_options(virtual_load PRIVATE LINKER:--wrap=pthread_create,--wrap=os_thread_usage)

set(command "BOBBIN=$<TARGET_FILE:bobbin_command>")
bobbin_add_shell_tests(reading.sh "${command}")
bobbin_add_shell_tests(names.sh "${command}")
bobbin_add_shell_tests(advice.sh "${command}" "VIRTUAL_LOAD=$<TARGET_FILE:virtual_load>"
                       "CC=${CMAKE_C_COMPILER}" "INCLUDE_DIR=${PROJECT_SOURCE_DIR}/include")

add_executable(real_load real_load.c)
target_link_libraries(real_load PRIVATE bobbin_static bobbin_warnings)
bobbin_add_shell_tests(flight.sh "${command}" "REAL_LOAD=$<TARGET_FILE:real_load>")
