# cmake -DROOT=CHECKOUT -DVERSION=X.Y.Z -DSOURCES=LIST -DOUTPUT=FOLDER -P amalgamate.cmake
#
# Writes the library as bobbin.h and bobbin.c, with the C++ headers as one bobbin.hpp. It is the same
# single translation unit that the ordinary build compiles, with each of its own #includes pasted in.
cmake_minimum_required(VERSION 3.21)

# Appends the file to `text`, unless it is in `pasted` already.
function(paste path)
    if(path IN_LIST pasted)
        return()
    endif()
    list(APPEND pasted "${path}")
    file(READ "${ROOT}/${path}" rest)
    string(APPEND text "\n/* ${path} */\n")
    while(rest MATCHES "#include (\"([^\"]+)\"|<(bobbin/[^>]+)>)\n")
        set(line "${CMAKE_MATCH_0}")
        if(CMAKE_MATCH_2)
            set(header "src/${CMAKE_MATCH_2}")
        else()
            set(header "include/${CMAKE_MATCH_3}")
        endif()
        string(FIND "${rest}" "${line}" start)
        string(LENGTH "${line}" length)
        math(EXPR end "${start} + ${length}")
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(SUBSTRING "${rest}" ${end} -1 rest)
        string(APPEND text "${before}")
        paste("${header}")
    endwhile()
    set(text "${text}${rest}" PARENT_SCOPE)
    set(pasted "${pasted}" PARENT_SCOPE)
endfunction()

macro(paste_folder folder)
    file(GLOB files RELATIVE "${ROOT}" "${ROOT}/src/os/${folder}/*.c")
    foreach(file IN LISTS files)
        paste("${file}")
    endforeach()
endmacro()

# These are functions so as to forget what they have pasted: the other side of the #if, and what
# follows it, still need that.
function(paste_platform platform)
    paste_folder(${platform})
    set(text "${text}" PARENT_SCOPE)
endfunction()

function(paste_unixes)
    paste_folder(unix)
    string(APPEND text "\n#if defined(__linux__) && !defined(BOBBIN_PLAIN_POSIX)\n")
    paste_platform(linux)
    string(APPEND text "\n#else\n")
    paste_platform(posix)
    set(text "${text}\n#endif\n" PARENT_SCOPE)
endfunction()

file(READ "${ROOT}/LICENSE" licence)
set(banner "/* Bobbin ${VERSION}, generated from its source. Do not edit.\n\n${licence}*/\n")

set(text "${banner}")
paste(include/bobbin/bobbin.h)
file(WRITE "${OUTPUT}/bobbin.h" "${text}")

set(text "${banner}
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
/* As in a release build of the library, whatever the program around it asks for. */
#ifndef NDEBUG
#define NDEBUG
#endif
#define BOBBIN_ONE_UNIT
#define BOBBIN_SOURCE_
")
# It redefines a hook that the public header leaves open, so it must come first.
paste(src/os/atomic.h)
string(APPEND text "\n#include \"bobbin.h\"\n")
paste(src/os/os.h)
string(APPEND text "\n#ifdef _WIN32\n")
paste_platform(windows)
string(APPEND text "\n#else\n")
paste_unixes()
string(APPEND text "\n#endif\n")
foreach(source IN LISTS SOURCES)
    file(RELATIVE_PATH source "${ROOT}" "${source}")
    if(NOT source MATCHES "^src/os/.+/")
        paste("${source}")
    endif()
endforeach()
file(WRITE "${OUTPUT}/bobbin.c" "${text}")

# The C headers count as pasted, since bobbin.h has them.
set(text "${banner}\n#include \"bobbin.h\"\n")
paste(include/bobbin/bobbin.hpp)
file(WRITE "${OUTPUT}/bobbin.hpp" "${text}")
