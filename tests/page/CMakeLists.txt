if(NOT BOBBIN_HAS_PAGE)
    message(STATUS "Skipping the page's tests: the page is not built")
    return()
endif()

set(command "BOBBIN=$<TARGET_FILE:bobbin_command>")
bobbin_add_shell_tests(view.sh ${command} "SOURCE=${PROJECT_SOURCE_DIR}"
                       "PAGE=${PROJECT_BINARY_DIR}/web/page.html")

# Sanitizers do not reach into WebAssembly, so the page is the same with them.
if(BOBBIN_SANITIZE)
    return()
endif()

find_program(BOBBIN_NODE node)
find_program(BOBBIN_CHROMIUM NAMES chromium chromium-browser google-chrome)
find_program(BOBBIN_FIREFOX NAMES firefox-esr firefox)

function(add_browser_test name script browser)
    set(path "${BOBBIN_${browser}}")
    if(NOT BOBBIN_NODE OR NOT path OR NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/node_modules")
        string(TOLOWER ${browser} browser)
        message(STATUS "Skipping ${name}: it needs node, ${browser} and `npm ci` in tests/page")
        return()
    endif()
    add_test(NAME ${name} COMMAND "${BOBBIN_NODE}" "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${command};${browser}=${path}")
endfunction()

add_browser_test(page all.js CHROMIUM)
add_browser_test(page_in_firefox firefox.test.js FIREFOX)
