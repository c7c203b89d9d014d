# Installs the libraries and headers, with pkg-config and CMake package files that find them by
# relative path, so the prefix may be chosen at install time or moved afterwards.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/bobbin")

# Each component is one of the packages in packages.cmake.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)

install(TARGETS bobbin bobbin_static EXPORT bobbin-targets
        RUNTIME COMPONENT runtime LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(FILES LICENSE TYPE DOC COMPONENT runtime)
install(DIRECTORY include/bobbin TYPE INCLUDE)

write_basic_package_version_file(bobbin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT bobbin-targets NAMESPACE bobbin:: DESTINATION "${package_dir}")
install(FILES cmake/bobbin-config.cmake "${PROJECT_BINARY_DIR}/bobbin-config-version.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH libdir_to_includedir
     "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(WIN32)
    set(private_libraries -lsynchronization)
else()
    set(private_libraries -pthread)
endif()
# macOS has no ldconfig: a program finds the library only by a path that it was linked with.
if(APPLE)
    set(run_path " -Wl,-rpath,\${libdir}")
endif()
configure_file(cmake/bobbin.pc.in bobbin.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/bobbin.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
