# Compiles the command and every example for a system whose libraries are not here to link with.
# The host has their headers, which are the same everywhere.
function(add_unlinked_programs)
    file(GLOB command CONFIGURE_DEPENDS cli/*.c)
    add_library(unlinked_command OBJECT ${command})
    target_compile_definitions(unlinked_command PRIVATE _GNU_SOURCE)
    target_link_libraries(unlinked_command PRIVATE bobbin_model)
    add_dependencies(unlinked_command bobbin_model)

    file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
    add_library(unlinked_examples OBJECT ${examples})
    target_compile_definitions(unlinked_examples PRIVATE _DEFAULT_SOURCE)

    foreach(target unlinked_command unlinked_examples)
        target_link_libraries(${target} PRIVATE bobbin::static bobbin_warnings)
        foreach(folder . cminpack-1 hiredis)
            target_compile_options(${target} PRIVATE -idirafter/usr/include/${folder})
        endforeach()
    endforeach()
endfunction()

cmake_language(DEFER CALL add_unlinked_programs)
