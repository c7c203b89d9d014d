# Language standards, warnings and sanitizers, for all of the project's code.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Every target links this privately.
add_library(bobbin_warnings INTERFACE)
if(MSVC)
    target_compile_options(bobbin_warnings INTERFACE /W3 $<$<BOOL:${BOBBIN_WERROR}>:/WX>)
else()
    target_compile_options(bobbin_warnings INTERFACE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
        -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wimplicit-fallthrough
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
        $<$<BOOL:${BOBBIN_WERROR}>:-Werror>
    )
endif()

if(BOBBIN_SANITIZE)
    add_compile_options(-fsanitize=${BOBBIN_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -O1 -g -UNDEBUG)
    add_link_options(-fsanitize=${BOBBIN_SANITIZE})
endif()

# Recent Clang's -Wconversion objects to arithmetic with an enum that only names a number.
target_compile_options(bobbin_warnings INTERFACE
    $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>)
