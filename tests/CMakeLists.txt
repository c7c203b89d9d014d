# Wine runs a program on the real processor.
if(CMAKE_CROSSCOMPILING_EMULATOR AND NOT WIN32)
    set(BOBBIN_UNDER_EMULATOR ON)
endif()
if(BOBBIN_SANITIZE OR BOBBIN_UNDER_EMULATOR OR CMAKE_C_FLAGS MATCHES "--coverage")
    set(BOBBIN_UNDER_TOOL ON)
endif()

# Windows looks for a DLL beside the program.
if(WIN32)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

add_subdirectory(support)

# bobbin_test(NAME SOURCES file... [LIBRARY target] [LIBRARIES target...])
#
# Builds the TESTs in SOURCES into test_NAME, and registers it with ctest as NAME. LIBRARY is the
# build of Bobbin to test, by default the shared one, or none if it is left empty.
# support/main.c says how to run only some.
function(bobbin_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" LIBRARY "SOURCES;LIBRARIES")
    if(NOT arg_LIBRARY AND NOT "LIBRARY" IN_LIST arg_KEYWORDS_MISSING_VALUES)
        set(arg_LIBRARY bobbin)
    endif()
    add_executable(test_${name} ${arg_SOURCES})
    target_link_libraries(test_${name} PRIVATE test_support bobbin_warnings ${arg_LIBRARY}
                                               ${arg_LIBRARIES})
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

# A suite comes after any whose variables it reads. Each skips itself if it lacks a tool.
set(suites pool shared_pool blocking parallel pipelines groups graph cpp property)
if(WIN32)
    list(APPEND suites windows)
else()
    list(APPEND suites jdk resources scaling timers observe soak user_sanitizer weak_memory schedules
                       faults os cgroup model cli tune docs fuzz layers bench)
endif()
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    list(APPEND suites examples package page)
endif()
foreach(suite IN LISTS suites)
    add_subdirectory(${suite})
    set_property(DIRECTORY ${suite} PROPERTY LABELS ${suite}) # for ctest -L
endforeach()
