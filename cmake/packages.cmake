# Other ways to ship Bobbin: the target `drop_in`, and Debian packages from `cpack`.

add_custom_target(drop_in VERBATIM BYPRODUCTS drop-in/bobbin.c drop-in/bobbin.h
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
            "-DSOURCES=${BOBBIN_SOURCES}" "-DOUTPUT=${PROJECT_BINARY_DIR}/drop-in"
            -P "${CMAKE_CURRENT_LIST_DIR}/amalgamate.cmake")

set(CPACK_GENERATOR DEB)
# Debian wants an address, and the project has none.
set(CPACK_PACKAGE_CONTACT "The Bobbin authors <bobbin@bobbin.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "thread pool for C")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian/stage.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# A server needs only the first, and so none of the command's libraries.
get_target_property(soversion bobbin SOVERSION)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME libbobbin${soversion})
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The shared library.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/debian/triggers")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libbobbin-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "libbobbin${soversion} (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers, the static library and the manual pages.")

set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME bobbin)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The command that simulates, shows and sizes pools.")

include(CPack)
