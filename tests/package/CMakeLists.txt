bobbin_test(layout SOURCES layout.c)

# A sanitized library links only into programs that are sanitized too.
if(BOBBIN_SANITIZE)
    return()
endif()
if(NOT CMAKE_CXX_COMPILER)
    message(STATUS "Skipping the tests of the installed package: they need a C++ compiler")
    return()
endif()

bobbin_add_shell_tests(package.sh
    "SOURCE_DIR=${PROJECT_SOURCE_DIR}"
    "BUILD_DIR=${PROJECT_BINARY_DIR}"
    "INSTALL_LIBDIR=${CMAKE_INSTALL_LIBDIR}"
    "VERSION=${PROJECT_VERSION}"
    "CC=${CMAKE_C_COMPILER}"
    "CXX=${CMAKE_CXX_COMPILER}"
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
)

find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(NOT DPKG_SHLIBDEPS)
    message(STATUS "Skipping the test of the Debian packages: it needs dpkg-dev")
    set_tests_properties(package.the_debian_packages_work PROPERTIES DISABLED ON)
endif()

# Never built. It lists the files that package.sh compiles in compile_commands.json, for clang-tidy.
add_library(package_forks OBJECT EXCLUDE_FROM_ALL forks/forker.c forks/joiner.c
                                                  plugin/host.c plugin/plugin.c)
target_link_libraries(package_forks PRIVATE bobbin bobbin_warnings)
