foreach(tool IN ITEMS cmark-gfm mandoc man)
    find_program(BOBBIN_${tool} ${tool})
    if(NOT BOBBIN_${tool} OR NOT TARGET reference OR NOT CMAKE_CXX_COMPILER OR CMAKE_CROSSCOMPILING)
        message(STATUS "Skipping the tests of the manual: they need "
                       "a native C++ compiler, python3, lowdown, cmark-gfm, mandoc and man")
        return()
    endif()
endforeach()

set(flags "'-I${PROJECT_SOURCE_DIR}/include' '$<TARGET_FILE:bobbin_static>' -pthread")
if(BOBBIN_SANITIZE)
    string(APPEND flags " -fsanitize=${BOBBIN_SANITIZE} -fno-sanitize-recover=all -g")
endif()

bobbin_add_shell_tests(docs.sh
    "SOURCE_DIR=${PROJECT_SOURCE_DIR}"
    "BUILD_DIR=${PROJECT_BINARY_DIR}"
    "MAN_DIR=${CMAKE_INSTALL_MANDIR}"
    "CC=${CMAKE_C_COMPILER}"
    "CXX=${CMAKE_CXX_COMPILER}"
    "FLAGS=${flags}"
    "LIBRARY=$<TARGET_FILE:bobbin>"
    "TEST_SUPPORT=$<TARGET_FILE:test_support>"
    "BOBBIN=${PROJECT_BINARY_DIR}/cli/bobbin"
    "HAS_PAGE=$<BOOL:${BOBBIN_HAS_PAGE}>"
    "SAMPLE_TRACE=${PROJECT_SOURCE_DIR}/tests/tune/version1.json"
)
set_tests_properties(docs.snippets_do_what_the_text_says PROPERTIES TIMEOUT 300)
if(NOT TARGET bobbin_command)
    set_tests_properties(docs.commands_succeed PROPERTIES DISABLED ON)
endif()
