cmake_minimum_required(VERSION 3.21)

# The header states the version.
file(STRINGS include/bobbin/base.h version_line REGEX "^#define BOBBIN_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(bobbin VERSION ${version} DESCRIPTION "A thread pool for C" LANGUAGES C)

option(BOBBIN_WERROR "Treat warnings as errors" OFF)
option(BOBBIN_PLAIN_POSIX "Use only POSIX calls on Linux too, as on other systems" OFF)
set(BOBBIN_SANITIZE "" CACHE STRING "Sanitizers, with assertions on: thread or address,undefined")

include(GNUInstallDirs)
include(cmake/flags.cmake)
add_subdirectory(src)
include(cmake/library.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

option(BUILD_TESTING "Build the tests" ON)
option(BOBBIN_BENCH "Build the benchmarks" OFF)

include(cmake/install.cmake)

if(BUILD_TESTING OR BOBBIN_BENCH)
    include(CheckLanguage)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
    endif()
endif()

find_package(PkgConfig QUIET)

if(WIN32)
    message(STATUS "Skipping the examples: they are Unix programs")
else()
    add_subdirectory(examples)
endif()
add_subdirectory(model EXCLUDE_FROM_ALL)

if(PKG_CONFIG_FOUND)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        set(for_top ncursesw)
    endif()
    pkg_check_modules(COMMAND_LIBRARIES QUIET IMPORTED_TARGET popt yajl cminpack ${for_top})
endif()
find_library(BOBBIN_LIBCSV csv) # it has no pkg-config file
find_path(BOBBIN_LIBCSV_HEADERS csv.h)
if(COMMAND_LIBRARIES_FOUND AND BOBBIN_LIBCSV AND BOBBIN_LIBCSV_HEADERS)
    add_subdirectory(web)
    add_subdirectory(cli)
else()
    message(STATUS "Skipping the bobbin command: "
                   "it needs pkg-config, popt, yajl, cminpack, libcsv and, on Linux, ncurses")
endif()

include(cmake/reference.cmake)

if(BUILD_TESTING AND NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT MINGW)
    message(STATUS "Skipping the tests: they need Linux or MinGW")
elseif(BUILD_TESTING)
    enable_testing()
    include(cmake/shell_tests.cmake)
    add_subdirectory(tests)
endif()

if(BOBBIN_BENCH)
    add_subdirectory(bench)
endif()

# Last, as CPack lists the components that have been installed so far.
include(cmake/packages.cmake)
