# shellcheck shell=bash
# The shared library keeps the interface in libbobbin.abi, and scripts/interface notices if not.

copy_checkout() {
    mkdir tests
    cp -r "$SOURCE_DIR"/{CMakeLists.txt,LICENSE,cli,cmake,docs,examples,include,model,scripts,src,web} .
    cp -r "$SOURCE_DIR/tests/package" tests
}

# edit FILE SED_SCRIPT: which must change it.
edit() {
    sed -i.old -E "$2" "$1"
    if cmp -s "$1" "$1.old"; then fail "nothing in $1 matches $2"; fi
}

# expect_refusal TEXT: of the report.
expect_refusal() {
    if scripts/interface check >report; then fail "the check passed"; fi
    grep -F "$1" report
}

test_it_is_what_was_promised() {
    "$SOURCE_DIR/scripts/interface" check
    if grep "='/" "$SOURCE_DIR/tests/package/libbobbin.abi"; then fail "those are paths"; fi
}

test_a_new_call_passes() {
    copy_checkout
    echo 'BOBBIN_API int bobbin_new(void); int bobbin_new(void) { return 0; }' >>src/api/status.c
    scripts/interface describe | grep "elf-symbol name='bobbin_new'"
    scripts/interface check
}

test_a_removed_call_fails() {
    copy_checkout
    edit cmake/symbols.map 's/local: /&bobbin_sizeof; /'
    expect_refusal bobbin_sizeof
}

test_a_changed_parameter_fails() {
    copy_checkout
    edit include/bobbin/base.h 's/(bobbin_sizeof\(const char \*type)/\1, int more/'
    edit src/api/status.c 's/(bobbin_sizeof\(const char \*type)/\1, int more/'
    expect_refusal bobbin_sizeof
}

# It keeps its size.
test_a_changed_struct_fails() {
    copy_checkout
    edit include/bobbin/parallel.h '/^    size_t max_range;/d; s/^    unsigned max_threads;/& size_t max_range;/'
    expect_refusal "struct bobbin_loop_limits"
}

test_a_renumbered_status_fails() {
    copy_checkout
    edit include/bobbin/base.h 's/^    BOBBIN_SKIPPED /&= 20/'
    expect_refusal BOBBIN_SKIPPED
}

test_private_structs_are_not_described() {
    copy_checkout
    scripts/interface describe >before
    edit src/engine/pool.h '/^struct bobbin_pool \{/,/^\};/ s/^\};/char more[200]; };/'
    scripts/interface describe | diff before -
}
