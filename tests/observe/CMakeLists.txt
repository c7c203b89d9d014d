if(PKG_CONFIG_FOUND)
    pkg_check_modules(JANSSON QUIET IMPORTED_TARGET jansson)
endif()
find_program(LOCALEDEF localedef)
find_file(GERMAN_LOCALE de_DE PATH_SUFFIXES share/i18n/locales)
if(NOT JANSSON_FOUND OR NOT LOCALEDEF OR NOT GERMAN_LOCALE)
    message(STATUS "Skipping the tests of metrics and traces: "
                   "they need pkg-config, Jansson and the sources of glibc's locales")
    return()
endif()

# A locale with a decimal comma, which few machines have installed.
set(locale ${CMAKE_CURRENT_BINARY_DIR}/comma)
add_custom_command(OUTPUT ${locale}/LC_NUMERIC VERBATIM
    COMMAND ${LOCALEDEF} --inputfile=${GERMAN_LOCALE} --charmap=ISO-8859-1 ${locale})

bobbin_test(observe
    SOURCES causes.c events.c files.c harm.c output.c prometheus.c stalls.c text.c watch.c
            ${locale}/LC_NUMERIC
    LIBRARIES PkgConfig::JANSSON)
target_compile_definitions(test_observe PRIVATE LOCALE_DIR="${CMAKE_CURRENT_BINARY_DIR}")

bobbin_test(observe_scale SOURCES scale.c LIBRARY bobbin_static)
target_link_options(test_observe_scale PRIVATE LINKER:--wrap=strcmp,--wrap=clock_gettime)

add_executable(traced_program traced_program.c)
target_link_libraries(traced_program PRIVATE test_support bobbin_static bobbin_warnings)
target_link_options(traced_program PRIVATE LINKER:--wrap=write)
bobbin_add_shell_tests(environment.sh "PROGRAM=$<TARGET_FILE:traced_program>"
                       "PLATFORM=${BOBBIN_PLATFORM}")
set_tests_properties(environment.setuid_programs_ignore_it
    environment.no_process_replaces_a_trace_of_the_same_run PROPERTIES SKIP_RETURN_CODE 77)
