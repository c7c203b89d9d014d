# shellcheck shell=bash
# Tests of Bobbin as users get it. The program they build is the one in the README.
# shellcheck source=tests/support/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/install.sh"

strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Werror)
soname=libbobbin.so.${VERSION%.*}

install_package() {
    install_library
    libdir=$PWD/prefix/$INSTALL_LIBDIR
    export PKG_CONFIG_PATH=$libdir/pkgconfig
}

extract_program() {
    awk '/^```c$/ { inside = 1; next } inside && /^```$/ { exit } inside' \
        "$SOURCE_DIR/README.md" >program.c
}

needed_libraries() {
    objdump -p "$1" | awk '$1 == "NEEDED" { print $2 }'
}

# declared_symbols HEADER...: those of the inline forks, which are private, end with a version.
declared_symbols() {
    cat "$@" | tr '\n' ' ' | sed 's/ *BOBBIN_FORK_SYMBOL_([a-z_]*)//g' |
        grep -oE 'BOBBIN_(API|INLINE) +(BOBBIN_THREAD_LOCAL_ +)?[a-z_][a-z0-9_ *]*[(;]' |
        grep -oE '\bbobbin_[a-z0-9_]+[(;]$' | tr -d '(;' | sed 's/_$/_0_2/' | sort -u
}

# defined_symbols NM_OPTION FILE: without their versions.
defined_symbols() {
    nm --defined-only "$@" | awk 'NF == 3 && $2 != "A" { sub(/@.*/, ""); print $3 }' | sort
}

# expect_cxx_program COMPILER_OPTION...
expect_cxx_program() {
    cat >program.cpp <<END
#include <bobbin/bobbin.hpp>
int main() { return bobbin::pool().submit([] { return 12 * 12; }).get() != 144; }
END
    for standard in c++17 c++20; do
        "$CXX" -std=$standard "${strict[@]}" program.cpp "$@"
        ./a.out
    done
}

# Runs the program in ./shared or ./static, and checks that it was linked as its name says.
expect_program() {
    expect_equal "$("$1")" "12 squared is 144"
    local linked=static
    if [[ $(needed_libraries "$1") == *"$soname"* ]]; then linked=shared; fi
    expect_equal "$linked" "${1##*/}"
}

# build_consumer CMAKE_OPTION...
build_consumer() {
    extract_program
    cp "$SOURCE_DIR/tests/package/consumer/CMakeLists.txt" .
    cmake -B build "$@"
    cmake --build build
    expect_program build/shared
    expect_program build/static
}

test_it_configures_without_any_optional_library() {
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD cmake -S "$SOURCE_DIR" -B build \
        -DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON >output
    grep 'Skipping the bobbin command' output
    grep 'Skipping the reference and the man pages' output
}

test_pkg_config() {
    install_package
    extract_program
    expect_equal "$(pkg-config --modversion bobbin)" "$VERSION"
    pkg-config --cflags --libs bobbin | xargs "$CC" "${strict[@]}" program.c -o shared
    pkg-config --cflags --libs --static bobbin | xargs "$CC" -static program.c -o static
    LD_LIBRARY_PATH=$libdir expect_program ./shared
    expect_program ./static
}

test_find_package() {
    install_package
    build_consumer -DCMAKE_PREFIX_PATH="$PWD/prefix" -DBOBBIN_WANTED="$VERSION"
}

test_fetch_content_builds_only_the_library() {
    mkdir remote
    tar -C "$SOURCE_DIR" --exclude='./build*' --exclude=.git --exclude=node_modules -c . |
        tar -C remote -x
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C remote init --quiet --initial-branch=main
    git -C remote add .
    git -C remote -c user.name=test -c user.email=test@example.invalid commit --quiet -m test

    build_consumer -DBOBBIN_URL="file://$PWD/remote"
    expect_equal "$(find build/_deps/bobbin-build -name '*.o' | wc -l)" 2
    if grep -E '^(CMAKE_CXX_COMPILER|PKG_CONFIG_EXECUTABLE):' build/CMakeCache.txt; then
        fail "it looked for more than a C compiler"
    fi
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
    if nm build/static | grep __assert_fail; then fail "it is not a release build"; fi
}

test_the_drop_in_needs_no_flags_and_exports_no_more() {
    cmake --build "$BUILD_DIR" --target drop_in
    mkdir bobbin
    cp "$BUILD_DIR"/drop-in/bobbin.[ch] bobbin
    extract_program
    "$CC" -I. program.c bobbin/bobbin.c -pthread -o static
    expect_program ./static

    for platform in -UBOBBIN_PLAIN_POSIX -DBOBBIN_PLAIN_POSIX; do
        "$CC" -std=c11 -O2 -Wall -Wextra -Wpedantic -Werror $platform -c bobbin/bobbin.c
        diff <(declared_symbols bobbin/bobbin.h) <(defined_symbols --extern-only bobbin.o)
        "$CC" -I. "$SOURCE_DIR"/tests/package/forks/*.c bobbin.o -pthread
        ./a.out
    done

    cp "$BUILD_DIR/drop-in/bobbin.hpp" bobbin
    expect_cxx_program -I. bobbin.o -pthread
}

# They are unpacked, not installed, so that the test needs no root and leaves nothing behind.
test_the_debian_packages_work() {
    cpack --config "$BUILD_DIR/CPackConfig.cmake"
    for package in ./*.deb; do dpkg-deb --extract "$package" root; done
    apt-get install --simulate ./*.deb
    expect_equal "$(dpkg-deb --field libbobbin[0-9]*.deb Depends | sed 's/ ([^)]*)//g')" libc6
    dpkg-deb --contents libbobbin[0-9]*.deb | grep "/$soname "

    build_consumer -DCMAKE_PREFIX_PATH="$PWD/root/usr" -DBOBBIN_WANTED="$VERSION"
    if [[ -e $BUILD_DIR/cli/bobbin ]]; then root/usr/bin/bobbin demo grow; fi
}

test_the_debian_packages_pass_lintian() {
    cpack --config "$BUILD_DIR/CPackConfig.cmake"
    lintian --no-cfg --allow-root --fail-on error ./*.deb
}

test_the_cxx_header_is_installed() {
    install_package
    expect_cxx_program -Iprefix/include "$libdir/libbobbin.a" -pthread
}

test_each_header_stands_alone_in_c_and_cxx() {
    install_package
    for header in prefix/include/bobbin/*.h; do
        cat >program.c <<END
#include <bobbin/${header##*/}>
static const int64_t durations[] = {BOBBIN_US(1), BOBBIN_MS(0.5), BOBBIN_SEC(INT64_MAX)};
int main(void) { return bobbin_cpu_count() == 0 || durations[2] != BOBBIN_FOREVER; }
END
        local build=("${strict[@]}" -Iprefix/include program.c -x none "$libdir/libbobbin.a" -pthread)
        "$CC" -x c -std=c11 -Wstrict-prototypes "${build[@]}"
        ./a.out
        "$CXX" -x c++ -std=c++17 "${build[@]}"
        ./a.out
    done
}

# Two files of one program both have the inline functions, and so does the library.
test_inline_forks_link_in_c_and_cxx() {
    install_package
    local compiler level library
    for compiler in "$CC -x c -std=c11" "$CXX -x c++ -std=c++17"; do
        for level in -O0 -O2; do
            for library in "$libdir/libbobbin.a" "$libdir/$soname"; do
                $compiler "${strict[@]}" $level -Iprefix/include \
                    "$SOURCE_DIR"/tests/package/forks/*.c -x none "$library" -pthread
                LD_LIBRARY_PATH=$libdir ./a.out
            done
        done
    done
}

# embed_library WAY OPTION...: builds WAY.so, a plug-in that gets the library that way.
embed_library() {
    local library
    case $1 in
    shared) library=("$libdir/$soname" "-Wl,-rpath,$libdir") ;;
    static) library=("$libdir/libbobbin.a") ;;
    drop_in) library=("$BUILD_DIR/drop-in/bobbin.c") ;;
    esac
    "$CC" -shared -fPIC -Iprefix/include "${@:2}" "$SOURCE_DIR/tests/package/plugin/plugin.c" \
        "${library[@]}" -pthread -o "$1.so"
}

test_thirty_plug_ins_load() {
    install_package
    cmake --build "$BUILD_DIR" --target drop_in
    "$CC" "$SOURCE_DIR/tests/package/plugin/host.c" -ldl -o host
    local way copy
    for way in shared static drop_in; do
        embed_library $way
        for copy in {1..30}; do cp $way.so "$way.$copy.so"; done
        ./host ./$way.*.so
    done
}

test_a_plug_in_keeps_its_copy_to_itself() {
    install_package
    cmake --build "$BUILD_DIR" --target drop_in
    "$CC" "$SOURCE_DIR/tests/package/plugin/host.c" -ldl -o host
    for way in static drop_in; do
        embed_library $way -fvisibility=hidden
        expect_equal "$(defined_symbols --dynamic $way.so)" plugin_run
        ./host ./$way.so
    done
}

test_python_drives_a_pool() {
    install_package
    expect_equal "$(python3 "$SOURCE_DIR/tests/package/from_python.py" "$libdir/$soname")" "$VERSION"
}

test_forks_from_other_headers_do_not_link() {
    install_package
    cp -r prefix/include other
    sed -i '/define BOBBIN_FORK_SYMBOL_/s/"[0-9_]*")$/"9_9")/' other/bobbin/parallel.h
    for library in "$libdir/libbobbin.a" "$libdir/$soname"; do
        if "$CC" -Iother "$SOURCE_DIR"/tests/package/forks/*.c "$library" -pthread 2>errors; then
            fail "it linked with $library"
        fi
        grep 'undefined.*bobbin_forks_9_9' errors
    done
}

test_every_shared_symbol_has_a_version() {
    install_package
    nm --defined-only --dynamic "$libdir/$soname" | awk '$2 != "A" { print $3 }' >symbols
    grep -x 'bobbin_create@@BOBBIN_0.2' symbols
    if grep -v @@BOBBIN_ symbols; then fail "those have none"; fi
}

test_exports_exactly_what_the_headers_declare() {
    install_package
    declared_symbols prefix/include/bobbin/*.h >declared
    defined_symbols --dynamic "$libdir/libbobbin.so" | diff declared -
    defined_symbols --extern-only "$libdir/libbobbin.a" | diff declared -
}

test_needs_only_libc() {
    install_package
    needed_libraries "$libdir/$soname" >needed
    grep -q '^libc\.' needed
    if grep -vE '^(libc\.|libpthread\.|ld-)' needed; then fail "it needs more"; fi
}
