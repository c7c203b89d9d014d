# CPack runs this on the staged files. It adds what Debian's policy asks of every package, and which
# an install from source has no use for.

function(compress)
    execute_process(COMMAND gzip --best --no-name ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)

foreach(component IN LISTS CPACK_COMPONENTS_ALL)
    string(TOUPPER ${component} key)
    set(package ${CPACK_DEBIAN_${key}_PACKAGE_NAME})
    set(share "${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share")

    file(GLOB_RECURSE pages "${share}/man/*")
    if(pages)
        compress(${pages})
    endif()

    # The licence goes by another name, in a folder of the package's own.
    set(documents "${share}/doc/${package}")
    if(component STREQUAL "runtime")
        file(REMOVE_RECURSE "${share}/doc")
    endif()
    configure_file("${CPACK_RESOURCE_FILE_LICENSE}" "${documents}/copyright" COPYONLY
                   NO_SOURCE_PERMISSIONS)
    configure_file("${CMAKE_CURRENT_LIST_DIR}/changelog.in" "${documents}/changelog" @ONLY
                   NO_SOURCE_PERMISSIONS)
    compress("${documents}/changelog")
endforeach()
