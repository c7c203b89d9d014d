# shellcheck shell=bash
# Programs built with ThreadSanitizer, against the installed library, which was not.
# shellcheck source=tests/support/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/install.sh"

export TSAN_OPTIONS=halt_on_error=1:exitcode=66

# expect_race PROGRAM KIND: the report must name the variable that racy.c fights over.
expect_race() {
    local status=0
    "$@" 2>report || status=$?
    expect_equal "$status" 66
    grep -q 'ThreadSanitizer: data race' report
    grep -q "global '.*contested" report || fail "$(cat report)"
}

check_with() {
    local compile=("$1" -std=c11 -D_GNU_SOURCE -O1 -g -fsanitize=thread -pthread -Iprefix/include)
    if ! "${compile[@]}" -x c - <<<'int main(void) { return 0; }' || ! ./a.out; then
        echo "Skipped: $1's ThreadSanitizer does not work here, even in an empty program"
        exit 77
    fi
    install_library
    local libdir=$PWD/prefix/$INSTALL_LIBDIR library kind
    export LD_LIBRARY_PATH=$libdir

    "${compile[@]}" -I"$SOURCE_DIR/.." -c "$SOURCE_DIR"/{correct,racy}.c \
        "$SOURCE_DIR"/../support/{expect,main,setting,unix/apart}.c
    for library in "$libdir"/libbobbin.{so,a}; do
        "${compile[@]}" {correct,expect,main,setting,apart}.o "$library" -o correct
        ./correct
        "${compile[@]}" {racy,expect,main,setting,apart}.o "$library" -o racy
        for kind in two_tasks a_task_and_its_submitter two_ranges a_fork_and_its_forker; do
            BOBBIN_TEST_DEADLINE=0 BOBBIN_TEST=$kind expect_race ./racy
        done
    done
}

test_gcc() {
    check_with gcc
}

test_clang() {
    check_with clang
}
