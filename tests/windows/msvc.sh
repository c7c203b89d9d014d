# shellcheck shell=bash
# What can be checked for MSVC without it: Clang's imitation takes the same branches of the code.

# search_path COMPILER LANGUAGE PATTERN: the folders that it looks in for headers, if they match.
search_path() {
    "$1" "-x$2" -E -v /dev/null 2>&1 | sed -n '/^#include </,/^End/s/^ //p' | grep -E "$3"
}

as_msvc() {
    clang --target=x86_64-pc-windows-msvc -Wall -Wextra -Wpedantic -Werror "$@"
}

with_mingw_headers() {
    as_msvc -fsyntax-only -fgnuc-version=4.2.1 -fno-ms-compatibility \
        -isystem "$SOURCE_DIR/tests/windows" -include as_msvc.h \
        -idirafter "$(search_path "$CC" c 'mingw32/include$')" "$@"
}

test_each_c_header_compiles_alone() {
    local header
    for header in "$SOURCE_DIR"/include/bobbin/*.h; do
        echo "#include <bobbin/${header##*/}>" >user
        as_msvc -fsyntax-only -ffreestanding -I"$SOURCE_DIR/include" -xc -std=c11 user
        as_msvc -fsyntax-only -ffreestanding -I"$SOURCE_DIR/include" -xc++ -std=c++11 user
    done
}

# After windows.h, whose macros have names such as `min`, `small` and `interface`.
test_the_cpp_header_compiles() {
    local folders standard
    mapfile -t folders < <(search_path "$CXX" c++ 'c\+\+')
    printf '#include <%s>\n' windows.h bobbin/bobbin.hpp >user.cpp
    for standard in 17 20; do
        with_mingw_headers "${folders[@]/#/-isystem}" -I"$SOURCE_DIR/include" "-std=c++$standard" user.cpp
    done
}

test_the_library_compiles() {
    with_mingw_headers -std=c11 "$DROP_IN/bobbin.c"
}

# Clang would accept these even so. The system's headers are left out, as their macros have some.
test_no_gnu_extension_is_left() {
    cp "$DROP_IN"/bobbin.{c,h,hpp} .
    sed -i '/^#include </d' bobbin.{c,h,hpp}
    as_msvc -E -P bobbin.c >code
    touch coroutine # for __has_include
    as_msvc -E -P -std=c++20 -I. -xc++ bobbin.hpp >>code
    grep -q await_suspend code
    local words='attribute__|asm__|extension__|auto_type|thread|int128|(builtin|atomic|sync)_\w+'
    if grep -wE "__($words)|ssize_t|pthread_\w+" code; then fail "MSVC lacks those"; fi
}
