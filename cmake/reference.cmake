# The target `reference`: the headers' comments as one page of Markdown, and as man pages.

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
find_program(BOBBIN_LOWDOWN lowdown)
if(NOT Python3_Interpreter_FOUND OR NOT BOBBIN_LOWDOWN)
    message(STATUS "Skipping the reference and the man pages: they need Python 3.9 and lowdown. "
                   "The headers have the same text")
    return()
endif()

set(output "${PROJECT_BINARY_DIR}/docs")
file(GLOB inputs CONFIGURE_DEPENDS include/bobbin/*.h scripts/reference/*.py docs/command.md)
add_custom_command(
    OUTPUT "${output}/reference.md"
    COMMAND "${Python3_EXECUTABLE}" -B -m reference "${PROJECT_SOURCE_DIR}" "${output}"
            --lowdown "${BOBBIN_LOWDOWN}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/scripts"
    DEPENDS ${inputs}
    VERBATIM
)
add_custom_target(reference ALL DEPENDS "${output}/reference.md")

install(FILES "${output}/reference.md" TYPE DOC COMPONENT development)
install(DIRECTORY "${output}/man/man3" TYPE MAN COMPONENT development)
if(TARGET bobbin_command)
    install(DIRECTORY "${output}/man/man1" TYPE MAN COMPONENT command)
endif()
