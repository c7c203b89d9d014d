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
find_program(LINTIAN lintian)
if(NOT DPKG_SHLIBDEPS OR NOT LINTIAN)
    message(STATUS "Skipping the tests of the Debian packages: they need dpkg-dev and lintian")
    set_tests_properties(package.the_debian_packages_work package.the_debian_packages_pass_lintian
                         PROPERTIES DISABLED ON)
endif()

find_program(ABIDIFF abidiff)
if(ABIDIFF AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    bobbin_add_shell_tests(interface.sh "SOURCE_DIR=${PROJECT_SOURCE_DIR}"
                           "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
else()
    message(STATUS "Skipping the tests of the interface: they need abigail-tools and x86-64")
endif()

# Never built. It lists the files that package.sh compiles in compile_commands.json, for clang-tidy.
add_library(package_forks OBJECT EXCLUDE_FROM_ALL forks/forker.c forks/joiner.c
                                                  plugin/host.c plugin/plugin.c)
target_link_libraries(package_forks PRIVATE bobbin bobbin_warnings)
